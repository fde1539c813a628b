// Visiting the ranks of runs in one launch, whose work follows the count on the device. The blocks
// sum the counts by tiles and then share out the ranks, so that long and short runs cost the same.
#pragma once

#include <cooperative_groups.h>

#include <cub/block/block_scan.cuh>

#include "expand/backend.hpp"
#include "search/cuda/searches.cuh"

namespace upsweep::detail {

/// All of a block's threads call each member.
class GridRuns {
 public:
  static constexpr unsigned kThreads = 512;
  static constexpr unsigned kBlocksPerMultiprocessor = 2;
  static constexpr unsigned kItems = Runs::kTile / kThreads;

  /// A thread's ranks of one step. Those with `valid[k]` false have an owner, and nothing else.
  struct Batch {
    std::size_t places[kItems];
    std::size_t owners[kItems];
    std::uint64_t ranks[kItems];
    bool valid[kItems];
  };

  /// For `work` ranks or runs at most, in a kernel with `other_shared_bytes` of its own.
  static Shape shape(const Gpu& gpu, std::size_t work, std::size_t other_shared_bytes = 0) {
    // All blocks must run at once, and a GPU keeps up to 1 KiB of each for itself.
    const std::size_t each = std::min<std::size_t>(
        kBlocksPerMultiprocessor,
        gpu.shared_bytes_per_block / (sizeof(Shared) + other_shared_bytes + kKiB));
    // A block reads one block's sum with each of its threads.
    const std::size_t most = std::min<std::size_t>(kThreads, gpu.multiprocessors * each);
    const std::size_t blocks = std::clamp<std::size_t>(ceil_div(work, kTile), 1, most);
    return {.blocks = blocks, .threads = kThreads, .cooperative = blocks > 1};
  }

  /// Afterwards every block has read the runs' limit, and sees what any block wrote before.
  __device__ GridRuns(const Runs& runs, std::uint64_t* block_sums)
      : runs_(runs),
        length_(runs.taken()),
        tiles_(ceil_div(length_, kTile)),
        share_(tiles_ <= gridDim.x ? 1 : ceil_div(tiles_, gridDim.x)) {
    if (tiles_ <= 1) {
      sync_grid_around([&] { total_ = load_window({.tile = 0, .start = 0}, 0); });
      return;
    }
    std::uint64_t sum = 0;
    for (std::size_t tile = first_tile(blockIdx.x); tile < first_tile(blockIdx.x + 1); ++tile) {
      sum = runs.capped(sum + sum_tile(tile));
      if (threadIdx.x == 0) runs.tile_ends[tile] = sum;
    }
    if (threadIdx.x == 0) block_sums[blockIdx.x] = sum;
    sync_grid_around([] {});
    sum = threadIdx.x < gridDim.x ? __ldcg(block_sums + threadIdx.x) : 0;
    BlockScan(shared().scan).InclusiveSum(sum, shared().block_ends[threadIdx.x], total_);
    __syncthreads();
  }

  /// Beyond the room if the counts are bad.
  [[nodiscard]] __device__ std::uint64_t total() const { return total_; }

  /// Calls `visit(batch)` for the block's share of the ranks, with whole warps.
  template <class Visit>
  __device__ void for_each(Visit visit) const {
    const std::size_t share = total_ <= std::size_t{gridDim.x} * kThreads
                                  ? kThreads
                                  : round_up(ceil_div(total_, gridDim.x), kThreads);
    const std::size_t end = std::min(total_, (blockIdx.x + 1) * share);
    Position at{.tile = 0, .start = 0};
    // Each tile starts where the last ended. A search is needed first, and to leap over empty runs.
    bool search = tiles_ > 1;
    const bool is_loaded = tiles_ <= 1 && total_ <= kMaxStep;
    for (std::size_t begin = blockIdx.x * share; begin < end;) {
      if (search) at = locate(begin);
      const std::size_t origin = is_loaded ? 0 : begin;
      const std::uint64_t tile_end = is_loaded ? total_ : load_window(at, origin);
      const std::size_t stop = std::min({end, tile_end, origin + kMaxStep});
      visit_window(at.tile, origin, begin - origin, stop - origin, visit);
      __syncthreads();
      search = stop == begin;
      begin = stop;
      if (stop == tile_end) at = {.tile = at.tile + 1, .start = tile_end};
    }
  }

 private:
  static constexpr unsigned kTile = Runs::kTile;
  static constexpr std::size_t kMaxStep = std::size_t{1} << 30;

  using BlockScan = cub::BlockScan<std::uint64_t, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;

  struct Shared {
    /// The window on one tile: the runs' ends, counted from an origin and at most kMaxStep,
    alignas(16) unsigned ends[kTile];
    /// and what turns a place into its rank.
    alignas(16) std::uint64_t rank_shifts[kTile];
    std::uint64_t block_ends[kThreads];
    BlockScan::TempStorage scan;
  };

  struct Position {
    std::size_t tile;
    /// The place of its first rank.
    std::uint64_t start;
  };

  __device__ static Shared& shared() {
    __shared__ Shared memory;
    return memory;
  }

  /// Does `work` while the other blocks arrive. A grid of one block is launched as an ordinary
  /// one, which is quicker.
  template <class Work>
  __device__ static void sync_grid_around(Work work) {
    const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    cooperative_groups::grid_group::arrival_token token{};
    if (gridDim.x > 1) token = grid.barrier_arrive();
    work();
    if (gridDim.x > 1) {
      grid.barrier_wait(
          std::move(token));  // NOLINT(performance-move-const-arg): it takes an rvalue
    } else {
      __syncthreads();
    }
  }

  [[nodiscard]] __device__ std::size_t first_tile(unsigned block) const {
    return std::min(tiles_, block * share_);
  }

  [[nodiscard]] __device__ std::uint64_t count(std::size_t run) const {
    return run < length_ ? runs_.capped(__ldg(runs_.counts + run)) : 0;
  }

  [[nodiscard]] __device__ std::uint64_t sum_tile(std::size_t tile) const {
    std::uint64_t own = 0;
#pragma unroll
    for (unsigned k = 0; k < kItems; ++k)
      own += count((tile * kTile) + (k * kThreads) + threadIdx.x);
    std::uint64_t sum = 0;
    BlockScan(shared().scan).InclusiveSum(own, own, sum);
    __syncthreads();
    return sum;
  }

  /// The tile that has the rank at `place`.
  [[nodiscard]] __device__ Position locate(std::size_t place) const {
    const std::uint64_t* ends = shared().block_ends;
    const unsigned block = first_failing(0U, gridDim.x, [&](auto i) { return ends[i] <= place; });
    const std::uint64_t start = block > 0 ? ends[block - 1] : 0;
    const std::size_t first = first_tile(block);
    const std::size_t tile = warp_first_failing(first, first_tile(block + 1) - 1, [&](auto i) {
      return start + __ldcg(runs_.tile_ends + i) <= place;
    });
    return {tile, start + (tile > first ? __ldcg(runs_.tile_ends + tile - 1) : 0)};
  }

  /// Returns the place at which the tile's ranks end.
  __device__ std::uint64_t load_window(Position at, std::size_t origin) const {
    const unsigned first = threadIdx.x * kItems;
    std::uint64_t counts[kItems];
    std::uint64_t first_ranks[kItems];
    std::uint64_t end = 0;
#pragma unroll
    for (unsigned k = 0; k < kItems; ++k) {
      const std::size_t run = (at.tile * kTile) + first + k;
      counts[k] = count(run);
      first_ranks[k] = run < length_ ? runs_.first_rank(run) : 0;
      end += counts[k];
    }
    std::uint64_t sum = 0;
    BlockScan(shared().scan).ExclusiveSum(end, end, sum);
    end += at.start;
#pragma unroll
    for (unsigned k = 0; k < kItems; ++k) {
      shared().rank_shifts[first + k] = first_ranks[k] - end;
      end += counts[k];
      shared().ends[first + k] = std::clamp(end, origin, origin + kMaxStep) - origin;
    }
    __syncthreads();
    return at.start + sum;
  }

  /// `begin` and `stop` count from the origin.
  template <class Visit>
  __device__ static void visit_window(std::size_t tile, std::size_t origin, unsigned begin,
                                      unsigned stop, Visit visit) {
    const Shared& window = shared();
    for (unsigned first = begin + threadIdx.x; first - lane_id() < stop; first += kTile) {
      unsigned found[kItems] = {};
#pragma unroll
      for (unsigned step = kTile / 2; step > 0; step /= 2) {
#pragma unroll
        for (unsigned k = 0; k < kItems; ++k) {
          const unsigned place = min(first + (k * kThreads), stop - 1);
          if (window.ends[found[k] + step - 1] <= place) found[k] += step;
        }
      }
      Batch batch;
#pragma unroll
      for (unsigned k = 0; k < kItems; ++k) {
        batch.valid[k] = first + (k * kThreads) < stop;
        batch.places[k] = origin + first + (k * kThreads);
        batch.owners[k] = (tile * kTile) + found[k];
        batch.ranks[k] = batch.places[k] + window.rank_shifts[found[k]];
      }
      visit(batch);
    }
  }

  const Runs& runs_;
  std::size_t length_;
  std::size_t tiles_;
  /// The tiles that a block sums.
  std::size_t share_;
  std::uint64_t total_ = 0;
};

}  // namespace upsweep::detail
