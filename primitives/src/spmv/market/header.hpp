// The banner and the size line of a Matrix Market file.
#pragma once

#include <fast_float/fast_float.h>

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

/// Says why `word` is not a whole number from `lowest` to `highest`.
[[noreturn]] void refuse_integer(const Lines& lines, std::string_view name, std::string_view word,
                                 std::size_t lowest, std::size_t highest);

/// Takes the line's next word as a whole number from `lowest` to `highest`.
inline std::size_t read_integer(Lines& lines, std::string_view name, std::size_t lowest,
                                std::size_t highest) {
  const std::string_view text = lines.rest();
  std::size_t number = 0;
  const auto [stop, error] =
      fast_float::from_chars(text.begin() + (text.starts_with('+') ? 1 : 0), text.end(), number);
  if (error != std::errc() || number < lowest || number > highest ||
      lines.word_ending_at(stop).empty()) {
    refuse_integer(lines, name, lines.word(), lowest, highest);
  }
  return number;
}

}  // namespace upsweep::detail::market
