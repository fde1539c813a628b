// The checked, canonical form that every source of a matrix becomes before it is planned.
#pragma once

#include <cstddef>
#include <cstdint>

#include "upsweep/device.hpp"

namespace upsweep::detail {

/// The most rows, and the most columns. Entries are counted in 64 bits.
inline constexpr std::size_t kMaxDimension = 0x7fffffff;

/// As `with_type`, for the types that a matrix holds. Integers are unsigned, so that they wrap.
template <class Visitor>
decltype(auto) with_matrix_type(Type type, Visitor&& visitor) {
  if (type == Type::f64) return visitor.template operator()<double>();
  if (type == Type::f32) return visitor.template operator()<float>();
  return visitor.template operator()<std::uint32_t>();
}

/// All of a matrix but its columns and values. It lasts as long as the matrix.
struct Outline {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t entries = 0;
  std::size_t longest_row = 0;
  std::size_t empty_rows = 0;
  /// `rows + 1` of them, in the device's memory.
  const std::uint64_t* offsets = nullptr;
};

/// Compressed rows in a device's memory. Within a row, columns ascend strictly.
struct Csr : Outline {
  [[nodiscard]] const Outline& outline() const { return *this; }

  const Device& device;
  const std::uint32_t* column_indices;
  ConstSpan values;
};

}  // namespace upsweep::detail
