#include "kernel/cuda/module.hpp"

#include <array>

#include "kernel/image.hpp"
#include "kernel/nvrtc.hpp"
#include "runtime/checks.hpp"
#include "runtime/cuda/driver.hpp"
#include "runtime/portable.hpp"

namespace upsweep::detail {
namespace {

constexpr std::array kAxes{"x", "y", "z"};

std::size_t threads_of(const Grid& grid) {
  return grid.threads[0] * grid.threads[1] * grid.threads[2];
}

}  // namespace

void pass_on(CUresult status) {
  if (status == CUDA_SUCCESS) [[likely]] {
    return;
  }
  const char* cause = "unknown error";
  UPSWEEP_DRIVER(cuGetErrorString)(status, &cause);
  throw DriverFailure(status, cause == nullptr ? "unknown error" : cause);
}

Module::Module(const Context& context, const std::string& image) : context_(context) {
  if (is_cut_short(image)) throw DriverFailure(CUDA_ERROR_INVALID_IMAGE, "the image is cut short");
  std::string log(16 * kKiB, '\0');
  std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(log.size() - 1)};
  const CUresult status =
      UPSWEEP_DRIVER(cuModuleLoadDataEx)(&handle_, without_byte_order_mark(image).data(),
                                         options.size(), options.data(), values.data());
  log.resize(log.find('\0'));
  if (status != CUDA_SUCCESS && !log.empty()) throw DriverFailure(status, log);
  pass_on(status);
}

Module::~Module() {
  try {
    const ContextScope scope(context_);
    UPSWEEP_DRIVER(cuModuleUnload)(handle_);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it went with its context
  }
}

Span Module::variable(const std::string& symbol) const {
  CUdeviceptr address = 0;
  std::size_t bytes = 0;
  const CUresult status =
      UPSWEEP_DRIVER(cuModuleGetGlobal)(&address, &bytes, handle_, symbol.c_str());
  if (status == CUDA_ERROR_NOT_FOUND) {
    throw DriverFailure(status, "the module has no variable " + symbol);
  }
  pass_on(status);
  return {reinterpret_cast<std::uint8_t*>(address), bytes};
}

Function::Function(std::shared_ptr<const Module> module, const std::string& symbol)
    : module_(std::move(module)) {
  const CUresult status =
      UPSWEEP_DRIVER(cuModuleGetFunction)(&handle_, module_->handle_, symbol.c_str());
  if (status == CUDA_ERROR_NOT_FOUND) {
    throw DriverFailure(status, message("the module has no kernel ", symbol,
                                        "; one that is not extern \"C\" has a mangled name"));
  }
  pass_on(status);

  const auto of_kernel = [&](CUfunction_attribute attribute) {
    int value = 0;
    pass_on(UPSWEEP_DRIVER(cuFuncGetAttribute)(&value, attribute, handle_));
    return static_cast<std::size_t>(value);
  };
  const Gpu& gpu = module_->context().gpu();
  const auto of_gpu = [&](int attribute) {
    int value = 0;
    pass_on(UPSWEEP_DRIVER(cuDeviceGetAttribute)(&value, static_cast<CUdevice_attribute>(attribute),
                                                 gpu.ordinal));
    return static_cast<std::size_t>(value);
  };
  for (int axis = 0; axis < 3; ++axis) {
    max_blocks_[axis] = of_gpu(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X + axis);
    max_threads_[axis] = of_gpu(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X + axis);
  }
  max_threads_per_block_ = of_kernel(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  max_shared_bytes_ = gpu.shared_bytes_per_block - of_kernel(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  pass_on(UPSWEEP_DRIVER(cuFuncSetAttribute)(handle_,
                                             CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                             static_cast<int>(max_shared_bytes_)));

  // The driver tells the number of parameters only by refusing the next index.
  std::size_t offset = 0;
  std::size_t bytes = 0;
  while (UPSWEEP_DRIVER(cuFuncGetParamInfo)(handle_, parameter_bytes_.size(), &offset, &bytes) ==
         CUDA_SUCCESS) {
    parameter_bytes_.push_back(bytes);
  }
}

void Function::check(const Grid& grid) const {
  for (int axis = 0; axis < 3; ++axis) {
    require(grid.blocks[axis] <= max_blocks_[axis], "grid: has ", grid.blocks[axis], " blocks in ",
            kAxes[axis], ", but this GPU's limit is ", max_blocks_[axis]);
    require(grid.threads[axis] >= 1 && grid.threads[axis] <= max_threads_[axis],
            "grid: a block has ", grid.threads[axis], " threads in ", kAxes[axis],
            ", but this GPU takes 1 to ", max_threads_[axis]);
  }
  require(threads_of(grid) <= max_threads_per_block_, "grid: a block has ", threads_of(grid),
          " threads, but this kernel's limit is ", max_threads_per_block_);
  require(grid.shared_bytes <= max_shared_bytes_, "grid: a block has ", grid.shared_bytes,
          " bytes of dynamic shared memory, but this kernel's limit is ", max_shared_bytes_);
  if (grid.cooperative) {
    const std::size_t blocks = grid.blocks[0] * grid.blocks[1] * grid.blocks[2];
    const std::size_t limit = resident_blocks(grid);
    require(blocks <= limit, "grid: has ", blocks, " cooperative blocks, but this GPU runs only ",
            limit, " at once");
  }
}

void Function::launch(const Grid& grid, void** arguments, CUstream stream) const {
  const auto [bx, by, bz] = grid.blocks;
  const auto [tx, ty, tz] = grid.threads;
  pass_on(grid.cooperative
              ? UPSWEEP_DRIVER(cuLaunchCooperativeKernel)(handle_, bx, by, bz, tx, ty, tz,
                                                          grid.shared_bytes, stream, arguments)
              : UPSWEEP_DRIVER(cuLaunchKernel)(handle_, bx, by, bz, tx, ty, tz, grid.shared_bytes,
                                               stream, arguments, nullptr));
}

std::size_t Function::resident_blocks(const Grid& grid) const {
  int per_multiprocessor = 0;
  pass_on(UPSWEEP_DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor)(
      &per_multiprocessor, handle_, static_cast<int>(threads_of(grid)), grid.shared_bytes));
  return static_cast<std::size_t>(per_multiprocessor) * module_->context().gpu().multiprocessors;
}

}  // namespace upsweep::detail
