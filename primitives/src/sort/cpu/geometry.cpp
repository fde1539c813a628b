#include "sort/cpu/geometry.hpp"

#include <algorithm>
#include <bit>

#include "runtime/threads.hpp"
#include "upsweep/device.hpp"

namespace upsweep::detail {
namespace {

/// Narrow records take no less time than those of 4 bytes.
std::size_t records_in(std::size_t bytes, std::size_t record_bytes) {
  return bytes / std::max<std::size_t>(record_bytes, 4);
}

std::size_t max_leaf_length(std::size_t record_bytes) { return records_in(2 * kMiB, record_bytes); }

}  // namespace

std::size_t Geometry::min_leaf_length(std::size_t record_bytes) {
  return records_in(96 * kKiB, record_bytes);
}

std::size_t Geometry::solo_length(std::size_t record_bytes, int threads) {
  if (threads == 1) return max_leaf_length(record_bytes);
  return min_leaf_length(record_bytes) * (threads <= kFewThreads ? 3 : 1);
}

std::size_t Geometry::solo_length_in_runs(std::size_t record_bytes, int threads) {
  return threads <= kFewThreads ? max_leaf_length(record_bytes)
                                : records_in(320 * kKiB, record_bytes);
}

std::size_t Geometry::piece_length(const Columns& columns) {
  // What may well be in the caller's cache is quicker to go over there than to share out.
  const std::size_t cached = max_threads() <= kFewThreads ? 2 * kMiB : kMiB;
  const std::size_t bytes = size_of(columns.keys->type());
  return (columns.length * bytes <= cached ? cached : 256 * kKiB) / bytes;
}

Geometry Geometry::of(std::size_t length, std::size_t record_bytes) {
  // Each thread has a buffer of up to two leaves, and all of them must fit in the bound on scratch.
  const auto threads = static_cast<std::size_t>(pool_threads());
  const std::size_t affordable = ((length / 5) + (14 * kMiB / record_bytes)) / (2 * threads);
  const std::size_t leaf = std::clamp(std::min(ceil_div(length, kMinLeaves), affordable),
                                      min_leaf_length(record_bytes), max_leaf_length(record_bytes));

  // Several tiles for each thread even out their late starts.
  const std::size_t min_tiles = std::max(4 * threads, kMinLeaves);
  const std::size_t max_tile = std::min(64 * kKiB, records_in(512 * kKiB, record_bytes));
  const std::size_t tile = std::clamp(ceil_div(length, min_tiles), 2 * kKiB, max_tile);

  // A partition slows down once the buckets' ends no longer fit in the first-level cache, so it has
  // more buckets only to keep each within the second.
  const std::size_t for_threads = std::clamp<std::size_t>(length / 1024, 8, 256);
  const std::size_t for_cache =
      std::min(length / records_in(256 * kKiB, record_bytes), kMaxBuckets);
  const std::size_t buckets = std::bit_floor(std::max(for_threads, for_cache));

  return {
      .leaf_length = leaf,
      .tile_length = tile,
      .max_tiles = std::max(min_tiles, ceil_div(length, max_tile)),
      .buckets = buckets,
      .sample_length = std::clamp<std::size_t>(std::min(length / 512, 16 * buckets), 512, 16384)};
}

}  // namespace upsweep::detail
