// Assembly, written once for both back ends. `Loops` has two functions:
//   for_each(queue, length, body)   calls body(i) for each i below length, in any order
//   sum(queue, length, body)        does so too, waits, and adds up what body returns
#pragma once

#include "spmv/assembly/assembler.hpp"
#include "spmv/assembly/findings.hpp"
#include "upsweep/scan.hpp"
#include "upsweep/sort.hpp"

namespace upsweep::detail::assembly {

/// An entry's row and column as one number, which sorts as CSR does.
UPSWEEP_HOST_DEVICE inline std::uint64_t key_of(std::uint64_t row, std::uint64_t column) {
  return (row << 32) | column;
}

/// The narrower type that can count to `count`.
inline Type counter_type(std::size_t count) { return count >> 32 == 0 ? Type::u32 : Type::u64; }

/// Has the offsets' memory, but not yet their values.
inline Assembly start(const Device& device, std::size_t rows, std::size_t columns,
                      std::size_t given) {
  Assembly made;
  made.offsets = device.allocate(Type::u64, rows + 1);
  made.outline = {.rows = rows,
                  .columns = columns,
                  .entries = given,
                  .offsets = made.offsets.span().as<std::uint64_t>()};
  made.sources.given = given;
  return made;
}

inline std::uint32_t* allocate_columns(const Device& device, Assembly& made) {
  made.own_columns = device.allocate(Type::u32, made.outline.entries);
  auto* columns = made.own_columns.span().as<std::uint32_t>();
  made.column_indices = columns;
  return columns;
}

inline void note_rows(Outline& outline, const Findings& found) {
  outline.longest_row = found.longest_row;
  outline.empty_rows = found.empty_rows;
}

template <class Loops>
std::uint64_t count_descents(Queue& queue, ConstSpan key_span) {
  const auto* keys = key_span.as<std::uint64_t>();
  const auto descends = [=] UPSWEEP_HOST_DEVICE(std::size_t i) {
    return Findings{.descents = i > 0 && keys[i] <= keys[i - 1] ? 1U : 0U};
  };
  return Loops::sum(queue, key_span.length, descends).descents;
}

/// Given sorted keys, returns where each run of equal ones starts, and then where the last ends.
template <class Loops>
Array find_runs(const Device& device, ConstSpan key_span, std::size_t runs) {
  const std::size_t length = key_span.length;
  const auto* keys = key_span.as<std::uint64_t>();
  Array rank_array = device.allocate(counter_type(length), length);
  Array start_array = device.allocate(counter_type(length), runs + 1);
  const Indices ranks(rank_array.span());
  const Indices starts(start_array.span());
  Loops::for_each(device.queue(), length, [=] UPSWEEP_HOST_DEVICE(std::size_t i) {
    ranks.set(i, i > 0 && keys[i] != keys[i - 1] ? 1 : 0);
  });
  ScanPlan(device, {.type = rank_array.type()}, length).run(rank_array, rank_array);
  Loops::for_each(device.queue(), length, [=] UPSWEEP_HOST_DEVICE(std::size_t i) {
    if (i == 0) starts.set(runs, length);
    if (i == 0 || keys[i] != keys[i - 1]) starts.set(ranks[i], i);
  });
  return start_array;
}

/// Sorts the keys unless they are canonical, and notes in `made` how their values add up.
template <class Loops>
void order_keys(const Device& device, Span keys, Assembly& made) {
  Queue& queue = device.queue();
  if (count_descents<Loops>(queue, keys) == 0) return;
  Array& order = made.sources.order = device.allocate(counter_type(keys.length), keys.length);
  const Indices places(order.span());
  Loops::for_each(queue, keys.length, [=] UPSWEEP_HOST_DEVICE(std::size_t i) { places.set(i, i); });
  SortPlan(device, {.key_type = Type::u64, .value_bytes = size_of(order.type())}, keys.length)
      .run(keys, order, keys, order);
  made.outline.entries = keys.length - count_descents<Loops>(queue, keys);
  if (made.outline.entries < keys.length) {
    made.sources.starts = find_runs<Loops>(device, keys, made.outline.entries);
  }
}

/// Fills in `made` from a key for each given value.
template <class Loops>
void finish_from_keys(const Device& device, Span key_span, Assembly& made) {
  order_keys<Loops>(device, key_span, made);
  Queue& queue = device.queue();
  const std::size_t entries = made.outline.entries;
  const auto* keys = key_span.as<std::uint64_t>();
  const Indices starts(made.sources.starts.span());
  auto* offsets = made.offsets.span().as<std::uint64_t>();
  std::uint32_t* columns = allocate_columns(device, made);

  Loops::for_each(queue, entries, [=] UPSWEEP_HOST_DEVICE(std::size_t entry) {
    columns[entry] = static_cast<std::uint32_t>(keys[starts.exist() ? starts[entry] : entry]);
  });
  Loops::for_each(queue, made.outline.rows + 1, [=] UPSWEEP_HOST_DEVICE(std::size_t row) {
    offsets[row] = first_failing(std::size_t{0}, entries, [&](std::size_t entry) {
      return keys[starts.exist() ? starts[entry] : entry] < key_of(row, 0);
    });
  });
  const auto measure = [=] UPSWEEP_HOST_DEVICE(std::size_t row) {
    return Findings::row(offsets[row + 1] - offsets[row]);
  };
  note_rows(made.outline, Loops::sum(queue, made.outline.rows, measure));
}

/// Checks and copies the offsets. Returns the descents from one row to the next, which are no flaw.
template <class Loops>
std::uint64_t take_offsets(const Device& device, ConstSpan row_offsets, ConstSpan column_indices,
                           Assembly& made) {
  const std::size_t rows = made.outline.rows;
  const std::size_t entries = made.outline.entries;
  const Indices given(row_offsets);
  const Indices columns(column_indices);
  auto* offsets = made.offsets.span().as<std::uint64_t>();
  const auto take = [=] UPSWEEP_HOST_DEVICE(std::size_t i) {
    const std::uint64_t end = offsets[i] = given[i];
    if (end > entries || (i == rows && end != entries)) return Findings::bad(i);
    if (i == 0) return end == 0 ? Findings{} : Findings::bad(i);
    const std::uint64_t begin = given[i - 1];
    if (end < begin) return Findings::bad(i);
    Findings row = Findings::row(end - begin);
    row.descents = begin > 0 && begin < end && columns[begin] <= columns[begin - 1] ? 1 : 0;
    return row;
  };
  const Findings found = Loops::sum(device.queue(), rows + 1, take);
  if (found.first_bad != Findings::kNone) {
    refuse_offset(device, row_offsets, found.first_bad, entries);
  }
  note_rows(made.outline, found);
  return found.descents;
}

template <class Loops>
void convert(Queue& queue, ConstSpan input, Span output) {
  const Indices from(input);
  const Indices to(output);
  Loops::for_each(queue, input.length,
                  [=] UPSWEEP_HOST_DEVICE(std::size_t i) { to.set(i, from[i]); });
}

template <class Loops>
Assembly from_csr(const Device& device, std::size_t rows, std::size_t columns,
                  ConstSpan row_offsets, ConstSpan column_indices) {
  Queue& queue = device.queue();
  const std::size_t length = column_indices.length;
  Assembly made = start(device, rows, columns, length);
  const std::uint64_t between_rows = take_offsets<Loops>(device, row_offsets, column_indices, made);

  const Indices given(column_indices);
  const auto inspect = [=] UPSWEEP_HOST_DEVICE(std::size_t i) {
    const std::uint64_t column = given[i];
    const std::uint64_t previous = given[i == 0 ? 0 : i - 1];
    return Findings{.first_bad = column < columns ? Findings::kNone : i,
                    .descents = i > 0 && column <= previous ? 1U : 0U};
  };
  const Findings found = Loops::sum(queue, length, inspect);
  if (found.first_bad != Findings::kNone) {
    refuse_column(device, row_offsets, column_indices, found.first_bad, columns);
  }

  if (found.descents > between_rows) {
    Array key_array = device.allocate(Type::u64, length);
    auto* keys = key_array.span().as<std::uint64_t>();
    const std::uint64_t* offsets = made.outline.offsets;
    Loops::for_each(queue, length, [=] UPSWEEP_HOST_DEVICE(std::size_t i) {
      keys[i] = key_of(row_of(offsets, rows, i), given[i]);
    });
    finish_from_keys<Loops>(device, key_array, made);
  } else if (size_of(column_indices.type) == 4) {
    made.column_indices = column_indices.as<std::uint32_t>();
  } else {
    allocate_columns(device, made);
    convert<Loops>(queue, column_indices, made.own_columns);
  }
  return made;
}

template <class Loops>
Assembly from_coordinates(const Device& device, std::size_t rows, std::size_t columns,
                          ConstSpan row_indices, ConstSpan column_indices) {
  Assembly made = start(device, rows, columns, row_indices.length);
  Array key_array = device.allocate(Type::u64, row_indices.length);
  auto* keys = key_array.span().as<std::uint64_t>();
  const Indices given_rows(row_indices);
  const Indices given_columns(column_indices);
  const auto join = [=] UPSWEEP_HOST_DEVICE(std::size_t i) {
    const std::uint64_t row = given_rows[i];
    const std::uint64_t column = given_columns[i];
    keys[i] = key_of(row, column);
    return row < rows && column < columns ? Findings{} : Findings::bad(i);
  };
  const Findings found = Loops::sum(device.queue(), row_indices.length, join);
  if (found.first_bad != Findings::kNone) {
    refuse_coordinate(device, row_indices, column_indices, found.first_bad, rows, columns);
  }
  finish_from_keys<Loops>(device, key_array, made);
  return made;
}

template <class Loops, class T>
void gather(Queue& queue, const Sources& sources, const T* given, Span output) {
  const Indices order(sources.order.span());
  const Indices starts(sources.starts.span());
  T* values = output.as<T>();
  Loops::for_each(queue, output.length, [=] UPSWEEP_HOST_DEVICE(std::size_t entry) {
    const std::uint64_t begin = starts.exist() ? starts[entry] : entry;
    const std::uint64_t end = starts.exist() ? starts[entry + 1] : entry + 1;
    T sum = given[order[begin]];
    for (std::uint64_t i = begin + 1; i < end; ++i) sum += given[order[i]];
    values[entry] = sum;
  });
}

template <class Loops>
void row_indices(Queue& queue, const Outline& outline, std::uint32_t* output) {
  Loops::for_each(queue, outline.entries, [=] UPSWEEP_HOST_DEVICE(std::size_t entry) {
    output[entry] = static_cast<std::uint32_t>(row_of(outline.offsets, outline.rows, entry));
  });
}

template <class Loops, class T>
void diagonal(Queue& queue, const std::uint64_t* offsets, const std::uint32_t* columns,
              const T* values, Span output) {
  T* elements = output.as<T>();
  Loops::for_each(queue, output.length, [=] UPSWEEP_HOST_DEVICE(std::size_t row) {
    const std::uint64_t end = offsets[row + 1];
    const std::uint64_t entry =
        first_failing(offsets[row], end, [&](std::uint64_t i) { return columns[i] < row; });
    elements[row] = entry < end && columns[entry] == row ? values[entry] : T{};
  });
}

template <class Loops>
class Steps final : public Assembler {
 public:
  [[nodiscard]] Assembly from_csr(const Device& device, std::size_t rows, std::size_t columns,
                                  ConstSpan row_offsets, ConstSpan column_indices) const override {
    return assembly::from_csr<Loops>(device, rows, columns, row_offsets, column_indices);
  }

  [[nodiscard]] Assembly from_coordinates(const Device& device, std::size_t rows,
                                          std::size_t columns, ConstSpan row_indices,
                                          ConstSpan column_indices) const override {
    return assembly::from_coordinates<Loops>(device, rows, columns, row_indices, column_indices);
  }

  void gather(Queue& queue, const Sources& sources, ConstSpan given, Span values) const override {
    with_matrix_type(given.type, [&]<class T>() {
      assembly::gather<Loops>(queue, sources, given.as<T>(), values);
    });
  }

  void row_indices(Queue& queue, const Outline& outline, std::uint32_t* output) const override {
    assembly::row_indices<Loops>(queue, outline, output);
  }

  void diagonal(Queue& queue, const Outline& outline, const std::uint32_t* column_indices,
                const void* values, Span output) const override {
    with_matrix_type(output.type, [&]<class T>() {
      assembly::diagonal<Loops>(queue, outline.offsets, column_indices,
                                static_cast<const T*>(values), output);
    });
  }

  void convert(Queue& queue, ConstSpan input, Span output) const override {
    assembly::convert<Loops>(queue, input, output);
  }
};

}  // namespace upsweep::detail::assembly
