#include <algorithm>
#include <bit>
#include <optional>
#include <vector>

#include "runtime/message.hpp"
#include "spmv/cuda/diagonals/format.cuh"
#include "spmv/cuda/distinct.cuh"
#include "spmv/cuda/layouts.hpp"

namespace upsweep::detail {
namespace diagonals {
namespace {

/// Beyond that, the holes would take more bytes than columns do.
std::size_t most_diagonals(const Outline& matrix) {
  return std::min<std::size_t>(kMaxDiagonals, matrix.entries * 5 / (matrix.rows * 4));
}

std::size_t period_of(const Outline& matrix) { return std::max(matrix.rows, matrix.columns); }

/// Nothing if there are too many.
std::optional<std::vector<std::uint64_t>> find_shifts(Queue& queue, const Csr& matrix) {
  const std::size_t most = most_diagonals(matrix);
  if (most == 0 || matrix.longest_row > most) return std::nullopt;
  const std::uint64_t* offsets = matrix.offsets;
  const std::uint32_t* columns = matrix.column_indices;
  const std::size_t period = period_of(matrix);
  // Adjacent threads read adjacent entries, and each has the same place in all of its rows.
  const unsigned place_bits = std::bit_width(matrix.longest_row - 1);
  const auto shift_at = [=] __device__(std::size_t i) {
    const std::size_t row = i >> place_bits;
    const std::uint64_t entry = offsets[row] + (i - (row << place_bits));
    if (entry >= offsets[row + 1]) return MaybeKey();
    return MaybeKey(columns[entry] - row + (columns[entry] < row ? period : 0));
  };
  return distinct_keys(queue, matrix.rows << place_bits, static_cast<int>(most), shift_at);
}

/// A bit for each diagonal that has an entry in the row.
__device__ std::uint32_t diagonals_of(const Format& format, unsigned row,
                                      const std::uint64_t* offsets, const std::uint32_t* columns) {
  if (row >= format.rows) return 0;
  const std::uint64_t begin = offsets[row];
  const std::uint64_t end = offsets[row + 1];
  if (end - begin == format.count) return ~0U >> (kMaxDiagonals - format.count);
  std::uint32_t found = 0;
  unsigned diagonal = 0;
  for (std::uint64_t i = begin; i < end; ++i) {
    while (format.column(row, diagonal) != columns[i]) {
      if (++diagonal == format.count) diagonal = 0;
    }
    found |= 1U << diagonal;
  }
  return found;
}

__global__ void mark_entries(const __grid_constant__ Format format, const std::uint64_t* offsets,
                             const std::uint32_t* columns) {
  stride_over(std::size_t{format.slices} * kWarpSize, [&](std::size_t index) {
    const unsigned slice = index / kWarpSize;
    std::uint32_t found[kLaneRows];
    for (unsigned j = 0; j < kLaneRows; ++j)
      found[j] = diagonals_of(format, Format::row(slice, lane_id(), j), offsets, columns);
    for (unsigned batch = 0; batch < format.batches; ++batch) {
      unsigned mask = 0;
      for (unsigned i = 0; i < kBatch; ++i) {
        for (unsigned j = 0; j < kLaneRows; ++j) {
          if ((found[j] >> ((batch * kBatch) + i) & 1) != 0) mask |= Format::bit(i, j);
        }
      }
      format.mask(slice, batch, lane_id()) = mask;
    }
  });
}

/// An entry, and where it is in the layout.
struct Place {
  std::uint64_t entry;
  unsigned diagonal;
  unsigned column;
  std::size_t chunk;
  unsigned lane;
  unsigned lane_row;

  [[nodiscard]] __device__ std::size_t slot(const ValueSlots& slots) const {
    return slots.slot(chunk, lane, lane_row);
  }
};

template <class Body>
__global__ void visit_entries(const __grid_constant__ Format format, const std::uint64_t* offsets,
                              Body body) {
  // Adjacent threads take adjacent slots.
  stride_over(std::size_t{format.slices} * kSliceRows, [&](std::size_t index) {
    const unsigned slice = index / kSliceRows;
    const unsigned owner = index / kLaneRows % kWarpSize;
    const unsigned j = index % kLaneRows;
    const unsigned row = Format::row(slice, owner, j);
    std::uint64_t entry = offsets[min(row, format.rows)];
    // The lowest columns are on the diagonals that have wrapped around.
    unsigned diagonal = first_failing(
        0U, format.count, [&](unsigned i) { return row + format.shifts[i] < format.period; });
    for (unsigned left = format.count; left > 0; --left, ++diagonal) {
      if (diagonal == format.count) diagonal = 0;
      if ((format.mask(slice, diagonal / kBatch, owner) & Format::bit(diagonal, j)) == 0) continue;
      body(Place{entry++, diagonal, format.column(row, diagonal), format.chunk(slice, diagonal),
                 owner, j});
    }
  });
}

/// Its members are public because they define device lambdas.
class Backend final : public SpmvBackend {
 public:
  Backend(CudaQueue& queue, const Csr& matrix, const std::vector<std::uint64_t>& shifts)
      : outline_(matrix.outline()), type_(matrix.values.type) {
    format_.rows = matrix.rows;
    format_.last_column = matrix.columns - 1;
    format_.period = period_of(matrix);
    format_.slices = ceil_div(matrix.rows, kSliceRows);
    format_.count = shifts.size();
    format_.batches = ceil_div(shifts.size(), kBatch);
    for (std::size_t i = 0; i < kMaxDiagonals; ++i) {
      format_.shifts[i] = static_cast<std::uint32_t>(shifts[std::min(i, shifts.size() - 1)]);
    }
    const std::size_t lanes = std::size_t{format_.slices} * kWarpSize;
    masks_ = Array(queue, type_of<Mask>, lanes * format_.batches);
    format_.masks = masks_.span().as<Mask>();
    launch(queue, mark_entries, loop_shape(queue, lanes), format_, matrix.offsets,
           matrix.column_indices);
    store_anew(queue, matrix.values.data);
  }

  void multiply(Queue& queue, const AnyOperands& operands) const override {
    diagonals::multiply(as_cuda(queue), type_, format_, values_, operands);
  }

  void get_columns(Queue& queue, std::uint32_t* columns) const override {
    for_each_entry(queue, [=] __device__(const Place& at) { columns[at.entry] = at.column; });
  }

  void get_values(Queue& queue, void* values) const override {
    const ValueSlots slots = values_.slots();
    for_each_entry(queue, [=] __device__(const Place& at) {
      slots.get(at.slot(slots), at.diagonal, values, at.entry);
    });
  }

  void set_values(Queue& queue, const void* values) override {
    if (values_.coding() == ValueCoding::plain) {
      store(queue, values);
    } else {
      store_anew(queue, values);
    }
  }

  [[nodiscard]] std::string describe() const override {
    const bool constant = values_.coding() == ValueCoding::constant;
    return message(format_.count, format_.count == 1 ? " diagonal, " : " diagonals, ",
                   constant ? "one value for each" : values_.describe());
  }

  [[nodiscard]] std::size_t bytes() const override {
    return masks_.span().bytes() + values_.bytes();
  }

  template <class Body>
  void for_each_entry(Queue& queue, Body body) const {
    launch(as_cuda(queue), visit_entries<Body>, loop_shape(queue, outline_.rows), format_,
           outline_.offsets, body);
  }

  void store(Queue& queue, const void* values) {
    const ValueSlots slots = values_.slots();
    for_each_entry(
        queue, [=] __device__(const Place& at) { slots.put(at.slot(slots), values, at.entry); });
  }

  /// The value of each diagonal, if none has two.
  std::optional<std::vector<std::uint64_t>> constants(Queue& queue, const void* values) const {
    // A value for each diagonal, and then whether any differs from its diagonal's.
    Array array(queue, Type::u64, format_.count + 1);
    queue.fill(array.span().data, 0xff, array.span().bytes());
    auto* found = array.span().as<unsigned long long>();
    auto* differs = found + format_.count;
    const unsigned bytes = size_of(type_);
    for_each_entry(queue, [=] __device__(const Place& at) {
      const std::uint64_t word = ValueSlots::read(values, at.entry, bytes);
      if (found[at.diagonal] == word || *differs == 0) return;
      const std::uint64_t held = atomicCAS(found + at.diagonal, KeySet::kFree, word);
      if (held != KeySet::kFree && held != word) atomicExch(differs, 0);
    });
    std::vector<std::uint64_t> words = fetch<std::uint64_t>(queue, array);
    if (words.back() == 0) return std::nullopt;
    words.pop_back();
    return words;
  }

  void store_anew(Queue& queue, const void* values) {
    ValueChoice choice = ValueChoice::of(queue, {values, outline_.entries, type_});
    if (choice.coding == ValueCoding::constant) {
      choice.words.resize(format_.count, choice.words.front());
    } else if (choice.coding == ValueCoding::coded && choice.words.size() <= format_.count) {
      if (auto words = constants(queue, values)) choice = {ValueCoding::constant, *words};
    }
    values_ =
        ValueStore(queue, type_, choice, kLaneRows, std::size_t{format_.slices} * format_.count, 0);
    if (choice.coding != ValueCoding::constant) store(queue, values);
  }

 private:
  Outline outline_;
  Type type_;
  Format format_{};
  Array masks_;
  ValueStore values_;
};

}  // namespace
}  // namespace diagonals

std::unique_ptr<SpmvBackend> plan_diagonals(CudaQueue& queue, const Csr& matrix) {
  const auto shifts = diagonals::find_shifts(queue, matrix);
  return shifts ? std::make_unique<diagonals::Backend>(queue, matrix, *shifts) : nullptr;
}

}  // namespace upsweep::detail
