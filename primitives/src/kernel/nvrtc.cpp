#include "kernel/nvrtc.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <future>
#include <memory>
#include <mutex>

#include "runtime/checks.hpp"
#include "runtime/portable.hpp"

namespace upsweep::detail {
namespace {

namespace fs = std::filesystem;

/// The compiler recurses as deeply as the source nests, which a Java thread's stack cannot take.
constexpr std::size_t kCompilerStackBytes = 512 * kMiB;

/// Calls one of NVRTC's functions, all of which return an nvrtcResult. The arguments have exactly
/// the types that nvrtc.h declares, so that building needs no NVRTC.
template <class... Arguments>
int call(void* library, const char* name, Arguments... arguments) {
  void* function = dlsym(library, name);
  if (function == nullptr) throw DeviceUnavailable(message("this NVRTC lacks ", name));
  return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

template <class... Arguments>
void must(void* library, const char* name, Arguments... arguments) {
  if (const int result = call(library, name, arguments...); result != 0) {
    throw NvrtcFailure(result, message(name, " failed with code ", result));
  }
}

struct Search {
  std::mutex mutex;
  fs::path preferred_toolkit;
  const Nvrtc* found = nullptr;
};

Search& search() {
  static auto& instance = *new Search;
  return instance;
}

std::vector<fs::path> places_to_look(const fs::path& preferred_toolkit) {
  std::vector<fs::path> folders;
  if (!preferred_toolkit.empty())
    folders = {preferred_toolkit / "lib64", preferred_toolkit / "lib"};
  const char* setting = std::getenv("UPSWEEP_NVRTC");
  if (setting != nullptr && *setting != '\0') {
    if (std::error_code unreadable; !fs::is_directory(setting, unreadable)) return {setting};
    folders.emplace_back(setting);
  } else {
    folders.insert(folders.end(), {"", "/usr/local/cuda/lib64"});
  }
  std::vector<fs::path> files;
  for (const fs::path& folder : folders) {
    files.insert(files.end(), {folder / "libnvrtc.so.13", folder / "libnvrtc.so.12"});
  }
  return files;
}

void* open_library(const fs::path& preferred_toolkit) {
  std::string first_problem;
  for (const fs::path& file : places_to_look(preferred_toolkit)) {
    if (void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL)) return library;
    if (first_problem.empty()) first_problem = dlerror();
  }
  throw DeviceUnavailable(
      message("NVRTC, which compiles kernels, cannot be loaded (", first_problem,
              "). Install the CUDA toolkit, conda-forge's cuda-nvrtc or PyPI's nvidia-cuda-nvrtc, ",
              "and set UPSWEEP_NVRTC to libnvrtc.so.13 or its folder"));
}

const char* c_string(const std::string& text, std::string_view name) {
  require(text.find('\0') == std::string::npos, name, ": holds a NUL character");
  return text.c_str();
}

}  // namespace

const Nvrtc& Nvrtc::get() {
  Search& state = search();
  const std::scoped_lock lock(state.mutex);
  if (state.found == nullptr) state.found = new Nvrtc(open_library(state.preferred_toolkit));
  return *state.found;
}

void Nvrtc::prefer_toolkit(const fs::path& root) {
  const std::scoped_lock lock(search().mutex);
  search().preferred_toolkit = root;
}

Nvrtc::Nvrtc(void* library) : library_(library) {
  int major = 0;
  int minor = 0;
  must(library, "nvrtcVersion", &major, &minor);
  version_ = (1000 * major) + (10 * minor);

  int count = 0;
  must(library, "nvrtcGetNumSupportedArchs", &count);
  architectures_.resize(count);
  must(library, "nvrtcGetSupportedArchs", architectures_.data());

  Dl_info loaded{};
  dladdr(dlsym(library, "nvrtcVersion"), &loaded);
  const fs::path file = fs::canonical(loaded.dli_fname);
  identity_ = message(file.native(), " ", fs::file_size(file), " ",
                      fs::last_write_time(file).time_since_epoch().count());

  // Or it would lift the stack limit of the whole process, and of every child.
  own_options_ = {"--modify-stack-limit=false"};
  const fs::path headers = file.parent_path().parent_path() / "include";
  for (const fs::path& folder : {headers, headers / "cccl"}) {
    if (std::error_code unreadable; fs::is_directory(folder, unreadable)) {
      own_options_.push_back("--include-path=" + folder.native());
    }
  }
}

std::string Nvrtc::option_for(int architecture) const {
  int best = architectures_.front();
  for (const int known : architectures_) {
    if (known <= architecture) best = std::max(best, known);
  }
  return message("--gpu-architecture=", best == architecture ? "sm_" : "compute_", best);
}

Compiled Nvrtc::compile(const Source& source) const {
  using Task = std::packaged_task<Compiled()>;
  Task task([&] {
    static std::once_flag started;
    std::call_once(started, [this] { start(); });
    return compile_on_this_thread(source);
  });
  const auto run = [](void* given) -> void* {
    (*static_cast<Task*>(given))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kCompilerStackBytes);
  pthread_t thread{};
  const int refusal = pthread_create(&thread, &attributes, run, &task);
  pthread_attr_destroy(&attributes);
  if (refusal != 0) throw OutOfMemory("no thread can be started for the compiler");
  pthread_join(thread, nullptr);
  return task.get_future().get();
}

// For the length of its first compilation NVRTC takes over three signals, Ctrl-C among them, and it
// puts their handlers back without their flags. So the first is the shortest that there is.
void Nvrtc::start() const {
  constexpr std::array kSignals{SIGINT, SIGTERM, SIGXFSZ};
  std::array<struct sigaction, kSignals.size()> actions{};
  for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], nullptr, &actions[i]);
  try {
    std::ignore = compile_on_this_thread({"#error", "start.cu", {}, {}, {}});
  } catch (const NvrtcFailure&) {  // NOLINT(bugprone-empty-catch): as the source demands
  }
  for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &actions[i], nullptr);
}

Compiled Nvrtc::compile_on_this_thread(const Source& source) const {
  std::vector<const char*> texts;
  std::vector<const char*> names;
  for (const Header& header : source.headers) {
    texts.push_back(c_string(header.text, "header"));
    names.push_back(c_string(header.name, "header name"));
  }
  std::vector<const char*> options;
  for (const auto* list : {&source.options, &own_options_}) {
    for (const std::string& option : *list) options.push_back(c_string(option, "option"));
  }

  const char* text = without_byte_order_mark(c_string(source.text, "source")).data();
  void* program = nullptr;
  must(library_, "nvrtcCreateProgram", &program, text, c_string(source.file_name, "name"),
       static_cast<int>(texts.size()), texts.data(), names.data());
  const auto destroy = [this](void* made) { call(library_, "nvrtcDestroyProgram", &made); };
  const std::unique_ptr<void, decltype(destroy)> owner(program, destroy);

  const auto output = [&](const char* kind) {
    std::size_t bytes = 0;
    must(library_, message("nvrtcGet", kind, "Size").c_str(), program, &bytes);
    std::string content(bytes, '\0');
    if (bytes > 0) must(library_, message("nvrtcGet", kind).c_str(), program, content.data());
    return content;
  };
  const auto text_output = [&](const char* kind) {
    std::string content = output(kind);
    if (content.ends_with('\0')) content.pop_back();
    return content;
  };

  for (const std::string& name : source.names) {
    must(library_, "nvrtcAddNameExpression", program, c_string(name, "name"));
  }
  const int result = call(library_, "nvrtcCompileProgram", program,
                          static_cast<int>(options.size()), options.data());
  if (result != 0) throw NvrtcFailure(result, text_output("ProgramLog"));

  Compiled compiled{text_output("PTX"), output("CUBIN"), text_output("ProgramLog"), {}};
  for (const std::string& name : source.names) {
    const char* symbol = nullptr;
    must(library_, "nvrtcGetLoweredName", program, name.c_str(), &symbol);
    compiled.symbols.emplace_back(symbol);
  }
  return compiled;
}

}  // namespace upsweep::detail
