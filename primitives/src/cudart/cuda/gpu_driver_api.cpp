// The driver's own handles dangle once destroyed, so programs get ours, which are checked.
#include <algorithm>
#include <map>
#include <mutex>
#include <vector>

#include "cudart/driver_api.hpp"
#include "cudart/runtime.hpp"
#include "kernel/cuda/module.hpp"
#include "runtime/checks.hpp"
#include "runtime/cuda/driver.hpp"
#include "runtime/window.hpp"

namespace upsweep::cudart {

using namespace detail;

namespace {

struct LoadedModule {
  std::shared_ptr<const Module> module;
  Handle context;
  std::map<std::string, Handle> functions;
};

class GpuDriverApi final : public DriverApi {
 public:
  Handle create_context(int device, unsigned flags) override {
    CUcontext context = nullptr;
    pass_on(UPSWEEP_DRIVER(cuCtxCreate)(&context, nullptr, flags, device));
    return handle_of(context);
  }

  Handle primary_context(int device) override {
    CUcontext context = nullptr;
    pass_on(driver().retain_primary_context(&context, device));
    return handle_of(context);
  }

  void destroy_context(Handle context) override {
    const std::scoped_lock lock(mutex_);
    pass_on(UPSWEEP_DRIVER(cuCtxDestroy)(native(context)));
    contexts_.erase(context);
    for (auto next = modules_.begin(); next != modules_.end();) {
      const auto& [handle, loaded] = *next++;
      if (loaded.context == context) unload_module(handle);
    }
  }

  Handle current_context() override {
    CUcontext context = nullptr;
    pass_on(driver().current_context(&context));
    return handle_of(context);
  }

  void set_current_context(Handle context) override {
    pass_on(driver().set_current_context(context == 0 ? nullptr : native(context)));
  }

  void push_context(Handle context) override {
    pass_on(UPSWEEP_DRIVER(cuCtxPushCurrent)(native(context)));
  }

  Handle pop_context() override {
    CUcontext context = nullptr;
    pass_on(UPSWEEP_DRIVER(cuCtxPopCurrent)(&context));
    return handle_of(context);
  }

  void require_context() override { std::ignore = context_of_thread(); }

  Handle load_module(const std::string& image) override {
    LoadedModule loaded{
        std::make_shared<Module>(context_of_thread(), image), current_context(), {}};
    const std::scoped_lock lock(mutex_);
    return modules_.emplace(next_handle++, std::move(loaded)).first->first;
  }

  void unload_module(Handle module) override {
    const std::scoped_lock lock(mutex_);
    for (const auto& [symbol, function] : find(module).functions) functions_.remove(function);
    modules_.erase(module);
  }

  Handle function(Handle module, const std::string& symbol) override {
    const std::scoped_lock lock(mutex_);
    LoadedModule& loaded = find(module);
    if (!loaded.functions.contains(symbol)) {
      const ContextScope scope(loaded.module->context());
      loaded.functions.emplace(symbol,
                               functions_.add(std::make_shared<Function>(loaded.module, symbol)));
    }
    return loaded.functions.at(symbol);
  }

  Span variable(Handle module, const std::string& symbol) override {
    const std::scoped_lock lock(mutex_);
    const Module& loaded = *find(module).module;
    const ContextScope scope(loaded.context());
    return loaded.variable(symbol);
  }

  void launch(Handle handle, const Grid& grid, Handle stream_handle,
              std::span<const Pointer> arguments) override {
    const std::shared_ptr<Function> function = functions_.get(handle);
    const ContextScope scope(function->module().context());
    const std::vector<std::size_t>& sizes = function->parameter_bytes();
    require(arguments.size() >= sizes.size(), "kernelParams: the kernel takes ", sizes.size(),
            " arguments, not ", arguments.size());
    require(std::ranges::count(grid.blocks, 0) == 0, "grid: has no blocks");
    function->check(grid);

    std::vector<std::string> values(sizes.size());
    std::vector<void*> addresses;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      const Need need{.bytes = sizes[i], .side = Side::host};
      std::ignore = locate(message("argument ", i + 1), arguments[i], need, true);
      values[i].resize(sizes[i]);
      read_host(HostElements(arguments[i], Type::u8, sizes[i]), 0, sizes[i], values[i].data());
      addresses.push_back(values[i].data());
    }
    const std::shared_ptr<Stream> stream = gpu_runtime().stream(stream_handle);
    function->launch(grid, addresses.data(), static_cast<CUstream>(native_stream(*stream)));
  }

  void fill_words(const Pointer& destination, std::uint32_t word, std::size_t count) override {
    if (count == 0) return;
    require(destination.array == nullptr, "dstDevice: is a host array, not device memory");
    const Need need{.bytes = pitched_length(sizeof word, count, sizeof word), .written = true};
    const Extent extent = locate("dstDevice", destination, need, true);
    pass_on(UPSWEEP_DRIVER(cuMemsetD32)(reinterpret_cast<CUdeviceptr>(destination.address), word,
                                        count));
    if (extent.host_can_reach) gpu_runtime().stream(0)->synchronize();
  }

 private:
  static Context& context_of_thread() {
    if (Context* context = Context::current()) return *context;
    throw DriverFailure(CUDA_ERROR_INVALID_CONTEXT,
                        "this thread has no context; call cuCtxCreate or cuCtxSetCurrent");
  }

  /// The driver reuses a context's address but never its ID, which is therefore our handle.
  Handle handle_of(CUcontext context) {
    unsigned long long id = 0;
    if (context == nullptr || driver().context_id(context, &id) != CUDA_SUCCESS) return 0;
    const std::scoped_lock lock(mutex_);
    return contexts_.emplace(id + 1, context).first->first;
  }

  CUcontext native(Handle context) {
    const std::scoped_lock lock(mutex_);
    if (contexts_.contains(context)) return contexts_.at(context);
    throw DriverFailure(CUDA_ERROR_INVALID_CONTEXT,
                        "the context was never created, or is already destroyed");
  }

  LoadedModule& find(Handle module) {
    if (modules_.contains(module)) return modules_.at(module);
    throw DriverFailure(CUDA_ERROR_INVALID_HANDLE,
                        "the module was never loaded, is unloaded, or went with its context");
  }

  std::recursive_mutex mutex_;
  std::map<Handle, CUcontext> contexts_;
  std::map<Handle, LoadedModule> modules_;
  HandleTable<Function> functions_{"function", kInvalidResourceHandle};
};

}  // namespace

DriverApi& gpu_driver_api() {
  static auto& api = *new GpuDriverApi;
  return api;
}

}  // namespace upsweep::cudart
