// The CPU's layout.
//
// A slice is the work of 32 lanes (a few vectors): at most 32 steps, in each of
// which every lane takes one entry or none. Short rows get a lane each; longer ones are dealt
// across 2 to 32 adjacent lanes. A row too long for a slice fills a bundle of eight, and one too
// long for that is split into several bundles. So no lane ever has more than 32 entries.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/portable.hpp"

namespace upsweep::detail::sliced {

inline constexpr unsigned kMaxLaneShift = 5;
inline constexpr unsigned kLanes = 1 << kMaxLaneShift;
inline constexpr unsigned kMaxWidth = 32;
inline constexpr unsigned kBundleSlices = 8;
/// Every part of a payload starts at a multiple of this.
inline constexpr unsigned kPartAlignment = 32;

struct alignas(8) Step {
  /// A lane's column is this plus its offset. The sum is a valid column in idle lanes too.
  std::uint32_t base;
  /// A bit for each lane that has an entry.
  std::uint32_t active;
};

/// A slice's payload has four parts: its values and its column offsets, both step by step and lane
/// by lane; its row table, if it is scattered; and its steps.
struct alignas(16) Slice {
  /// Of the payload, in bytes.
  std::uint64_t position;
  std::uint32_t first_row;
  /// The number of steps.
  std::uint8_t width;
  std::uint8_t rows;
  /// 1, 2 or 4; or 0 if every step is a diagonal, where a lane's offset is its own number.
  std::uint8_t offset_bytes;
  /// A row has 2^lane_shift lanes.
  std::uint8_t lane_shift : 7;
  /// Row i of the slice is `first_row` plus byte i of the row table, rather than plus i.
  bool scattered : 1;

  // Where the later parts start within the payload.
  [[nodiscard]] unsigned offsets_at(unsigned value_bytes) const {
    return width * kLanes * value_bytes;
  }
  [[nodiscard]] unsigned row_table_at(unsigned value_bytes) const {
    return width * kLanes * (value_bytes + offset_bytes);
  }
  [[nodiscard]] unsigned steps_at(unsigned value_bytes) const {
    return row_table_at(value_bytes) + (scattered ? kLanes : 0);
  }
  [[nodiscard]] std::size_t bytes(unsigned value_bytes) const {
    return round_up(steps_at(value_bytes) + (width * sizeof(Step)), kPartAlignment);
  }
};
static_assert(sizeof(Slice) == 16);

/// A row that is the sum of the bundles from `first_bundle` up to `end_bundle`.
struct SplitRow {
  std::uint32_t row;
  std::uint32_t first_bundle;
  std::uint32_t end_bundle;
};

/// A matrix's arrays. The bundles' slices come first, and among them those of split rows.
struct Layout {
  const Slice* slices = nullptr;
  const SplitRow* split_rows = nullptr;
  const std::byte* payload = nullptr;
  /// A multiple of kBundleSlices; the last few may have no rows.
  std::size_t slice_count = 0;
  std::size_t step_count = 0;
  std::size_t payload_bytes = 0;
  std::uint32_t bundle_count = 0;
  std::uint32_t split_bundle_count = 0;
  std::uint32_t split_row_count = 0;
  /// 0 if all values are equal, and then `constant` starts with their bytes.
  unsigned value_bytes = 0;
  std::uint64_t constant = 0;
};

}  // namespace upsweep::detail::sliced
