#include "spmv/assembly/findings.hpp"

#include <string>
#include <utility>

#include "runtime/checks.hpp"
#include "runtime/dispatch.hpp"

namespace upsweep::detail {
namespace {

/// An element of an array of indices, fetched for a message.
struct Fetched {
  Fetched(const Device& device, ConstSpan array, std::size_t index) {
    with_type(array.type, [&]<class T>() {
      if constexpr (std::is_integral_v<T> && sizeof(T) >= 4) {
        const T element = device.to_vector<T>(array.slice(index, index + 1)).front();
        text = message(element);
        negative = std::cmp_less(element, 0);
        value = static_cast<std::uint64_t>(element);
      }
    });
  }

  std::string text;
  bool negative = false;
  std::uint64_t value = 0;
};

[[noreturn]] void refuse_index(std::string_view kind, const std::string& place,
                               const Fetched& index, std::size_t limit) {
  throw InvalidArgument(message(kind, " indices: entry ", place, " is ", index.text,
                                ", but the matrix has ", limit, " ", kind, "s, numbered from 0"));
}

}  // namespace

void refuse_offset(const Device& device, ConstSpan offsets, std::size_t index,
                   std::size_t entries) {
  const Fetched end(device, offsets, index);
  require(index > 0 || end.value == 0, "row offsets: start at ", end.text, ", not at 0");
  if (index > 0) {
    const Fetched start(device, offsets, index - 1);
    const std::string ends = message("row offsets: row ", index - 1, " ends at ", end.text);
    require(!end.negative && end.value >= start.value, ends, ", before its start at ", start.text);
    require(end.value <= entries, ends, ", past the ", entries, " entries");
  }
  throw InvalidArgument(
      message("row offsets: end at ", end.text, ", but there are ", entries, " entries"));
}

void refuse_column(const Device& device, ConstSpan offsets, ConstSpan column_indices,
                   std::size_t entry, std::size_t columns) {
  const std::size_t row = first_failing(std::size_t{0}, offsets.length - 1, [&](std::size_t r) {
    return Fetched(device, offsets, r + 1).value <= entry;
  });
  refuse_index("column", message(entry, ", in row ", row, ","), {device, column_indices, entry},
               columns);
}

void refuse_coordinate(const Device& device, ConstSpan row_indices, ConstSpan column_indices,
                       std::size_t entry, std::size_t rows, std::size_t columns) {
  const Fetched row(device, row_indices, entry);
  if (row.value >= rows) refuse_index("row", message(entry), row, rows);
  refuse_index("column", message(entry), {device, column_indices, entry}, columns);
}

}  // namespace upsweep::detail
