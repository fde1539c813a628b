#include "spmv/market/reader.hpp"

#include <fast_float/fast_float.h>

#include <cmath>
#include <optional>
#include <utility>

#include "spmv/csr.hpp"
#include "spmv/market/header.hpp"

namespace upsweep::detail::market {
namespace {

/// Collects the entries that follow a header, with their mirror images.
template <class T>
class EntryReader {
 public:
  EntryReader(Lines& lines, const Header& header, Type type)
      : lines_(lines), header_(header), type_(type) {}

  Coordinates read() {
    const Device host = Device::cpu();
    entries_ = {.rows = header_.rows,
                .columns = header_.columns,
                .row_indices = host.allocate(Type::u32, header_.max_entries()),
                .column_indices = host.allocate(Type::u32, header_.max_entries()),
                .values = host.allocate(type_, header_.max_entries())};
    if (header_.format == Format::coordinate) {
      read_coordinates();
    } else {
      read_array();
    }
    if (lines_.next_data()) lines_.fail("more than the ", header_.listed, " entries declared");
    return std::move(entries_);
  }

 private:
  void read_coordinates() {
    while (lines_read_ < header_.listed) {
      next_line();
      const std::size_t row = read_integer(lines_, "row index", 1, header_.rows) - 1;
      const std::size_t column = read_integer(lines_, "column index", 1, header_.columns) - 1;
      if (header_.field == Field::pattern) {
        lines_.expect_end("the column index; a pattern has no values");
        add(row, column, 1);
      } else {
        add(row, column, read_value());
      }
    }
  }

  /// Column by column; with symmetry, only the lower triangle.
  void read_array() {
    for (std::size_t column = 0; lines_read_ < header_.listed; ++column) {
      std::size_t row = header_.symmetry == Symmetry::general ? 0 : column;
      if (header_.symmetry == Symmetry::skew) ++row;
      for (; row < header_.rows; ++row) {
        next_line();
        if (const T value = read_value(); value != 0) add(row, column, value);
      }
    }
  }

  void next_line() {
    if (!lines_.next_data()) {
      lines_.fail("truncated: ", header_.listed, " entries are declared, but the file ends after ",
                  lines_read_);
    }
    ++lines_read_;
  }

  T read_value() {
    using fast_float::chars_format;
    const std::string_view text = lines_.rest();
    if (text.empty()) lines_.fail("the value is missing");
    std::conditional_t<std::is_integral_v<T>, double, T> number = 0;
    const auto [stop, error] = fast_float::from_chars(
        text.begin(), text.end(), number, chars_format::fortran | chars_format::allow_leading_plus);
    const std::string_view word = lines_.word_ending_at(stop);
    if (word.empty()) {
      lines_.fail("value ", quote(lines_.word()), " is not a number such as -1.5, 2e-3 or 2D-3");
    }
    if ((std::is_integral_v<T> || header_.field == Field::integer) &&
        number != std::trunc(number)) {
      lines_.fail("value ", quote(word), " is not a whole number");
    }
    // What is too small becomes zero, as in any other rounding.
    bool fits = error == std::errc() || number == 0;
    if constexpr (std::is_integral_v<T>) {
      const double lowest = is_unsigned(type_) ? 0 : -0x1p31;
      fits = fits && number >= lowest && number < lowest + 0x1p32;
    }
    if (!fits) lines_.fail("value ", quote(word), " does not fit in ", type_);
    lines_.expect_end("the value");
    if constexpr (std::is_integral_v<T>) return static_cast<T>(static_cast<std::int64_t>(number));
    return static_cast<T>(number);
  }

  void append(std::size_t row, std::size_t column, T value) {
    const std::size_t at = entries_.length++;
    entries_.row_indices.span().as<std::uint32_t>()[at] = static_cast<std::uint32_t>(row);
    entries_.column_indices.span().as<std::uint32_t>()[at] = static_cast<std::uint32_t>(column);
    entries_.values.span().as<T>()[at] = value;
  }

  void add(std::size_t row, std::size_t column, T value) {
    append(row, column, value);
    if (header_.symmetry == Symmetry::general) return;
    const bool skew = header_.symmetry == Symmetry::skew;
    if (row == column) {
      if (skew && value != 0) lines_.fail("a skew-symmetric matrix has only zeros on its diagonal");
      return;
    }
    // Mirroring a file that lists both triangles would silently double its values.
    if (!lists_lower_) lists_lower_ = row > column;
    if (*lists_lower_ != (row > column)) {
      lines_.fail("entries lie on both sides of the diagonal; list one triangle, or say 'general'");
    }
    // NOLINTNEXTLINE(readability-suspicious-call-argument): the mirror image
    append(column, row, skew ? -value : value);
  }

  Lines& lines_;
  const Header& header_;
  Type type_;
  std::size_t lines_read_ = 0;
  std::optional<bool> lists_lower_;
  Coordinates entries_;
};

}  // namespace

Coordinates read(const std::filesystem::path& path, Type type) {
  Lines lines(path);
  const Header header = read_header(lines, type);
  try {
    return with_matrix_type(type,
                            [&]<class T>() { return EntryReader<T>(lines, header, type).read(); });
  } catch (const FileError&) {
    lines.verify_rest();  // damaged gzip shows first as nonsense, and is the cause to name
    throw;
  }
}

}  // namespace upsweep::detail::market
