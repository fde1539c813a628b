// How a sort cuts up its input.
#pragma once

#include <cstddef>

#include "sort/cpu/columns.hpp"

namespace upsweep::detail {

/// No field shrinks as the length grows, so memory laid out for one length serves all shorter ones.
struct Geometry {
  /// Unless the input is short, no leaf is more than one part in this many.
  static constexpr std::size_t kMinLeaves = 8;
  static constexpr std::size_t kMaxBuckets = 2048;
  /// So few threads make up for the time that it takes to wake them only on longer input.
  static constexpr int kFewThreads = 4;

  /// The most records that one thread sorts: a few milliseconds' work.
  std::size_t leaf_length;
  /// The records that one thread partitions at a time. At most `leaf_length`.
  std::size_t tile_length;
  /// At least the number of tiles.
  std::size_t max_tiles;
  /// A power of two.
  std::size_t buckets;
  std::size_t sample_length;

  static Geometry of(std::size_t length, std::size_t record_bytes);

  /// Up to this length, one thread is done sooner than `threads` that must first partition.
  static std::size_t solo_length(std::size_t record_bytes, int threads);

  /// The same for keys alone that lie in a few runs, which take less work.
  static std::size_t solo_length_in_runs(std::size_t record_bytes, int threads);

  /// The keys that a thread takes at a time in a pass that does little with each.
  static std::size_t piece_length(const Columns& columns);

  /// No bucket up to this length is ever oversized, and no shorter input is ever partitioned.
  static std::size_t min_leaf_length(std::size_t record_bytes);
};

}  // namespace upsweep::detail
