// Every kernel starts here, so that it is on the queue's stream, checked and counted.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "runtime/cuda/block.cuh"
#include "runtime/cuda/cuda_queue.hpp"
#include "runtime/cuda/status.hpp"

namespace upsweep::detail {

struct Shape {
  std::size_t blocks = 1;
  unsigned threads = 256;
  /// Dynamic shared memory; above 48 KiB, call `allow_shared_memory` when planning.
  std::size_t shared_bytes = 0;
  /// All blocks run at once, and may wait for one another.
  bool cooperative = false;
  /// Not with `cooperative`. The kernel may start once the one before it has called
  /// `let_next_kernel_start`, or is ending. It must call `await_previous_kernel` before it touches
  /// what that one uses.
  bool early = false;
};

__device__ inline void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

__device__ inline void await_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}

/// Whether the code that `gpu` takes from this build has the two functions above.
inline bool starts_kernels_early(const Gpu& gpu) {
  return std::ranges::any_of(std::array{__CUDA_ARCH_LIST__}, [&](int built) {
    return built >= 900 && built / 10 <= gpu.architecture;
  });
}

template <class... Parameters, class... Arguments>
void launch(CudaQueue& queue, void (*kernel)(Parameters...), const Shape& shape,
            Arguments&&... arguments) {
  if (shape.blocks > 0x7fffffff) throw Error("the input needs more blocks than a GPU can launch");
  cudaLaunchAttribute attribute{};
  if (shape.cooperative) {
    attribute.id = cudaLaunchAttributeCooperative;
    attribute.val.cooperative = 1;
  } else if (shape.early && starts_kernels_early(queue.gpu())) {
    attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attribute.val.programmaticStreamSerializationAllowed = 1;
  }
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(static_cast<unsigned>(shape.blocks));
  config.blockDim = dim3(shape.threads);
  config.dynamicSmemBytes = shape.shared_bytes;
  config.stream = queue.stream();
  config.attrs = &attribute;
  config.numAttrs = attribute.id == cudaLaunchAttributeIgnore ? 0 : 1;
  check(cudaLaunchKernelEx(&config, kernel, std::forward<Arguments>(arguments)...),
        "launching a kernel");
  queue.count_launch();
}

/// Holds for the current context only, so each plan calls it for its own kernels.
template <class... Parameters>
void allow_shared_memory(void (*kernel)(Parameters...), std::size_t bytes) {
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(bytes)),
        "preparing a kernel");
}

/// How many blocks the whole card runs at once.
template <class... Parameters>
std::size_t resident_blocks(const CudaQueue& queue, void (*kernel)(Parameters...), unsigned threads,
                            std::size_t shared_bytes = 0) {
  int per_multiprocessor = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor, kernel,
                                                      static_cast<int>(threads), shared_bytes),
        "preparing a kernel");
  return static_cast<std::size_t>(per_multiprocessor) * queue.gpu().multiprocessors;
}

}  // namespace upsweep::detail
