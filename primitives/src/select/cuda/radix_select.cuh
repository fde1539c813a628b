// The selection that needs no luck. Histograms of one digit after another find the k-th best code;
// one more pass counts what each warp will keep, and the last writes it in input order.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <cub/block/block_scan.cuh>

#include "select/cuda/problem.cuh"

namespace upsweep::detail::selection {

inline constexpr int kDigitBits = 11;
inline constexpr unsigned kBins = 1U << kDigitBits;

template <class Key>
inline constexpr unsigned kMaxPasses = ceil_div(8 * sizeof(Key), kDigitBits);

using CountScan = cub::BlockScan<Count, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;

/// The keys better than a range of codes, and those inside it.
struct Tally {
  Count better;
  Count inside;

  __device__ Tally operator+(const Tally& other) const {
    return {better + other.better, inside + other.inside};
  }
};

struct RadixScratch {
  /// kBins for each pass.
  Count* histograms;
  /// One for each block.
  Tally* tallies;
};

/// The codes that share their high bits with the k-th best.
template <class Key>
struct CodeRange {
  Key low;
  int free_bits;
  Tally tally;

  __device__ bool holds(Key code) const {
    const Key free_mask = free_bits == 64 ? ~Key{0} : (std::uint64_t{1} << free_bits) - 1;
    return static_cast<Key>(code & ~free_mask) == low;
  }
};

/// Each warp has a stretch of the input to itself, in the order of the warps. Calls
/// `visit(entry, is_valid)` with all lanes, for 32 consecutive keys at a time.
template <class Key, class Visit>
__device__ void for_each_entry(const Problem<Key>& problem, const Visit& visit) {
  constexpr unsigned kBatch = 8;
  constexpr unsigned kStep = kBatch * kWarpSize;
  const std::size_t share = round_up(ceil_div(problem.length, gridDim.x * kWarps), kStep);
  const std::size_t begin = ((blockIdx.x * kWarps) + warp_id()) * share;
  const std::size_t end = min(problem.length, begin + share);
  for (std::size_t at = begin; at < end; at += kStep) {
    const auto valid = static_cast<unsigned>(min(end - at, std::size_t{kStep}));
    const Key* keys = problem.keys + at;
    Key batch[kBatch];
#pragma unroll
    for (unsigned j = 0; j < kBatch; ++j) {
      const unsigned i = (j * kWarpSize) + lane_id();
      batch[j] = i < valid ? __ldg(keys + i) : 0;
    }
#pragma unroll
    for (unsigned j = 0; j < kBatch; ++j) {
      const unsigned i = (j * kWarpSize) + lane_id();
      visit(Entry<Key>{at + i, problem.order.encode(batch[j])}, i < valid);
    }
  }
}

/// Fixes the next digit of `range`, given the zeroed `histogram`.
template <class Key>
__device__ CodeRange<Key> narrow(const Problem<Key>& problem, const CodeRange<Key> range,
                                 Count* histogram) {
  constexpr unsigned kBinsPerThread = kBins / kThreads;
  __shared__ unsigned bins[kBins];
  __shared__ CountScan::TempStorage scan;
  __shared__ CodeRange<Key> narrowed;

  const int shift = max(range.free_bits - kDigitBits, 0);
  for (unsigned bin = threadIdx.x; bin < kBins; bin += kThreads) bins[bin] = 0;
  __syncthreads();
  for_each_entry(problem, [&](const Entry<Key>& entry, bool is_valid) {
    if (is_valid && range.holds(entry.code)) atomicAdd(&bins[(entry.code ^ range.low) >> shift], 1);
  });
  __syncthreads();
  for (unsigned bin = threadIdx.x; bin < kBins; bin += kThreads) {
    if (bins[bin] > 0) atomicAdd(histogram + bin, Count{bins[bin]});
  }
  cooperative_groups::this_grid().sync();

  Count counts[kBinsPerThread];
  Count before[kBinsPerThread];
#pragma unroll
  for (unsigned j = 0; j < kBinsPerThread; ++j) {
    counts[j] = histogram[(threadIdx.x * kBinsPerThread) + j];
  }
  CountScan(scan).ExclusiveSum(counts, before);
#pragma unroll
  for (unsigned j = 0; j < kBinsPerThread; ++j) {
    const Count better = range.tally.better + before[j];
    if (better < problem.k && problem.k <= better + counts[j]) {
      const std::uint64_t digit = (threadIdx.x * kBinsPerThread) + j;
      narrowed = {static_cast<Key>(range.low | (digit << shift)), shift, {better, counts[j]}};
    }
  }
  __syncthreads();
  return narrowed;
}

/// The tally of all keys that precede this warp's.
template <class Key>
__device__ Tally tally_before(const Problem<Key>& problem, const CodeRange<Key>& range,
                              Tally* of_blocks) {
  namespace cg = cooperative_groups;
  __shared__ Tally of_warps[kWarps];
  const auto warp_sum = [](const Tally& tally) {
    return cg::reduce(cg::tiled_partition<kWarpSize>(cg::this_thread_block()), tally,
                      [](const Tally& a, const Tally& b) { return a + b; });
  };

  unsigned better = 0;
  unsigned inside = 0;
  for_each_entry(problem, [&](const Entry<Key>& entry, bool is_valid) {
    better += is_valid && entry.code < range.low;
    inside += is_valid && range.holds(entry.code);
  });
  const Tally of_warp = warp_sum({better, inside});
  if (lane_id() == 0) of_warps[warp_id()] = of_warp;
  __syncthreads();
  Tally before = lane_id() < warp_id() ? of_warps[lane_id()] : Tally{};
  const Tally in_block = warp_sum(before);
  if (threadIdx.x == kThreads - 1) of_blocks[blockIdx.x] = in_block + of_warp;
  cg::this_grid().sync();
  for (unsigned block = lane_id(); block < blockIdx.x; block += kWarpSize) {
    before = before + of_blocks[block];
  }
  return warp_sum(before);
}

/// Calls `emit(place, entry)` for the k best entries, with places in input order. The whole of a
/// cooperative grid calls this.
template <class Key, class Emit>
__device__ void radix_select(const Problem<Key>& problem, const RadixScratch& scratch,
                             const Emit& emit) {
  if (blockIdx.x == 0) {
    for (unsigned i = threadIdx.x; i < kMaxPasses<Key> * kBins; i += kThreads) {
      scratch.histograms[i] = 0;
    }
  }
  cooperative_groups::this_grid().sync();

  CodeRange<Key> range{0, 8 * sizeof(Key), {0, problem.length}};
  for (Count* histogram = scratch.histograms;
       range.free_bits > 0 && range.tally.better + range.tally.inside > problem.k;
       histogram += kBins) {
    range = narrow(problem, range, histogram);
  }

  // The keys inside the range are now all equal, or all wanted: the first ones fill what is left.
  const Count vacancies = problem.k - range.tally.better;
  const Tally before = tally_before(problem, range, scratch.tallies);
  Count place = before.better + min(before.inside, vacancies);
  Count vacant = vacancies - min(before.inside, vacancies);
  const unsigned lower_lanes = (1U << lane_id()) - 1;
  for_each_entry(problem, [&](const Entry<Key>& entry, bool is_valid) {
    const bool is_better = is_valid && entry.code < range.low;
    const bool is_inside = is_valid && vacant > 0 && range.holds(entry.code);
    if (!__any_sync(kFullWarp, is_better || is_inside)) return;
    const unsigned inside = __ballot_sync(kFullWarp, is_inside);
    const bool is_kept = is_better || (is_inside && Count(__popc(inside & lower_lanes)) < vacant);
    const unsigned kept = __ballot_sync(kFullWarp, is_kept);
    if (is_kept) emit(place + __popc(kept & lower_lanes), entry);
    place += __popc(kept);
    vacant -= __popc(kept & inside);
  });
}

/// Selects for any k, in input order.
template <class Key>
__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor)
    select_by_radix(Problem<Key> problem, RadixScratch scratch) {
  radix_select(problem, scratch,
               [&](Count place, const Entry<Key>& entry) { problem.store(place, entry); });
}

}  // namespace upsweep::detail::selection
