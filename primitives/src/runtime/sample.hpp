// The places from which a sort or a selection draws its sample.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "runtime/portable.hpp"

namespace upsweep::detail {

/// One key from a random place in each stretch of the input, so that no pattern can mislead it.
struct Sample {
  /// Of the input.
  std::size_t length;
  std::size_t stretch;
  /// Counts a plan's runs, so that an input which misled one sample does not mislead the next.
  std::uint64_t seed;

  [[nodiscard]] UPSWEEP_HOST_DEVICE std::size_t size() const { return ceil_div(length, stretch); }

  /// Where the `i`-th key comes from.
  [[nodiscard]] UPSWEEP_HOST_DEVICE std::size_t position(std::size_t i) const {
    const std::size_t begin = i * stretch;
    return begin + random_below(std::min(stretch, length - begin), i);
  }

  /// A number that depends on the seed and on `draw`. The bound is at most 2^32.
  [[nodiscard]] UPSWEEP_HOST_DEVICE std::size_t random_below(std::size_t bound,
                                                             std::uint64_t draw) const {
    const std::uint64_t spread = (draw + 1 + (seed << 32)) * 0x9e3779b97f4a7c15;
    const std::uint64_t mixed = (spread ^ (spread >> 32)) * 0xbf58476d1ce4e5b9;
    return ((mixed >> 32) * bound) >> 32;
  }

  /// The sample's key of this rank, counted from 1, is among the input's `k` best only a few times
  /// in a million. Keys must be compared with their indices, so that no two tie whatever they are.
  [[nodiscard]] std::size_t safe_rank(std::size_t k) const {
    const double expected = static_cast<double>(k) / static_cast<double>(stretch);
    return static_cast<std::size_t>(expected + (4.5 * std::sqrt(expected))) + 4;
  }
};

}  // namespace upsweep::detail
