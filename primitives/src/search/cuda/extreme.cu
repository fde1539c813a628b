// argmin and argmax in one launch.
#include <cub/block/block_reduce.cuh>

#include "runtime/cuda/launch.cuh"
#include "runtime/cuda/occupancy.cuh"
#include "search/backend.hpp"

namespace upsweep::detail {
namespace {

constexpr unsigned kThreads = 512;
constexpr unsigned kBlocksPerMultiprocessor = 3;
/// The elements that a thread has in flight.
constexpr unsigned kBatch = 8;
constexpr unsigned kTile = kThreads * kBatch;

template <class Bits>
__device__ Candidate thread_best(Merit<Bits> merit, const Bits* input, std::size_t length) {
  Candidate best;
  for (std::size_t first = (std::size_t{blockIdx.x} * kTile) + threadIdx.x; first < length;
       first += std::size_t{gridDim.x} * kTile) {
    const bool whole = first + (kTile - kThreads) < length;
    Bits merits[kBatch];
#pragma unroll
    for (unsigned k = 0; k < kBatch; ++k) {
      const std::size_t i = first + (k * kThreads);
      merits[k] = __ldg(input + (whole || i < length ? i : first));
    }
    Bits highest = 0;
#pragma unroll
    for (Bits& element : merits) {
      element = merit(element);
      highest = std::max(highest, element);
    }
    if (highest <= best.merit && best.index < length) continue;
    best.merit = highest;
#pragma unroll
    for (int k = kBatch - 1; k >= 0; --k) {
      if (merits[k] == highest) best.index = first + (k * kThreads);
    }
  }
  return best;
}

template <class Bits>
__global__ void __launch_bounds__(kThreads, blocks_that_fit(kBlocksPerMultiprocessor, kThreads))
    find_extreme(Merit<Bits> merit, const Bits* input, std::size_t length, MeetingPlace* meeting,
                 IndexWriter index) {
  using BlockReduce = cub::BlockReduce<Candidate, kThreads>;
  __shared__ BlockReduce::TempStorage storage;
  const auto better = [](Candidate a, Candidate b) { return Candidate::better(a, b); };

  Candidate best = BlockReduce(storage).Reduce(thread_best(merit, input, length), better);
  if (gridDim.x > 1) {
    bool is_last = false;
    if (threadIdx.x == 0) {
      meeting->results[2 * blockIdx.x] = best.merit;
      meeting->results[(2 * blockIdx.x) + 1] = best.index;
      __threadfence();
      is_last = atomicInc(&meeting->arrivals, gridDim.x - 1) == gridDim.x - 1;
      __threadfence();
    }
    if (__syncthreads_or(is_last) == 0) return;
    const std::uint64_t* own = meeting->results + (2 * std::min(threadIdx.x, gridDim.x - 1));
    best = BlockReduce(storage).Reduce(Candidate{__ldcg(own), __ldcg(own + 1)}, better);
  }
  if (threadIdx.x == 0) index.set(0, best.index);
}

}  // namespace

void ExtremeBackend::cuda(CudaQueue& queue, ConstSpan input, Op op, IndexWriter index) {
  // The last block reads one candidate with each of its threads.
  const unsigned most = std::min(kThreads, queue.gpu().multiprocessors * kBlocksPerMultiprocessor);
  const Shape shape{.blocks = std::min<std::size_t>(most, ceil_div(input.length, kTile)),
                    .threads = kThreads};
  with_bits(input.type, [&]<class Bits>() {
    launch(queue, find_extreme<Bits>, shape, Merit<Bits>::of(input.type, op), input.as<Bits>(),
           input.length, queue.meeting_place(), index);
  });
}

}  // namespace upsweep::detail
