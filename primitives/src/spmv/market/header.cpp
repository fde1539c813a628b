#include "spmv/market/header.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

#include "runtime/checks.hpp"
#include "runtime/portable.hpp"
#include "spmv/csr.hpp"

namespace upsweep::detail::market {
namespace {

std::string lower_case(std::string_view word) {
  std::string lower(word);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

[[noreturn]] void fail_keyword(const Lines& lines, std::string_view name, std::string_view word,
                               std::string_view choices) {
  if (word.empty()) lines.fail("the banner has no ", name, "; expected ", choices);
  lines.fail("unknown ", name, " ", quote(word), " in the banner; expected ", choices);
}

Format read_format(Lines& lines) {
  const std::string word = lower_case(lines.word());
  if (word == "coordinate") return Format::coordinate;
  if (word == "array") return Format::array;
  fail_keyword(lines, "format", word, "coordinate or array");
}

Field read_field(Lines& lines) {
  const std::string word = lower_case(lines.word());
  if (word == "real" || word == "double") return Field::real;
  if (word == "integer" || word == "unsigned-integer") return Field::integer;
  if (word == "pattern") return Field::pattern;
  if (word == "complex") lines.fail("complex matrices are not supported");
  fail_keyword(lines, "field", word, "real, integer or pattern");
}

Symmetry read_symmetry(Lines& lines) {
  const std::string word = lower_case(lines.word());
  if (word == "general") return Symmetry::general;
  if (word == "symmetric" || word == "hermitian") return Symmetry::symmetric;
  if (word == "skew-symmetric") return Symmetry::skew;
  fail_keyword(lines, "symmetry", word, "general, symmetric or skew-symmetric");
}

Header read_banner(Lines& lines) {
  if (!lines.next()) lines.fail("the file is empty");
  const std::string_view first = lines.word();
  // Some collections write a single percent sign.
  if (const std::string tag = lower_case(first);
      tag != "%%matrixmarket" && tag != "%matrixmarket") {
    lines.fail("starts with ", quote(first),
               ", not %%MatrixMarket; a Matrix Market file is ASCII or UTF-8, plain or gzipped, "
               "and must be taken out of an archive such as .tar.gz or .zip");
  }
  if (const std::string object = lower_case(lines.word()); object != "matrix") {
    fail_keyword(lines, "object", object, "matrix");
  }
  const Header header{
      .format = read_format(lines), .field = read_field(lines), .symmetry = read_symmetry(lines)};
  if (const std::string_view extra = lines.word(); !extra.empty()) {
    lines.fail("unexpected ", quote(extra),
               " after the banner's five words, where LF or CRLF belongs");
  }
  if (header.field == Field::pattern) {
    if (header.format == Format::array) lines.fail("an array cannot be a pattern");
    if (header.symmetry == Symmetry::skew) lines.fail("a pattern cannot be skew-symmetric");
  }
  return header;
}

void read_sizes(Lines& lines, Header& header) {
  if (!lines.next_data()) lines.fail("truncated: the size line is missing");
  header.rows = read_integer(lines, "row count", 0, kMaxDimension);
  header.columns = read_integer(lines, "column count", 0, kMaxDimension);
  if (header.symmetry != Symmetry::general && header.rows != header.columns) {
    lines.fail("a matrix with symmetry must be square, not ", header.rows, " x ", header.columns);
  }
  const std::size_t cells = header.rows * header.columns;
  if (header.format == Format::coordinate) {
    header.listed = read_integer(lines, "entry count", 0, kMaxLength);
  } else if (header.symmetry == Symmetry::general) {
    header.listed = cells;
  } else {
    header.listed =
        (header.symmetry == Symmetry::skew ? cells - header.rows : cells + header.rows) / 2;
  }
  lines.expect_end("the sizes");
}

/// The machine's memory, or the container's limit if that is lower.
std::size_t memory_bytes() {
  const auto physical = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  std::size_t limit = 0;
  return std::ifstream("/sys/fs/cgroup/memory.max") >> limit ? std::min(limit, physical) : physical;
}

void check_promise(const Lines& lines, const Header& header, Type type) {
  // An entry takes at least a digit and a line end.
  if (const auto bytes = lines.max_bytes(); bytes && header.listed > *bytes / 2) {
    lines.fail("truncated: ", header.listed, " entries are declared, more than the file can hold");
  }
  // For a while, entries are held as coordinates, as keys that are being sorted, and in rows.
  const std::size_t per_entry = (8 * sizeof(std::uint32_t)) + (2 * size_of(type));
  const std::size_t needed = (std::min(header.max_entries(), kMaxLength) * per_entry) +
                             (header.rows * sizeof(std::uint64_t));
  if (const std::size_t memory = memory_bytes(); needed > memory) {
    lines.fail<OutOfMemory>(header.rows, " rows and ", header.listed, " entries need ",
                            needed / kMiB, " MiB to read, but the memory holds ", memory / kMiB);
  }
}

}  // namespace

Header read_header(Lines& lines, Type type) {
  Header header = read_banner(lines);
  read_sizes(lines, header);
  check_promise(lines, header, type);
  return header;
}

void refuse_integer(const Lines& lines, std::string_view name, std::string_view word,
                    std::size_t lowest, std::size_t highest) {
  if (word.empty()) lines.fail("the ", name, " is missing");
  const std::string_view digits = word.substr(word.front() == '-' || word.front() == '+' ? 1 : 0);
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos) {
    lines.fail(name, " ", quote(word), " is not a whole number");
  }
  lines.fail(name, " ", quote(word), " is outside ", lowest, " to ", highest);
}

}  // namespace upsweep::detail::market
