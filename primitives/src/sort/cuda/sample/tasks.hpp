// What the phases of the sample sort leave in device memory for one another.
#pragma once

#include <cstddef>
#include <cstdint>

#include "sort/cuda/sample/places.hpp"
#include "sort/cuda/segments/sorter.hpp"
#include "sort/cuda/sorters.hpp"
#include "sort/key_order.hpp"

namespace upsweep::detail::sample {

/// One thread of a block looks after one bin.
inline constexpr unsigned kThreads = 512;
inline constexpr unsigned kMaxBins = kThreads;
inline constexpr unsigned kMinBins = 8;

/// A pointer that the compiler knows to point to device memory, wherever it was kept. It then uses
/// plainer instructions, and knows that lanes which read one address get one value.
template <class T>
class Global {
 public:
  Global() = default;
  UPSWEEP_HOST_DEVICE Global(T* pointer) : pointer_(pointer) {}  // NOLINT(*-explicit-*)

  UPSWEEP_HOST_DEVICE T* get() const {
#ifdef __CUDA_ARCH__
    __builtin_assume(__isGlobal(pointer_));
#endif
    return pointer_;
  }
  UPSWEEP_HOST_DEVICE operator T*() const { return get(); }  // NOLINT(*-explicit-*)
  UPSWEEP_HOST_DEVICE T* operator->() const { return get(); }
  [[nodiscard]] UPSWEEP_HOST_DEVICE bool is_null() const { return pointer_ == nullptr; }

 private:
  T* pointer_;
};

/// A long range is split twice, first into stripes; a shorter one, or a stripe, once.
enum Level : std::uint8_t { kCoarse, kFine };

/// A block's share of a phase: at most one tile of elements, and where they go.
///
/// A split never moves a key out of its tile. It groups the tile by bin, and notes in the tile's
/// row of a table where each bin ends. Neighbouring bins are therefore one run in each tile.
struct alignas(16) Task {
  enum Kind : std::uint8_t { kSort, kCopy, kFill, kNone };

  /// The position of the first element if `rows` is 0, else that of the first tile with a run.
  std::uint64_t source;
  std::uint64_t destination;
  /// How many elements of the runs belong to earlier tasks. Only for kCopy may that exceed a run.
  std::uint64_t skip;
  /// The split that the tile belongs to; or, for kFill, the key.
  std::uint64_t subject;
  /// A tile's own row in the table of its level.
  std::uint32_t own_row;
  std::uint32_t first_row;
  std::uint32_t rows;
  std::uint16_t length;
  /// How many elements of the last run belong to later tasks. Not known for kCopy.
  std::uint16_t leave;
  std::uint16_t first_bin;
  std::uint16_t end_bin;
  Kind kind;
  /// A hint that the keys are clustered or repeat.
  bool uneven;
};

/// Spreads the offsets from 0 to `range` evenly over the bins, keeping their order.
template <class Key>
struct LinearMap {
  Key range;
  std::uint32_t shift;
  std::uint32_t scale;
};

inline constexpr unsigned kMaxCurves = 2;

inline constexpr unsigned kCells = 192;

/// Gives each encoded key a bin, so that lower keys never get higher bins.
template <class Key>
struct alignas(16) Classifier {
  struct Search {
    Key lowest_keys[kMaxBins];
    std::uint16_t cell_bins[kCells];
  };

  union {
    /// If `window` is 0, the key's place on `line` goes through `curve_count` piecewise linear
    /// curves. An entry has the width of a piece's image in its high half and the start in its low.
    std::uint32_t curves[kMaxCurves][kMaxBins];
    /// Otherwise `line` gives it a cell, and its bin is the cell's or one of the `window` after it.
    Search search;
  };
  /// A bit for each bin that can hold only one value.
  std::uint32_t constant[kMaxBins / 32];
  Key lowest;
  LinearMap<Key> line;
  std::uint32_t bins;
  std::uint32_t window;
  std::uint32_t curve_count;
  /// A hint that keys repeat often.
  bool uneven;
};

/// A range of the output whose keys are being cut into bins.
struct Split {
  static constexpr std::uint32_t kNoParent = ~0U;

  std::uint64_t begin;
  std::uint64_t length;
  /// Indexes both the tasks and the table's rows.
  std::uint32_t first_tile;
  /// For a stripe, the coarse split and the bin of it that holds the keys.
  std::uint32_t parent = kNoParent;
  std::uint32_t parent_bin = 0;

  [[nodiscard]] UPSWEEP_HOST_DEVICE bool is_stripe() const { return parent != kNoParent; }
};

/// Below this length, merging the blocks' tallies costs more than sorting.
inline constexpr std::uint64_t kShortestTally = std::uint64_t{1} << 22;

inline constexpr unsigned kTallySlots = 14 * kThreads;
inline constexpr unsigned kMaxProbes = 32;
inline constexpr unsigned kMaxDistinct = 2048;

/// A hash table of distinct keys and how often each occurs.
template <class Key, class Count>
struct alignas(16) Tally {
  /// 0 marks a free slot. The key 0 itself has the count after the last; nobody reads the next.
  Key keys[kTallySlots];
  Count counts[kTallySlots + 2];
  std::uint32_t distinct;
};

inline constexpr unsigned kWaveSamples = 4 * kThreads;

/// What the blocks of a sort in one wave tell one another.
template <class Key>
struct Wave {
  struct Quantile {
    Key code;
    std::uint32_t tile;
  };

  Quantile quantiles[kMaxBins];
  /// On each of two attempts.
  std::uint32_t votes[2];
};

/// The lengths of a round's lists, and how many tasks of each have been taken.
struct RoundCounts {
  std::uint32_t splits[2];
  std::uint32_t tiles[2];
  std::uint32_t tiles_taken[2];
  std::uint32_t sorts;
  std::uint32_t moves;
  std::uint32_t jobs_taken;
};

template <class Key>
struct LevelMemory {
  /// Of even and of odd rounds: one round lists the ranges that it leaves to the next.
  Global<Split> splits[2];
  Global<Classifier<Key>> classifiers;
  /// kMaxBins for each split: the sizes of its bins.
  Global<unsigned long long> totals;
  Global<Task> tiles;
  /// kMaxBins for each tile.
  Global<std::uint16_t> table;
};

template <class Key, class Value>
struct Arrays {
  Global<Key> keys;
  Global<Value> values;

  [[nodiscard]] UPSWEEP_HOST_DEVICE Arrays<const Key, const Value> to_read() const {
    return {keys.get(), values.get()};
  }
};

/// The kernel's argument. In all three pairs of arrays, keys have the caller's own bits.
template <class Key, class Value>
struct Work {
  Arrays<const Key, const Value> input;
  Arrays<Key, Value> output;
  Arrays<Key, Value> spare;
  std::uint64_t length;
  /// The ranges to sort; or nulls, for the whole input.
  segments::LongList listed;
  KeyOrder<Key> order;
  /// Both are the block's capacity, except where shorter ones keep more of the GPU busy.
  std::uint32_t tile_length;
  std::uint32_t job_length;
  /// 2^64 / tile_length, rounded up: a GPU divides slowly.
  std::uint64_t tile_reciprocal;

  /// Counts the blocks that have come to meet the others.
  Global<std::uint32_t> arrivals;
  Global<RoundCounts> counts;  // of even and of odd rounds
  LevelMemory<Key> levels[2];
  /// Jobs that sort are listed from here on, and those that copy or fill before it. Blocks take the
  /// latter last, since they are quick and so even out the end.
  Global<Task> jobs;
  /// For keys alone: whether each block could tally its share, and then the tally of all.
  Global<bool> tallied;
  Global<Tally<Key, unsigned long long>> tally;

  /// Null unless there is one block for each tile, and two bins for each block.
  Global<Wave<Key>> wave;
  SamplePlaces wave_sample;
  SamplePlaces wave_quantiles;
};

/// What a block is working through.
template <class Key, class Value>
struct Phase {
  Global<const Task> tasks;
  /// Tasks beyond `forward_count` are before `tasks`, going backwards.
  std::uint32_t forward_count;
  std::uint32_t count;
  Global<std::uint32_t> taken;
  /// For tasks without runs, and for those with.
  Arrays<const Key, const Value> from[2];
  Global<const std::uint16_t> from_table;
  Arrays<Key, Value> to;
  /// For splits: as in LevelMemory. The totals may be null.
  Global<Classifier<Key>> classifiers;
  Global<std::uint16_t> to_table;
  Global<unsigned long long> totals;
};

}  // namespace upsweep::detail::sample
