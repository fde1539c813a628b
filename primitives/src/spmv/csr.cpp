#include "spmv/csr.hpp"

#include <algorithm>
#include <atomic>
#include <functional>
#include <numeric>
#include <utility>

#include "runtime/checks.hpp"
#include "runtime/threads.hpp"
#include "upsweep/device.hpp"

namespace upsweep::detail {
namespace {

constexpr std::size_t kElementsPerTask = 1 << 16;
constexpr std::size_t kRowsPerTask = 1 << 10;
/// Marks the place of an entry that was added to an earlier one.
constexpr std::uint32_t kMerged = 0xffffffff;

/// The first index below `length` at which `test` holds, or else `length`.
template <class Test>
std::size_t find_first(std::size_t length, const Test& test) {
  std::vector<std::size_t> found(ceil_div(length, kElementsPerTask) + 1, length);
  parallel_ranges(length, kElementsPerTask, [&](std::size_t begin, std::size_t end) {
    std::size_t i = begin;
    while (i < end && !test(i)) ++i;
    if (i < end) found[begin / kElementsPerTask] = i;
  });
  return std::ranges::min(found);
}

/// Runs `check` on a private copy of `source`, and returns that copy as `Index`es.
template <class Index, class Check>
Array copy_indices(const Device& host, const HostArray& source, const Check& check) {
  Array copy = host.copy_of(source);
  with_type(source.type(), [&]<class T>() {
    if constexpr (std::is_integral_v<T> && sizeof(T) >= 4) {
      const T* given = copy.span().as<T>();
      check(given);
      if constexpr (sizeof(T) != sizeof(Index)) {
        Array converted = host.allocate(type_of<Index>, copy.length());
        parallel_ranges(copy.length(), kElementsPerTask, [&](std::size_t begin, std::size_t end) {
          std::copy(given + begin, given + end, converted.span().as<Index>() + begin);
        });
        copy = std::move(converted);
      }
    }
  });
  return copy;
}

template <class T>
void check_offsets(const T* offsets, std::size_t rows, std::size_t entries) {
  require(offsets[0] == 0, "row offsets: start at ", offsets[0], ", not at 0");
  const std::size_t row = find_first(rows, [&](std::size_t r) {
    return offsets[r + 1] < offsets[r] || std::cmp_greater(offsets[r + 1], entries);
  });
  if (row < rows) {
    const T end = offsets[row + 1];
    require(end >= offsets[row], "row offsets: row ", row, " ends at ", end,
            ", before its start at ", offsets[row]);
    throw InvalidArgument(
        message("row offsets: row ", row, " ends at ", end, ", past the ", entries, " entries"));
  }
  require(std::cmp_equal(offsets[rows], entries), "row offsets: end at ", offsets[rows],
          ", but there are ", entries, " entries");
}

template <class T>
void check_columns(const T* columns, const Csr& matrix) {
  const std::size_t entry = find_first(matrix.entries(), [&](std::size_t i) {
    return static_cast<std::uint64_t>(columns[i]) >= matrix.columns;
  });
  if (entry == matrix.entries()) return;
  const std::uint64_t* ends = matrix.offsets() + 1;
  const auto row = std::upper_bound(ends, ends + matrix.rows, entry) - ends;
  throw InvalidArgument(message("column indices: entry ", entry, ", in row ", row, ", is ",
                                columns[entry], ", but the matrix has ", matrix.columns,
                                " columns, numbered from 0"));
}

/// Sorts one row, and adds its duplicates in the order given. Returns whether it had any.
template <class T>
bool sort_row(std::uint32_t* columns, T* values, std::size_t length,
              std::vector<std::pair<std::uint32_t, T>>& buffer) {
  buffer.resize(length);
  for (std::size_t i = 0; i < length; ++i) buffer[i] = {columns[i], values[i]};
  std::ranges::stable_sort(buffer, {}, &std::pair<std::uint32_t, T>::first);
  std::size_t kept = 0;
  for (const auto& [column, value] : buffer) {
    if (kept > 0 && columns[kept - 1] == column) {
      values[kept - 1] += value;
    } else {
      columns[kept] = column;
      values[kept++] = value;
    }
  }
  std::fill(columns + kept, columns + length, kMerged);
  return kept < length;
}

template <class T>
void make_canonical(Csr& matrix) {
  auto* offsets = matrix.offset_array.span().as<std::uint64_t>();
  auto* columns = matrix.column_array.span().as<std::uint32_t>();
  T* values = matrix.value_array.span().as<T>();

  std::atomic<bool> any_merged = false;
  parallel_ranges(matrix.rows, kRowsPerTask, [&](std::size_t begin, std::size_t end) {
    std::vector<std::pair<std::uint32_t, T>> buffer;
    for (std::size_t row = begin; row < end; ++row) {
      std::uint32_t* first = columns + offsets[row];
      std::uint32_t* last = columns + offsets[row + 1];
      if (std::adjacent_find(first, last, std::greater_equal()) == last) continue;
      if (sort_row(first, values + offsets[row], matrix.length(row), buffer)) any_merged = true;
    }
  });
  if (!any_merged) return;

  std::size_t kept = 0;
  for (std::size_t row = 0, entry = 0; row < matrix.rows; ++row) {
    for (; entry < offsets[row + 1]; ++entry) {
      if (columns[entry] == kMerged) continue;
      columns[kept] = columns[entry];
      values[kept++] = values[entry];
    }
    offsets[row + 1] = kept;
  }
}

}  // namespace

Csr copy_csr(std::size_t rows, std::size_t columns, const HostArray& row_offsets,
             const HostArray& column_indices, const HostArray& values) {
  const Device host = Device::cpu();
  Csr matrix;
  matrix.rows = rows;
  matrix.columns = columns;
  matrix.offset_array = copy_indices<std::uint64_t>(
      host, row_offsets, [&](const auto* given) { check_offsets(given, rows, values.length()); });
  matrix.column_array = copy_indices<std::uint32_t>(
      host, column_indices, [&](const auto* given) { check_columns(given, matrix); });
  matrix.value_array = host.copy_of(values);
  with_matrix_type(values.type(), [&]<class T>() { make_canonical<T>(matrix); });
  return matrix;
}

template <class T>
Csr assemble_csr(std::size_t rows, std::size_t columns, Type type,
                 const std::vector<Coordinate<T>>& entries) {
  const Device host = Device::cpu();
  Csr matrix{.rows = rows,
             .columns = columns,
             .offset_array = host.zeros(Type::u64, rows + 1),
             .column_array = host.allocate(Type::u32, entries.size()),
             .value_array = host.allocate(type, entries.size())};
  auto* column_indices = matrix.column_array.span().as<std::uint32_t>();
  T* values = matrix.value_array.span().as<T>();

  // A stable counting sort: each row's cursor moves from its start to its end.
  std::uint64_t* cursors = matrix.offset_array.span().as<std::uint64_t>() + 1;
  for (const Coordinate<T>& entry : entries) ++cursors[entry.row];
  std::exclusive_scan(cursors, cursors + rows, cursors, std::uint64_t{0});
  for (const Coordinate<T>& entry : entries) {
    const std::uint64_t at = cursors[entry.row]++;
    column_indices[at] = entry.column;
    values[at] = entry.value;
  }
  make_canonical<T>(matrix);
  return matrix;
}

template Csr assemble_csr(std::size_t, std::size_t, Type, const std::vector<Coordinate<float>>&);
template Csr assemble_csr(std::size_t, std::size_t, Type, const std::vector<Coordinate<double>>&);
template Csr assemble_csr(std::size_t, std::size_t, Type,
                          const std::vector<Coordinate<std::uint32_t>>&);

}  // namespace upsweep::detail
