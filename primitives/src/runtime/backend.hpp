// The one place where a primitive chooses between its back ends.
#pragma once

#include <utility>

#include "runtime/queue.hpp"

namespace upsweep::detail {

/// False in a build without nvcc, where CUDA code is declared but never defined.
inline constexpr bool kHasCuda = UPSWEEP_HAS_CUDA;

class CudaQueue;
CudaQueue& as_cuda(Queue& queue);

/// Calls `Backend::cuda(CudaQueue&, args...)` or `Backend::cpu(Queue&, args...)`.
template <class Backend, class... Args>
auto on_backend(Queue& queue, Args&&... args) {
  if constexpr (kHasCuda) {
    if (queue.is_gpu()) return Backend::cuda(as_cuda(queue), std::forward<Args>(args)...);
  }
  return Backend::cpu(queue, std::forward<Args>(args)...);
}

}  // namespace upsweep::detail
