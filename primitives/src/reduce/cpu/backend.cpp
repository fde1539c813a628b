// Threads total the blocks, and the totals are joined left to right, whatever the thread count.
#include "reduce/backend.hpp"

#include <algorithm>
#include <numeric>

#include "reduce/cpu/segmented.hpp"
#include "runtime/scratch.hpp"
#include "runtime/threads.hpp"
#include "scan/cpu/kernels.hpp"

namespace upsweep::detail {
namespace {

class CpuReduce final : public ReduceBackend {
 public:
  CpuReduce(Queue& queue, const ReduceConfig& config)
      : kernels_(BlockKernels::of(as_scan(config))), totals_(queue), segmented_(queue, config) {}

  void reserve(std::size_t capacity) override {
    totals_.reserve(ceil_div(capacity, kBlockLength) * sizeof(Carry));
    segmented_.reserve(capacity);
  }

  void reduce(ConstSpan input, Span result) override {
    if (input.length == 0) {
      kernels_->store(kernels_->start(), result.data);
      return;
    }
    const std::size_t blocks = ceil_div(input.length, kBlockLength);
    auto* totals = totals_.data<Carry>();
    const int threads = threads_for(input.length, size_of(input.type));
    parallel_for(blocks, threads, [&](std::size_t block, int /*thread*/) {
      const std::size_t begin = block * kBlockLength;
      const ConstSpan part = input.slice(begin, std::min(input.length, begin + kBlockLength));
      totals[block] = kernels_->total(part.data, part.length);
    });
    const Carry total = std::accumulate(totals + 1, totals + blocks, totals[0], kernels_->join());
    kernels_->store(total, result.data);
  }

  void reduce_by_offsets(ConstSpan input, ConstSpan offsets, Span results) override {
    segmented_.by_offsets(input, offsets, results);
  }

  void reduce_by_key(const KeyedReduction& job) override { segmented_.by_key(job); }

 private:
  std::unique_ptr<BlockKernels> kernels_;
  Scratch totals_;
  CpuSegmentedReduce segmented_;
};

}  // namespace

std::unique_ptr<ReduceBackend> ReduceBackend::cpu(Queue& queue, const ReduceConfig& config) {
  return std::make_unique<CpuReduce>(queue, config);
}

}  // namespace upsweep::detail
