// The sizes of a selection on the GPU.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "runtime/sample.hpp"

namespace upsweep::detail::selection {

/// So few keys are ranked against one another directly.
inline constexpr std::size_t kMaxDirectLength = 4096;
/// Beyond this, a sort of the selected keys is faster than ranking them within their buckets.
inline constexpr std::size_t kMaxSampledK = std::size_t{1} << 17;
inline constexpr unsigned kMaxBuckets = 512;
inline constexpr unsigned kMaxGroups = 4 * kMaxBuckets;

/// The sample is dealt into groups. The best of the groups' best keys are the buckets' upper ends,
/// so a bucket gets about a stretch's worth of keys, with an exponential tail.
struct Geometry {
  Sample sample;
  unsigned sample_size;
  unsigned groups;
  unsigned buckets;
  /// The room in each bucket.
  unsigned bucket_capacity;

  /// `k` is at most kMaxSampledK.
  static Geometry of(std::size_t length, std::size_t k, std::uint64_t seed) {
    constexpr std::size_t kMinGroups = 256;
    constexpr std::size_t kStretchesPerBucket = 18;
    const Sample sample{.length = length, .stretch = stretch_for(length, k), .seed = seed};
    const std::size_t size = sample.size();
    const std::size_t rank = sample.safe_rank(k);
    const std::size_t groups = std::min(std::max(4 * rank, kMinGroups), size);
    return {.sample = sample,
            .sample_size = static_cast<unsigned>(size),
            .groups = static_cast<unsigned>(groups),
            // One bucket more than there are groups has no upper end.
            .buckets = static_cast<unsigned>(std::min(rank, groups + 1)),
            .bucket_capacity = static_cast<unsigned>(kStretchesPerBucket * sample.stretch)};
  }

  [[nodiscard]] std::size_t entries() const { return std::size_t{buckets} * bucket_capacity; }

  /// Bounds `entries()` for all lengths up to `capacity`, where rounding makes it rise unevenly.
  static std::size_t most_entries(std::size_t capacity, std::size_t k) {
    const Geometry longest = of(capacity, k, 0);
    return (longest.sample.safe_rank(k) + 2) * longest.bucket_capacity;
  }

 private:
  /// Balances length / stretch random reads against 2 * stretch * (k + stretch) comparisons.
  static std::size_t stretch_for(std::size_t length, std::size_t k) {
    constexpr double kComparisonsPerRead = 100;
    constexpr std::size_t kMaxExpectedRank = 400;  // its safe rank is below kMaxBuckets
    const double work = kComparisonsPerRead * static_cast<double>(length);
    const double balanced =
        std::min(std::cbrt(work / 4), std::sqrt(work / static_cast<double>(2 * k)));
    return std::max(static_cast<std::size_t>(balanced), ceil_div(k, kMaxExpectedRank));
  }
};

}  // namespace upsweep::detail::selection
