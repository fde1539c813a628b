#include "pieces/members.hpp"
#include "runtime/cuda/cuda_queue.hpp"
#include "runtime/cuda/status.hpp"

namespace upsweep::detail {

// Unlike a plain copy, this needs no peer access to the other card's pool.
void copy_between_gpus(const CudaQueue& from, ConstSpan source, const CudaQueue& to,
                       Span destination) {
  check(cudaMemcpyPeerAsync(destination.data, to.gpu().ordinal, source.data, from.gpu().ordinal,
                            source.bytes(), to.stream()),
        "copying between GPUs");
}

}  // namespace upsweep::detail
