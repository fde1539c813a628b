// The sizes of a selection on the CPU.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "runtime/sample.hpp"

namespace upsweep::detail::selection {

/// Whether a sampled cutoff would leave far fewer candidates than there are keys.
constexpr bool suits_cpu_sample(std::size_t length, std::size_t k) {
  return length >= 512 && k <= length / 16;
}

/// Balances the keys in the sample against the candidates that a coarse cutoff adds.
inline Sample cpu_sample(std::size_t length, std::uint64_t seed) {
  return {
      .length = length, .stretch = static_cast<std::size_t>(std::sqrt(length) / 2), .seed = seed};
}

/// Bounds the sample's size for all lengths up to `capacity`, where rounding makes it rise
/// unevenly.
inline std::size_t max_cpu_sample_size(std::size_t capacity) {
  return cpu_sample(capacity, 0).size() + 8;
}

/// A sample that lets more keys pass than this has misled.
inline std::size_t max_cpu_candidates(std::size_t length, std::size_t k) {
  return (2 * k) + (40 * cpu_sample(length, 0).stretch);
}

}  // namespace upsweep::detail::selection
