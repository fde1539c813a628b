// A segmented sort: threads share out the short segments, and sort each long one together.
#include <algorithm>
#include <atomic>

#include "runtime/offsets.hpp"
#include "sort/cpu/geometry.hpp"
#include "sort/cpu/sorter.hpp"
#include "upsweep/errors.hpp"

namespace upsweep::detail {
namespace {

/// A thread's turn is the segments that start among this many elements.
constexpr std::size_t kStretch = 8 * kKiB;

SortArrays slice(const SortArrays& arrays, const SortSpec& spec, std::size_t begin,
                 std::size_t length) {
  const std::size_t to_keys = begin * size_of(spec.key_type);
  const std::size_t to_values = begin * spec.value_bytes;
  return {.keys = static_cast<const std::byte*>(arrays.keys) + to_keys,
          .values = static_cast<const std::byte*>(arrays.values) + to_values,
          .sorted_keys = static_cast<std::byte*>(arrays.sorted_keys) + to_keys,
          .sorted_values = static_cast<std::byte*>(arrays.sorted_values) + to_values,
          .length = length};
}

}  // namespace

void CpuSorter::sort_segments(const SortArrays& arrays, ConstSpan offsets) {
  if (!offsets_cover(offsets, arrays.length)) throw BadIndex(kBadSortOffsets);
  if (arrays.length == 0) return;
  const Offsets bounds(offsets);
  const Leaves room = leaves();
  // One thread takes no segment that would keep the others waiting.
  const std::size_t fair_share = arrays.length / (2 * static_cast<std::size_t>(room.threads));
  const std::size_t record_bytes = size_of(spec_.key_type) + spec_.value_bytes;
  const std::size_t longest = std::min(
      room.longest, std::max(fair_share, Geometry::solo_length(record_bytes, room.threads)));

  const std::size_t stretches = ceil_div(arrays.length, kStretch);
  std::atomic<std::size_t> next = 0;
  parallel_for(std::min<std::size_t>(stretches, room.threads), [&](std::size_t lane, int) {
    for (std::size_t stretch = next++; stretch < stretches; stretch = next++) {
      const std::size_t end = bounds.first_from((stretch + 1) * kStretch);
      for (std::size_t s = bounds.first_from(stretch * kStretch); s < end; ++s) {
        const std::size_t length = bounds[s + 1] - bounds[s];
        if (length == 0 || length > longest) continue;
        sort_leaf(slice(arrays, spec_, bounds[s], length), static_cast<int>(lane));
      }
    }
  });

  // No long segment fits between two of these positions.
  for (std::size_t position = longest; position < arrays.length; position += longest) {
    const std::size_t s = bounds.segment_of(position);
    const std::size_t length = bounds[s + 1] - bounds[s];
    if (length > longest) sort(slice(arrays, spec_, bounds[s], length));
    position = bounds[s + 1];
  }
}

}  // namespace upsweep::detail
