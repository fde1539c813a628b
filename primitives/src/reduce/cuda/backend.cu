// Reduction in one launch. CUB's takes two, and orders float sums by the input's alignment.
#include <algorithm>
#include <cub/block/block_reduce.cuh>
#include <cub/thread/thread_load.cuh>

#include "reduce/backend.hpp"
#include "reduce/cuda/segmented.cuh"
#include "reduce/cuda/thread_total.cuh"
#include "runtime/cuda/launch.cuh"
#include "runtime/scratch.hpp"
#include "scan/operators.hpp"

namespace upsweep::detail {
namespace {

constexpr unsigned kThreads = 512;
constexpr unsigned kBlocksPerMultiprocessor = 2;

/// Where the blocks leave their totals for the one that finishes last.
struct Meeting {
  /// Back at 0 after every launch.
  unsigned* arrivals;
  void* totals;
};

template <class Operator, class T = typename Operator::Element>
__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor)
    reduce_blocks(Operator op, const T* input, std::size_t length, T* result, Meeting meeting) {
  using Value = typename Operator::Value;
  using BlockReduce = cub::BlockReduce<Value, kThreads>;
  __shared__ typename BlockReduce::TempStorage storage;
  const auto apply = [](Value a, Value b) { return Operator::apply(a, b); };

  Value total = thread_total(op, input, {0, length}, (blockIdx.x * kThreads) + threadIdx.x,
                             gridDim.x * kThreads);
  total = BlockReduce(storage).Reduce(total, apply);
  if (gridDim.x > 1) {
    auto* totals = static_cast<Value*>(meeting.totals);
    bool is_last = false;
    if (threadIdx.x == 0) {
      totals[blockIdx.x] = total;
      __threadfence();
      is_last = atomicInc(meeting.arrivals, gridDim.x - 1) == gridDim.x - 1;
      if (is_last) __threadfence();
    }
    if (__syncthreads_or(is_last) == 0) return;
    const Value own = threadIdx.x < gridDim.x ? cub::ThreadLoad<cub::LOAD_CG>(totals + threadIdx.x)
                                              : Operator::kNeutral;
    total = BlockReduce(storage).Reduce(own, apply);
  }
  if (threadIdx.x == 0) *result = op.decode(length == 0 ? op.start : total);
}

class CudaReduce final : public ReduceBackend {
 public:
  CudaReduce(CudaQueue& queue, const ReduceConfig& config)
      : queue_(queue),
        config_(as_scan(config)),
        most_blocks_(std::min(kThreads, queue.gpu().multiprocessors * kBlocksPerMultiprocessor)),
        scratch_(queue),
        segmented_(queue, config_) {
    scratch_.reserve((1 + most_blocks_) * sizeof(std::uint64_t));
    queue.fill(scratch_.data(), 0, sizeof(unsigned));
  }

  void reserve(std::size_t capacity) override { segmented_.reserve(capacity); }

  void reduce(ConstSpan input, Span result) override {
    const std::size_t batches = ceil_div(input.bytes(), kThreads * kPacksInFlight * kPackBytes);
    const Shape shape{.blocks = std::clamp<std::size_t>(batches, 1, most_blocks_),
                      .threads = kThreads};
    const Meeting meeting{scratch_.data<unsigned>(), scratch_.data<std::uint64_t>() + 1};
    with_operator(config_, [&]<class Operator>(const Operator& op) {
      using T = typename Operator::Element;
      launch(queue_, reduce_blocks<Operator>, shape, op, input.as<T>(), input.length,
             result.as<T>(), meeting);
    });
  }

  void reduce_by_offsets(ConstSpan input, ConstSpan offsets, Span results) override {
    segmented_.by_offsets(input, offsets, results);
  }

  void reduce_by_key(const KeyedReduction& job) override { segmented_.by_key(job); }

 private:
  CudaQueue& queue_;
  ScanConfig config_;
  /// The last block reads one total with each of its threads.
  std::size_t most_blocks_;
  Scratch scratch_;
  CudaSegmentedReduce segmented_;
};

}  // namespace

std::unique_ptr<ReduceBackend> ReduceBackend::cuda(CudaQueue& queue, const ReduceConfig& config) {
  return std::make_unique<CudaReduce>(queue, config);
}

}  // namespace upsweep::detail
