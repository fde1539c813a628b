// The layout for small matrices, whose multiply takes as long as a launch and a chain of three
// reads, whatever the bytes. So it is CSR, with the shortest code that gives all threads like work:
// each row has a team of 1, 2, 4 ... 32 lanes, or a whole block, and rows are ordered by team.
#include <algorithm>
#include <cstdint>

#include "runtime/message.hpp"
#include "spmv/cuda/layouts.hpp"
#include "spmv/cuda/values.cuh"
#include "upsweep/argsort.hpp"

namespace upsweep::detail {
namespace rows {
namespace {

constexpr unsigned kThreads = 256;
/// Teams of kind 0 are blocks. Those of kind k have 2^(kKinds - 1 - k) lanes.
constexpr unsigned kKinds = 7;
constexpr unsigned kCountBits = 21;
constexpr std::size_t kLongestRow = 8192;

struct alignas(8) Row {
  std::uint64_t index : kCountBits;
  std::uint64_t begin : kCountBits;
  std::uint64_t end : kCountBits;
};

__host__ __device__ constexpr unsigned team_shift(unsigned kind) {
  static_assert(kThreads == 1 << 8);
  return kind == 0 ? 8 : kKinds - 1 - kind;
}

/// The teams of one kind, which have whole blocks.
struct Teams {
  unsigned first_block;
  unsigned first_row;
  unsigned end_row;
  unsigned shift;
};

struct Format {
  const Row* rows;
  const void* columns;
  bool narrow;
  Teams teams[kKinds] = {};
};

template <class T, class Stored>
__device__ T value_at(const ValueSource& source, unsigned entry, T constant) {
  if constexpr (std::is_same_v<Stored, Nothing>) {
    return constant;
  } else if constexpr (std::is_same_v<Stored, std::uint8_t>) {
    return __ldg(static_cast<const T*>(source.dictionary) +
                 __ldg(static_cast<const Stored*>(source.stored) + entry));
  } else {
    return __ldg(static_cast<const Stored*>(source.stored) + entry);
  }
}

template <class T, class Stored, unsigned kBatch>
__global__ void multiply_rows(const __grid_constant__ Format format, const ValueSource source,
                              const T constant, const Operands<T> operands) {
  unsigned kind = 0;
#pragma unroll
  for (unsigned k = 1; k < kKinds; ++k) kind += blockIdx.x >= format.teams[k].first_block ? 1 : 0;
  const Teams teams = format.teams[kind];
  const unsigned lanes = 1U << teams.shift;
  const unsigned member = threadIdx.x & (lanes - 1);
  const unsigned at =
      teams.first_row +
      ((((blockIdx.x - teams.first_block) * kThreads) + threadIdx.x) >> teams.shift);
  const Row row = at < teams.end_row ? format.rows[at] : Row{};

  T sum{};
  const unsigned end = row.end;
#pragma unroll 1
  for (unsigned first = row.begin + member; first < end; first += kBatch * lanes) {
    unsigned columns[kBatch];
    T values[kBatch];
#pragma unroll
    for (unsigned j = 0; j < kBatch; ++j) {
      // Reading the last entry again costs less than asking.
      const unsigned entry = min(first + (j * lanes), end - 1);
      columns[j] = format.narrow ? __ldg(static_cast<const std::uint16_t*>(format.columns) + entry)
                                 : __ldg(static_cast<const std::uint32_t*>(format.columns) + entry);
      values[j] = value_at<T, Stored>(source, entry, constant);
    }
    T factors[kBatch];
#pragma unroll
    for (unsigned j = 0; j < kBatch; ++j) factors[j] = __ldg(operands.x + columns[j]);
#pragma unroll
    for (unsigned j = 0; j < kBatch; ++j) {
      const T next = sum + (values[j] * factors[j]);
      sum = first + (j * lanes) < end ? next : sum;
    }
  }
  sum = sum_groups(sum, min(lanes, kWarpSize));
  if (kind == 0) {
    __shared__ T parts[kThreads / kWarpSize];
    if (lane_id() == 0) parts[warp_id()] = sum;
    __syncthreads();
    sum = T{};
    for (const T part : parts) sum += part;
  }
  if (member == 0 && at < teams.end_row) operands.store(row.index, sum);
}

struct Counts {
  unsigned of_kind[kKinds]{};

  __host__ __device__ Counts operator+(Counts other) const {
    for (unsigned kind = 0; kind < kKinds; ++kind) other.of_kind[kind] += of_kind[kind];
    return other;
  }
};

/// Writes the rows, ordered by the kind of team that gives a lane at most `per_lane` entries.
Counts order_rows(const Csr& matrix, unsigned per_lane, Row* rows) {
  const Device& device = matrix.device;
  const std::uint64_t* offsets = matrix.offsets;
  Array kind_array = device.allocate(Type::u32, matrix.rows);
  Array order_array = device.allocate(Type::u32, matrix.rows);
  auto* kinds = kind_array.span().as<std::uint32_t>();
  const auto* order = order_array.span().as<std::uint32_t>();
  const Counts counts =
      CudaLoops::sum(device.queue(), matrix.rows, [=] __host__ __device__(std::size_t row) {
        unsigned kind = kKinds - 1;
        while (kind > 0 && offsets[row + 1] - offsets[row] > per_lane << team_shift(kind)) --kind;
        kinds[row] = kind;
        Counts one;
        for (unsigned k = 0; k < kKinds; ++k) one.of_kind[k] = k == kind ? 1 : 0;
        return one;
      });
  ArgsortPlan(device, {.key_type = Type::u32, .index_type = Type::u32}, matrix.rows)
      .run(kind_array, order_array);
  CudaLoops::for_each(device.queue(), matrix.rows, [=] __device__(std::size_t i) {
    rows[i] = {order[i], offsets[order[i]], offsets[order[i] + 1]};
  });
  return counts;
}

template <class From, class To>
void convert(Queue& queue, const From* from, To* to, std::size_t length) {
  CudaLoops::for_each(queue, length, [=] __device__(std::size_t i) { to[i] = from[i]; });
}

class Backend final : public SpmvBackend {
 public:
  Backend(CudaQueue& queue, const Csr& matrix)
      : entries_(matrix.entries),
        type_(matrix.values.type),
        rows_(queue, Type::u64, matrix.rows),
        columns_(queue, matrix.columns <= 1 << 16 ? Type::u16 : Type::u32, entries_) {
    auto* rows = static_cast<Row*>(rows_.span().data);
    format_ = {
        .rows = rows, .columns = columns_.span().data, .narrow = columns_.type() == Type::u16};
    // Longer code is slower to start, but enough long rows would otherwise need two waves of
    // blocks.
    batch_ = entries_ > std::max<std::size_t>(1 << 18, 16 * matrix.rows) ? 8 : 4;
    const Counts counts = order_rows(matrix, batch_, rows);
    for (unsigned kind = 0, row = 0; kind < kKinds; row += counts.of_kind[kind++]) {
      format_.teams[kind] = {blocks_, row, row + counts.of_kind[kind], team_shift(kind)};
      blocks_ += ceil_div(std::size_t{counts.of_kind[kind]} << team_shift(kind), kThreads);
    }
    with_columns([&](auto* columns) { convert(queue, matrix.column_indices, columns, entries_); });
    store_anew(queue, matrix.values.data);
  }

  void multiply(Queue& queue, const AnyOperands& operands) const override {
    with_matrix_type(type_, [&]<class T>() {
      const auto kernel = with_stored_type<T>(values_.coding(), [&]<class Stored>() {
        return batch_ == 8 ? multiply_rows<T, Stored, 8> : multiply_rows<T, Stored, 4>;
      });
      launch(as_cuda(queue), kernel, {blocks_, kThreads}, format_, values_.source(0),
             values_.word<T>(0), operands.as<T>());
    });
  }

  void get_columns(Queue& queue, std::uint32_t* column_indices) const override {
    with_columns([&](const auto* columns) { convert(queue, columns, column_indices, entries_); });
  }

  void get_values(Queue& queue, void* values) const override {
    values_.get_in_order(queue, values, entries_);
  }

  void set_values(Queue& queue, const void* values) override {
    if (values_.coding() == ValueCoding::plain) {
      values_.put_in_order(queue, values, entries_);
    } else {
      store_anew(queue, values);
    }
  }

  [[nodiscard]] std::string describe() const override {
    return message("rows, ", values_.describe());
  }

  [[nodiscard]] std::size_t bytes() const override {
    return rows_.span().bytes() + columns_.span().bytes() + values_.bytes();
  }

 private:
  template <class Visitor>
  void with_columns(const Visitor& visitor) const {
    void* columns = const_cast<void*>(format_.columns);
    if (format_.narrow) {
      visitor(static_cast<std::uint16_t*>(columns));
    } else {
      visitor(static_cast<std::uint32_t*>(columns));
    }
  }

  void store_anew(Queue& queue, const void* values) {
    const std::size_t chunks = ceil_div(entries_, kWarpSize);
    values_ = ValueStore(queue, type_, ValueChoice::of(queue, {values, entries_, type_}), 1, chunks,
                         chunks);
    values_.put_in_order(queue, values, entries_);
  }

  std::size_t entries_;
  Type type_;
  Array rows_;
  Array columns_;
  ValueStore values_;
  Format format_{};
  unsigned blocks_ = 0;
  unsigned batch_ = 0;
};

}  // namespace
}  // namespace rows

std::unique_ptr<SpmvBackend> plan_rows(CudaQueue& queue, const Csr& matrix) {
  constexpr std::size_t kPerMultiprocessor = 8192;
  const std::size_t most = std::min<std::size_t>(queue.gpu().multiprocessors * kPerMultiprocessor,
                                                 (1 << rows::kCountBits) - 1);
  if (std::max(matrix.entries, matrix.rows) > most || matrix.longest_row > rows::kLongestRow)
    return nullptr;
  return std::make_unique<rows::Backend>(queue, matrix);
}

}  // namespace upsweep::detail
