#include "upsweep/kernel.hpp"

#include "kernel/arguments.hpp"
#include "kernel/compiler.hpp"
#include "kernel/state.hpp"
#include "runtime/checks.hpp"

namespace upsweep {

using namespace detail;

namespace {

/// The symbol of this template spells out a kernel's parameters, even if that one is extern "C".
constexpr std::string_view kTypeProbe =
    "template <class> __global__ void upsweep_type_of() {}\n#line 1\n";

std::shared_ptr<KernelState> describe(std::shared_ptr<Program> program, std::string_view name,
                                      std::string symbol, std::vector<Parameter> parameters) {
  std::string types;
  for (const Parameter& parameter : parameters) {
    types += message(types.empty() ? "" : ", ", parameter.text);
  }
  return std::make_shared<KernelState>(KernelState{.program = std::move(program),
                                                   .symbol = std::move(symbol),
                                                   .signature = message(name, "(", types, ")"),
                                                   .parameters = std::move(parameters),
                                                   .functions = {}});
}

[[noreturn]] void refuse_the_cpu() {
  const GpuSurvey& gpus = survey_gpus();
  throw DeviceUnavailable(message("a kernel needs a GPU, and this device is the CPU",
                                  gpus.usable.empty() ? ": " + gpus.problem : ""));
}

std::shared_ptr<const Compiled> compile_for(Source source, int architecture) {
  aim_at(source, architecture);
  return Compiler::shared().compile(source);
}

/// NVRTC reports a wrong name many times, in a file of its own that the caller has never seen.
std::shared_ptr<const Compiled> compile_naming_kernels(const Source& source, int architecture) {
  try {
    return compile_for(source, architecture);
  } catch (const NvrtcFailure& failure) {
    constexpr std::string_view kError = ": error: ";
    const std::string_view log = failure.what();
    const std::size_t at = log.find(kError);
    if (at == log.npos || !log.substr(log.rfind('\n', at) + 1).starts_with("__nv_name_map")) throw;
    const std::string_view cause = log.substr(at + kError.size());
    throw CompileError(message("name: is not one __global__ function of the source: ",
                               cause.substr(0, cause.find('\n'))));
  }
}

int default_architecture() {
  if constexpr (kHasCuda) {
    const std::vector<int>& gpus = survey_gpus().usable;
    if (!gpus.empty()) return architecture_of_gpu(gpus.front());
  }
  return kOldestArchitecture;
}

}  // namespace

std::shared_ptr<const Compiled> Program::code_for(int gpu_architecture) const {
  return !source || gpu_architecture == architecture ? code
                                                     : compile_for(*source, gpu_architecture);
}

Grid Grid::covering(std::size_t length, std::size_t threads_per_block) {
  require(threads_per_block > 0, "threads: a block needs at least one");
  const std::size_t count = (length / threads_per_block) + (length % threads_per_block > 0 ? 1 : 0);
  return {.blocks = {count, 1, 1}, .threads = {threads_per_block, 1, 1}};
}

Kernel Kernel::compile(std::string_view source, const std::string& name,
                       std::vector<std::string> options) {
  return compile_all(source, {name}, std::move(options)).front();
}

std::vector<Kernel> Kernel::compile_all(std::string_view source,
                                        const std::vector<std::string>& names,
                                        std::vector<std::string> options) {
  Source whole{.text = message(kTypeProbe, without_byte_order_mark(source)),
               .file_name = "kernel.cu",
               .headers = {},
               .options = std::move(options),
               .names = {}};
  add_standard_headers(whole);
  for (const std::string& name : names) {
    require(!name.empty() && name.find_first_of("\r\n") == std::string::npos, "name: \"", name,
            "\" is not the name of a kernel");
    whole.names.insert(whole.names.end(), {name, message("upsweep_type_of<decltype(", name, ")>")});
  }

  const auto program = std::make_shared<Program>();
  program->architecture = default_architecture();
  program->code = compile_naming_kernels(whole, program->architecture);
  program->source = std::move(whole);

  const Compiled& code = *program->code;
  std::vector<Kernel> kernels;
  for (std::size_t i = 0; i < names.size(); ++i) {
    std::vector<Parameter> parameters = parameters_in_ptx(code.ptx, code.symbols[2 * i]);
    refine_parameters(parameters, code.symbols[(2 * i) + 1]);
    kernels.push_back(Kernel(describe(program, names[i], code.symbols[2 * i], parameters)));
  }
  return kernels;
}

Kernel Kernel::from_ptx(std::string ptx, const std::string& name) {
  const auto program = std::make_shared<Program>();
  program->code = std::make_shared<const Compiled>(Compiled{std::move(ptx), {}, {}, {}});
  return Kernel(describe(program, name, name, parameters_in_ptx(program->code->ptx, name)));
}

std::string Kernel::compiler_problem() {
  try {
    Nvrtc::get();
    return {};
  } catch (const DeviceUnavailable& missing) {
    return missing.what();
  }
}

std::string Kernel::signature() const { return state_->signature; }

void Kernel::launch(const Device& device, const Grid& grid,
                    const std::vector<Argument>& arguments) const {
  Call call(device, [=, *this] { launch(device, grid, arguments); });
  call.reads("device", device.queue());
  BoundArguments bound(call, state_->signature, state_->parameters, arguments);
  if constexpr (kHasCuda) {
    if (device.is_gpu())
      return launch_on(as_cuda(device.queue()), *state_, grid, bound.addresses());
  }
  refuse_the_cpu();
}

std::size_t Kernel::resident_blocks(const Device& device, std::size_t threads_per_block,
                                    std::size_t shared_bytes) const {
  const Call call(device);
  const Grid grid{.threads = {threads_per_block, 1, 1}, .shared_bytes = shared_bytes};
  if constexpr (kHasCuda) {
    if (device.is_gpu()) return resident_blocks_on(as_cuda(device.queue()), *state_, grid);
  }
  refuse_the_cpu();
}

}  // namespace upsweep
