// The sliced layout, which both back ends multiply.
//
// A slice is the work of 32 lanes (a warp, or a few CPU vectors): at most 32 steps, in each of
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
inline constexpr unsigned kDictionarySize = 256;
/// The least that a GPU fetches. Every part of a payload starts at a multiple of it.
inline constexpr unsigned kSector = 32;

/// How values are stored, throughout one matrix.
enum class Values : std::uint8_t {
  plain,
  /// A byte each, which indexes the dictionary.
  coded,
  /// Not at all: each is the dictionary's first.
  constant,
};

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
  [[nodiscard]] UPSWEEP_HOST_DEVICE unsigned offsets_at(unsigned value_bytes) const {
    return width * kLanes * value_bytes;
  }
  [[nodiscard]] UPSWEEP_HOST_DEVICE unsigned row_table_at(unsigned value_bytes) const {
    return width * kLanes * (value_bytes + offset_bytes);
  }
  [[nodiscard]] UPSWEEP_HOST_DEVICE unsigned steps_at(unsigned value_bytes) const {
    return row_table_at(value_bytes) + (scattered ? kLanes : 0);
  }
  [[nodiscard]] std::size_t bytes(unsigned value_bytes) const {
    return round_up(steps_at(value_bytes) + (width * sizeof(Step)), kSector);
  }
};
static_assert(sizeof(Slice) == 16);

/// Stands for the offset type of a slice that stores none.
struct Diagonal {};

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
  const void* dictionary = nullptr;
  const std::byte* payload = nullptr;
  /// A multiple of kBundleSlices; the last few may have no rows.
  std::size_t slice_count = 0;
  std::size_t step_count = 0;
  std::size_t payload_bytes = 0;
  std::uint32_t bundle_count = 0;
  std::uint32_t split_bundle_count = 0;
  std::uint32_t split_row_count = 0;
  Values values = Values::plain;
};

UPSWEEP_HOST_DEVICE constexpr unsigned stored_bytes(Values values, std::size_t element_bytes) {
  if (values == Values::plain) return static_cast<unsigned>(element_bytes);
  return values == Values::coded ? 1 : 0;
}

}  // namespace upsweep::detail::sliced
