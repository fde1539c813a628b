// Reduction in one launch. CUB's takes two, and orders float sums by the input's alignment.
#include <algorithm>
#include <cub/block/block_reduce.cuh>
#include <cub/thread/thread_load.cuh>

#include "reduce/backend.hpp"
#include "reduce/cuda/segmented.cuh"
#include "runtime/cuda/launch.cuh"
#include "runtime/scratch.hpp"
#include "scan/cuda/pack.cuh"
#include "scan/operators.hpp"

namespace upsweep::detail {
namespace {

constexpr unsigned kThreads = 512;
constexpr unsigned kBlocksPerMultiprocessor = 2;
/// The packs that a thread has in flight.
constexpr unsigned kBatch = 4;

/// Where the blocks leave their totals for the one that finishes last.
struct Meeting {
  /// Back at 0 after every launch.
  unsigned* arrivals;
  void* totals;
};

/// Packs are cut from element 0 on, so alignment changes how they load but not what they hold.
template <class T>
__device__ uint4 load_pack(const T* input, std::size_t pack) {
  if (bytes_to_alignment(input) == 0) return __ldg(reinterpret_cast<const uint4*>(input) + pack);
  Pack<T> lanes;
#pragma unroll
  for (unsigned i = 0; i < kLanes<T>; ++i) lanes[i] = __ldg(input + (pack * kLanes<T>)+i);
  return cuda::std::bit_cast<uint4>(lanes);
}

template <class Operator, class T, class Value = typename Operator::Value>
__device__ Value thread_total(const Operator& op, const T* input, std::size_t length) {
  const std::size_t packs = length / kLanes<T>;
  Value total = Operator::kNeutral;
  if (const std::size_t i = (packs * kLanes<T>)+threadIdx.x; blockIdx.x == 0 && i < length) {
    total = op.encode(input[i]);
  }
  const auto add = [&](uint4 pack) {
#pragma unroll
    for (const T element : unpack<T>(pack)) total = Operator::apply(total, op.encode(element));
  };

  const std::size_t stride = std::size_t{gridDim.x} * kThreads;
  std::size_t pack = (blockIdx.x * kThreads) + threadIdx.x;
#pragma unroll 1
  for (; pack + ((kBatch - 1) * stride) < packs; pack += kBatch * stride) {
    uint4 batch[kBatch];
#pragma unroll
    for (unsigned k = 0; k < kBatch; ++k) batch[k] = load_pack(input, pack + (k * stride));
#pragma unroll
    for (const uint4 loaded : batch) add(loaded);
  }
#pragma unroll 1
  for (; pack < packs; pack += stride) add(load_pack(input, pack));
  return total;
}

template <class Operator, class T = typename Operator::Element>
__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor)
    reduce_blocks(Operator op, const T* input, std::size_t length, T* result, Meeting meeting) {
  using Value = typename Operator::Value;
  using BlockReduce = cub::BlockReduce<Value, kThreads>;
  __shared__ typename BlockReduce::TempStorage storage;
  const auto apply = [](Value a, Value b) { return Operator::apply(a, b); };

  Value total = BlockReduce(storage).Reduce(thread_total(op, input, length), apply);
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
    const std::size_t batches = ceil_div(input.bytes(), kThreads * kBatch * kPackBytes);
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
