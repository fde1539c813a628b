// The checked, canonical form that every source of a matrix becomes before it is planned.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "runtime/dispatch.hpp"
#include "upsweep/array.hpp"
#include "upsweep/host_array.hpp"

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

/// Compressed rows in host memory. Within a row, columns ascend strictly.
struct Csr {
  std::size_t rows = 0;
  std::size_t columns = 0;
  Array offset_array;
  Array column_array;
  Array value_array;

  [[nodiscard]] Type type() const { return value_array.type(); }
  [[nodiscard]] std::size_t entries() const { return offsets()[rows]; }
  [[nodiscard]] std::size_t length(std::size_t row) const {
    return offsets()[row + 1] - offsets()[row];
  }
  [[nodiscard]] const std::uint64_t* offsets() const {
    return offset_array.span().as<std::uint64_t>();
  }
  [[nodiscard]] const std::uint32_t* column_indices() const {
    return column_array.span().as<std::uint32_t>();
  }
};

/// Copies the caller's arrays, whose types and lengths are already checked, and checks the copy.
Csr copy_csr(std::size_t rows, std::size_t columns, const HostArray& row_offsets,
             const HostArray& column_indices, const HostArray& values);

template <class T>
struct Coordinate {
  std::uint32_t row;
  std::uint32_t column;
  T value;
};

/// From entries in any order, all within the shape. `T` is what `with_matrix_type` gives `type`.
template <class T>
Csr assemble_csr(std::size_t rows, std::size_t columns, Type type,
                 const std::vector<Coordinate<T>>& entries);

}  // namespace upsweep::detail
