// The banner and the size line of a Matrix Market file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "spmv/market/lines.hpp"

namespace upsweep::detail::market {

enum class Format : std::uint8_t { coordinate, array };
enum class Field : std::uint8_t { real, integer, pattern };
enum class Symmetry : std::uint8_t { general, symmetric, skew };

struct Header {
  Format format{};
  Field field{};
  Symmetry symmetry{};
  std::size_t rows = 0;
  std::size_t columns = 0;
  /// The entry lines that follow.
  std::size_t listed = 0;

  /// Once the other triangle is filled in.
  [[nodiscard]] std::size_t max_entries() const {
    return symmetry == Symmetry::general ? listed : 2 * listed;
  }
};

/// Refuses a header that promises more than the file or the memory holds.
Header read_header(Lines& lines, Type type);

/// Takes the line's next word as a whole number from `lowest` to `highest`.
std::size_t read_integer(Lines& lines, std::string_view name, std::size_t lowest,
                         std::size_t highest);

}  // namespace upsweep::detail::market
