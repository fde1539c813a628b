// What assembly reads and what it learns, on either back end.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "runtime/portable.hpp"
#include "upsweep/device.hpp"

namespace upsweep::detail {

/// Integers of 4 or 8 bytes. Negative ones read as too large for any use.
template <class Void>
class Indices {
 public:
  explicit Indices(BasicSpan<Void> span) : data_(span.data), type_(span.type) {}

  UPSWEEP_HOST_DEVICE std::uint64_t operator[](std::size_t i) const {
    if (type_ == Type::i32) return static_cast<const std::int32_t*>(data_)[i];
    if (type_ == Type::u32) return static_cast<const std::uint32_t*>(data_)[i];
    return static_cast<const std::uint64_t*>(data_)[i];
  }

  UPSWEEP_HOST_DEVICE void set(std::size_t i, std::uint64_t value) const {
    if (size_of(type_) == 4) {
      static_cast<std::uint32_t*>(data_)[i] = static_cast<std::uint32_t>(value);
    } else {
      static_cast<std::uint64_t*>(data_)[i] = value;
    }
  }

  [[nodiscard]] UPSWEEP_HOST_DEVICE bool exist() const { return data_ != nullptr; }

 private:
  Void* data_;
  Type type_;
};

/// What a pass over rows or entries has met. Each pass fills in the members that concern it.
struct Findings {
  static constexpr std::uint64_t kNone = ~std::uint64_t{0};

  std::uint64_t first_bad = kNone;
  /// Entries that do not come after the one before them.
  std::uint64_t descents = 0;
  std::uint64_t longest_row = 0;
  std::uint64_t empty_rows = 0;

  UPSWEEP_HOST_DEVICE static Findings bad(std::uint64_t index) { return {.first_bad = index}; }

  UPSWEEP_HOST_DEVICE static Findings row(std::uint64_t length) {
    return {.longest_row = length, .empty_rows = length == 0 ? 1U : 0U};
  }

  UPSWEEP_HOST_DEVICE Findings operator+(const Findings& other) const {
    return {std::min(first_bad, other.first_bad), descents + other.descents,
            std::max(longest_row, other.longest_row), empty_rows + other.empty_rows};
  }
};

/// The row that holds `entry`.
UPSWEEP_HOST_DEVICE inline std::size_t row_of(const std::uint64_t* offsets, std::size_t rows,
                                              std::uint64_t entry) {
  return first_failing(std::size_t{0}, rows,
                       [&](std::size_t row) { return offsets[row + 1] <= entry; });
}

// These throw InvalidArgument, given the place of the first fault.
[[noreturn]] void refuse_offset(const Device& device, ConstSpan offsets, std::size_t index,
                                std::size_t entries);
[[noreturn]] void refuse_column(const Device& device, ConstSpan offsets, ConstSpan column_indices,
                                std::size_t entry, std::size_t columns);
[[noreturn]] void refuse_coordinate(const Device& device, ConstSpan row_indices,
                                    ConstSpan column_indices, std::size_t entry, std::size_t rows,
                                    std::size_t columns);

}  // namespace upsweep::detail
