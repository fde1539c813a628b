// Reads Matrix Market files.
#pragma once

#include <cstddef>
#include <filesystem>

#include "upsweep/array.hpp"

namespace upsweep::detail::market {

/// Zero-based entries within the shape, in host memory and in the file's order.
struct Coordinates {
  std::size_t rows = 0;
  std::size_t columns = 0;
  /// The arrays may be longer.
  std::size_t length = 0;
  Array row_indices;
  Array column_indices;
  Array values;
};

/// `type` is one that a matrix may hold. Throws FileError, or OutOfMemory.
Coordinates read(const std::filesystem::path& path, Type type);

}  // namespace upsweep::detail::market
