// A Kernel on a device's stream.
#include <algorithm>

#include "kernel/cuda/module.hpp"
#include "kernel/state.hpp"
#include "runtime/checks.hpp"
#include "runtime/cuda/cuda_queue.hpp"
#include "runtime/cuda/driver.hpp"

namespace upsweep::detail {
namespace {

/// Gives a failure of the driver the exception type that the rest of the library would.
template <class Body>
auto translating(std::string_view action, const Body& body) {
  try {
    return body();
  } catch (const DriverFailure& failure) {
    switch (failure.code) {
      case CUDA_ERROR_INVALID_IMAGE:
      case CUDA_ERROR_INVALID_PTX:
      case CUDA_ERROR_NO_BINARY_FOR_GPU:
      case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
        throw CompileError(failure.what());
      default:
        throw_status(static_cast<cudaError_t>(failure.code), action);
    }
  }
}

const Function& function_in(const Context& context, KernelState& kernel) {
  Program& program = *kernel.program;
  const std::scoped_lock lock(program.mutex);
  std::shared_ptr<const Function>& function = kernel.functions[&context];
  if (function) return *function;

  std::shared_ptr<Module>& module = program.modules[&context];
  if (!module) {
    module =
        std::make_shared<Module>(context, program.code_for(context.gpu().architecture)->image());
  }
  auto loaded = std::make_shared<const Function>(module, kernel.symbol);
  if (!std::ranges::equal(loaded->parameter_bytes(), kernel.parameters, {}, {},
                          &Parameter::bytes)) {
    throw CompileError(message("on this GPU, the parameters are not those of ", kernel.signature));
  }
  function = std::move(loaded);
  return *function;
}

}  // namespace

int architecture_of_gpu(int ordinal) {
  int major = 0;
  int minor = 0;
  check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, ordinal), "compiling");
  check(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, ordinal), "compiling");
  return (10 * major) + minor;
}

void launch_on(CudaQueue& queue, KernelState& kernel, const Grid& grid, void** arguments) {
  translating("launching a kernel", [&] {
    const Function& function = function_in(queue.context(), kernel);
    function.check(grid);
    if (std::ranges::count(grid.blocks, 0) > 0) return;
    function.launch(grid, arguments, queue.stream());
    queue.count_launch();
  });
}

std::size_t resident_blocks_on(CudaQueue& queue, KernelState& kernel, const Grid& grid) {
  return translating("preparing a kernel", [&] {
    const Function& function = function_in(queue.context(), kernel);
    function.check(grid);
    return function.resident_blocks(grid);
  });
}

}  // namespace upsweep::detail
