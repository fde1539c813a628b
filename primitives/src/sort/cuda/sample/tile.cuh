// The size of a tile, and what a block keeps in shared memory.
#pragma once

#include <algorithm>
#include <cub/block/block_scan.cuh>
#include <type_traits>

#include "runtime/cuda/launch.cuh"
#include "sort/cuda/sample/tasks.hpp"

// Hopper and data-centre Blackwell: they have bulk copies, and room for two tiles per
// multiprocessor.
#if !defined(__CUDA_ARCH__) || (__CUDA_ARCH__ >= 900 && __CUDA_ARCH__ < 1100)
#define UPSWEEP_SAMPLE_SORT_CODE 1
#else
#define UPSWEEP_SAMPLE_SORT_CODE 0
#endif

namespace upsweep::detail::sample {

/// Whether the GPU's version of `kernel` was compiled with UPSWEEP_SAMPLE_SORT_CODE.
template <class Kernel>
bool has_code(Kernel kernel) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "preparing a kernel");
  return attributes.ptxVersion >= 90 && attributes.ptxVersion < 110;
}

inline constexpr unsigned kWarps = kThreads / kWarpSize;

using WideScan = cub::BlockScan<std::uint64_t, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;

template <class KeyType, class ValueType>
struct Tile {
  using Key = KeyType;
  using Value = ValueType;
  using Work = sample::Work<Key, Value>;

  static constexpr bool kPairs = !std::is_same_v<Value, Nothing>;
  /// Two blocks fit a multiprocessor, and threads that each read kItems adjacent elements meet no
  /// bank conflict.
  static constexpr int kItems = std::max(sizeof(Key), sizeof(Value)) == 8 ? 14 : kPairs ? 18 : 28;
  /// How many of its items a thread works on side by side.
  static constexpr int kGroup = kItems % 7 == 0 ? 7 : 6;
  static constexpr unsigned kCapacity = kThreads * kItems;
  static constexpr int kDigitBits = kPairs && kItems == 14 ? 8 : 9;
  /// One split serves up to here: its bins then average a third of the capacity.
  static constexpr std::uint64_t kOneSplit = std::uint64_t{kCapacity} * kMaxBins / 3;

  /// Finds the run of any position of a tile; see request_in_order.
  struct RunIndex {
    /// For each run with elements: what to add to a position to get its source.
    std::uint32_t offsets[kThreads];
    /// For each 32 positions: a bit for each but the first that begins a run, and the first's run.
    std::uint32_t run_starts[kCapacity / kWarpSize];
    std::uint16_t first_runs[kCapacity / kWarpSize];
  };

  /// Members of a union are never in use together.
  struct Shared {
    union alignas(16) {
      Key keys[kCapacity];
      Value values[kCapacity];
      std::conditional_t<kPairs, Nothing, Tally<Key, std::uint32_t>> tally;
    };
    /// Take the counts of items beyond a tile's end.
    std::uint32_t idle_counters[kWarpSize];
    union alignas(16) {
      std::uint32_t counters[kWarps * kMaxBins];
      /// While pairs are split: each element's bin and origin.
      std::uint32_t words[kPairs ? kCapacity : 1];
      struct {
        std::uint32_t counters[kWarps << kDigitBits];
        /// Where each key stood before the sort.
        std::uint16_t origins[kPairs ? kCapacity : 2];
      } sort;
      struct {
        std::uint32_t counters[kMaxBins];
        RunIndex runs;
      } of_keys;
      struct {
        std::uint64_t starts[kMaxBins + 1];
        std::uint32_t weights[kMaxBins + 1];
        std::uint32_t first_piece[kMaxBins + 1];
        std::uint16_t end[kMaxBins];
        std::uint16_t jump[kMaxBins + 1];
        Task::Kind kinds[kMaxBins];
        bool opens_job[kMaxBins];
      } plan;
    };
    Classifier<Key> classifier;
    /// Pairs need it twice for a task. Keys alone keep it among the counters, to save the room.
    std::conditional_t<kPairs, RunIndex, Nothing> runs_of_pairs;
    /// Counts the bytes of bulk copies, and the elements placed at either end of the tile.
    std::uint64_t arrival;
    std::uint32_t claimed;
    std::uint32_t arrival_parity;
    union {
      std::conditional_t<sizeof(Key) == 4, uint2, ulonglong2> extents[kWarps];
      typename WideScan::TempStorage wide_scan;
    };
    std::uint32_t warp_sums[kWarps];
    std::uint32_t reserved[2];

    // All that outlasts a task is here, since a tile needs every register. A spilled one is fetched
    // from the far cache, which makes the whole block wait.
    Work work;
    Phase<Key, Value> phase;
    /// What the sorted keys are offsets from.
    Key base;
    std::uint32_t round;
    Level level;
    /// The task at hand, and the next three; see work_through.
    Task tasks[4];
  };

  static __device__ Shared& shared() {
    extern __shared__ uint4 dynamic_shared[];
    return *reinterpret_cast<Shared*>(dynamic_shared);
  }

  static __device__ RunIndex& runs() {
    if constexpr (kPairs) {
      return shared().runs_of_pairs;
    } else {
      return shared().of_keys.runs;
    }
  }

  // Any more, and two blocks would halve the L1 cache that their copies go through.
  static_assert(sizeof(Shared) <= 97 * kKiB - 16);
  static_assert(offsetof(Shared, counters) == offsetof(Shared, idle_counters) + 4 * kWarpSize);
};

}  // namespace upsweep::detail::sample
