// Every kernel starts here, so that it is on the queue's stream, checked and counted.
#pragma once

#include <cuda_runtime.h>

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
};

template <class... Parameters, class... Arguments>
void launch(CudaQueue& queue, void (*kernel)(Parameters...), const Shape& shape,
            Arguments&&... arguments) {
  if (shape.blocks > 0x7fffffff) throw Error("the input needs more blocks than a GPU can launch");
  cudaLaunchAttribute cooperative{};
  cooperative.id = cudaLaunchAttributeCooperative;
  cooperative.val.cooperative = 1;
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(static_cast<unsigned>(shape.blocks));
  config.blockDim = dim3(shape.threads);
  config.dynamicSmemBytes = shape.shared_bytes;
  config.stream = queue.stream();
  config.attrs = &cooperative;
  config.numAttrs = shape.cooperative ? 1 : 0;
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
