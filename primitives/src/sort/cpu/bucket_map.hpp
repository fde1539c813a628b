// A monotone map from ranks to buckets of about equal size, fitted to a sample.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace upsweep::detail {

using BucketId = std::uint16_t;

/// Estimates the fraction of the keys below a rank: the sample's range is cut into equal cells, and
/// the estimate is linear in each. That costs one look-up per key, and suits all but clustered
/// keys.
template <class Rank>
struct Interpolation {
  static constexpr std::size_t kMaxCells = 4096;

  Rank low;
  Rank high;
  /// Shifts `high - low` up to the top bit.
  int scale;
  int cell_bits;
  int bucket_bits;
  /// The fraction below a cell in its upper half, and the fraction inside in its lower, of 2^16.
  std::array<std::uint32_t, kMaxCells> cells;
};

/// Searches ranks from the sample. Bucket 2i + 1 holds the keys equal to splitter i, and bucket 2i
/// those just below, so any keys that differ are split. It costs one look-up per level.
template <class Rank>
struct Splitters {
  static constexpr std::size_t kMaxCount = 128;

  /// A power of two. The last splitter is the largest Rank.
  std::size_t count;
  std::array<Rank, kMaxCount> ranks;
};

/// `Rank` has 32 or 64 bits.
template <class Rank>
class BucketMap {
 public:
  /// `classify` reads and writes up to a multiple of this many elements.
  static constexpr std::size_t kBatch = 64;

  /// Aims at `buckets`, a power of two from 4 to 2^12, and never has more. Reorders `sample`.
  BucketMap(std::span<Rank> sample, std::size_t buckets);

  [[nodiscard]] std::size_t buckets() const {
    return interpolates_ ? std::size_t{1} << interpolation_.bucket_bits : 2 * splitters_.count;
  }

  /// Gives the bucket of each `code & rank_mask`.
  void classify(const Rank* codes, Rank rank_mask, std::size_t length, BucketId* ids) const;

 private:
  [[nodiscard]] bool spreads(std::span<const Rank> sample) const;

  bool interpolates_ = true;
  Interpolation<Rank> interpolation_;
  Splitters<Rank> splitters_;
};

}  // namespace upsweep::detail
