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

/// What a block moves about when it sorts. A 4-byte key without a value is its own word. For other
/// elements, which stay where they are, a word has their position below some bits of their key.
using Word = std::uint32_t;
inline constexpr int kOriginBits = 14;
inline constexpr Word kOriginMask = (1U << kOriginBits) - 1;
inline constexpr unsigned kPrefixes = 1U << (32 - kOriginBits);

inline __device__ unsigned origin_of(Word word) { return word & kOriginMask; }

inline constexpr unsigned kCounters = kWarps * kMaxBins;

/// What a task takes of a run: its position in the run's tile, and that in the task.
struct Piece {
  std::uint16_t from;
  std::uint16_t to;
  std::uint16_t length;
};

using WideScan = cub::BlockScan<std::uint64_t, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;

template <class KeyType, class ValueType>
struct Tile {
  using Key = KeyType;
  using Value = ValueType;
  using Work = sample::Work<Key, Value>;

  static constexpr bool kPairs = !std::is_same_v<Value, Nothing>;
  /// Whether words hold positions.
  static constexpr bool kIndexed = kPairs || sizeof(Key) > sizeof(Word);
  /// Two blocks fit a multiprocessor, and threads that each read kItems adjacent words meet no bank
  /// conflict.
  static constexpr int kItems = std::max(sizeof(Key), sizeof(Value)) == 8 ? 14 : kPairs ? 20 : 28;
  static constexpr unsigned kCapacity = kThreads * kItems;
  /// One split serves up to here: its bins then average a third of the capacity.
  static constexpr std::uint64_t kOneSplit = std::uint64_t{kCapacity} * kMaxBins / 3;

  /// Members of a union are never in use together.
  struct Shared {
    union alignas(16) {
      Key keys[kCapacity];
      Value values[kCapacity];
    };
    union alignas(16) {
      /// With one more for each lane; see or_idle.
      std::uint32_t counters[kCounters + kWarpSize];
      Word words[kIndexed ? kCapacity : 1];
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
    /// Where the keys came from, for their values.
    Piece pieces[kPairs ? kThreads : 1];
    /// Counts the bytes of bulk copies, and the elements placed at either end of the tile.
    std::uint64_t arrival;
    std::uint32_t claimed;
    std::uint32_t arrival_parity;
    union {
      std::conditional_t<sizeof(Key) == 4, uint2, ulonglong2> extents[kWarps];
      typename WideScan::TempStorage wide_scan;
      Word edges[2][2 * kWarps];
    };
    std::uint32_t warp_sums[kWarps];
    std::uint32_t reserved[3];
    bool vetoed;
    std::uint32_t fullest;

    // All that outlasts a task is here, since a tile needs every register. A spilled one is fetched
    // from the far cache, which makes the whole block wait.
    Work work;
    union {
      Phase<Key, Value> phase;
      /// The one being surveyed.
      Split split;
    };
    /// What the sorted keys are offsets from.
    Key base;
    std::uint32_t round;
    Level level;
    /// The task at hand, and the next three; see work_through.
    Task tasks[4];
  };

  static __device__ Shared& shared() { return *dynamic_shared_memory<Shared>(); }

  /// The keys or the values.
  template <class T>
  static __device__ const T* elements() {
    if constexpr (std::is_same_v<T, Key>) {
      return shared().keys;
    } else {
      return shared().values;
    }
  }

  /// Takes the place of the keys and the counters.
  static __device__ auto& tally() {
    static_assert(sizeof(Tally<Key, std::uint32_t>) <= offsetof(Shared, classifier));
    return *reinterpret_cast<Tally<Key, std::uint32_t>*>(&shared());
  }

  static __device__ Word* words() {
    if constexpr (kIndexed) {
      return shared().words;
    } else {
      return shared().keys;
    }
  }

  // Any more, and two blocks would halve the L1 cache that their copies go through.
  static_assert(sizeof(Shared) <= 97 * kKiB);
};

}  // namespace upsweep::detail::sample
