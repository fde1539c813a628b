// The layout for small matrices, whose multiply takes as long as a launch and its chain of reads,
// whatever the bytes. Each row has a team of 1, 2, 4 ... 1024 threads, the largest teams first. All
// that a thread needs of the matrix lies at its own number, so the chain is one read, and then x.
#include <algorithm>
#include <bit>
#include <cstdint>

#include "runtime/message.hpp"
#include "spmv/cuda/layouts.hpp"
#include "spmv/cuda/values.cuh"
#include "upsweep/argsort.hpp"

namespace upsweep::detail {
namespace rows {
namespace {

constexpr unsigned kLargestShift = 10;
constexpr unsigned kFewestThreads = 256;
constexpr unsigned kMostThreads = 1U << kLargestShift;
constexpr unsigned kRowBits = 23;
/// The entries of a thread.
constexpr unsigned kFewEntries = 4;
constexpr unsigned kManyEntries = 8;

/// A thread's part of a row: the entries `member`, `member + 2^shift` and so on.
struct Part {
  __device__ static Part of(unsigned row, unsigned count, unsigned shift, bool leads) {
    return {row | (count << kRowBits) | (shift << (kRowBits + 4)) | (leads ? 1U << 31 : 0)};
  }

  [[nodiscard]] __device__ unsigned row() const { return bits % (1U << kRowBits); }
  [[nodiscard]] __device__ unsigned count() const { return (bits >> kRowBits) % 16; }
  [[nodiscard]] __device__ unsigned shift() const { return (bits >> (kRowBits + 4)) % 16; }
  /// It is member 0 of a team.
  [[nodiscard]] __device__ bool leads() const { return bits >> 31 != 0; }

  std::uint32_t bits;
};

struct Format {
  Part* parts;
  /// The halves of the columns, a thread's side by side. The high ones are null if all are 0.
  std::uint16_t* lows;
  std::uint16_t* highs;
  /// The blocks that hold a team of several warps.
  unsigned meeting_blocks;
};

template <class T, class Stored, unsigned kEntries>
__global__ void __launch_bounds__(kMostThreads)
    multiply_rows(const Format format, const Stored* stored, const T constant,
                  const Operands<T> operands) {
  struct alignas(kEntries * sizeof(std::uint16_t)) Halves {
    std::uint32_t pairs[kEntries / 2];
  };
  const unsigned thread = (blockIdx.x * blockDim.x) + threadIdx.x;
  const Part part = format.parts[thread];
  const Halves lows = reinterpret_cast<const Halves*>(format.lows)[thread];
  Halves highs{};
  if (format.highs != nullptr) highs = reinterpret_cast<const Halves*>(format.highs)[thread];
  Stored values[kEntries];
  if constexpr (!std::is_same_v<Stored, Nothing>) {
    constexpr unsigned kVector = vector_length(kEntries, sizeof(Stored));
    load_chunk<Reuse::likely>(
        stored + (thread / kWarpSize * kWarpSize * kEntries) + (lane_id() * kVector), values);
  }

  T factors[kEntries];
#pragma unroll
  for (unsigned k = 0; k < kEntries; ++k) {
    const unsigned column =
        __byte_perm(lows.pairs[k / 2], highs.pairs[k / 2], k % 2 == 0 ? 0x5410 : 0x7632);
    factors[k] = k < part.count() ? __ldg(operands.x + column) : T{};
  }
  T sum{};
#pragma unroll
  for (unsigned k = 0; k < kEntries; ++k) {
    if constexpr (std::is_same_v<Stored, Nothing>) {
      if (k < part.count()) sum += constant * factors[k];
    } else {
      sum += values[k] * factors[k];  // padding is 0
    }
  }

  const unsigned team = 1U << part.shift();
  sum = sum_groups(sum, min(team, kWarpSize));
  if (blockIdx.x < format.meeting_blocks) {
    __shared__ T of_warp[kMostThreads / kWarpSize];
    if (lane_id() == 0) of_warp[warp_id()] = sum;
    __syncthreads();
    const unsigned warps = team / kWarpSize;
    if (lane_id() < warps) sum = of_warp[warp_id() ^ lane_id()];
    sum = sum_groups(sum, warps);
  }
  if (part.leads()) operands.store(part.row(), sum);
}

/// The rows that have each size of team.
struct Teams {
  unsigned of_shift[kLargestShift + 1]{};

  __host__ __device__ Teams operator+(Teams other) const {
    for (unsigned shift = 0; shift <= kLargestShift; ++shift)
      other.of_shift[shift] += of_shift[shift];
    return other;
  }

  /// In the teams of at least 2^`least` threads.
  [[nodiscard]] std::size_t threads(unsigned least) const {
    std::size_t sum = 0;
    for (unsigned shift = least; shift <= kLargestShift; ++shift) {
      sum += std::size_t{of_shift[shift]} << shift;
    }
    return sum;
  }
};

/// Gives each row a team whose threads have at most `per_thread` entries, and lists the rows by it.
Teams form_teams(const Csr& matrix, unsigned per_thread, Array& order) {
  const Device& device = matrix.device;
  const std::uint64_t* offsets = matrix.offsets;
  Array rank_array = device.allocate(Type::u32, matrix.rows);
  auto* ranks = rank_array.span().as<std::uint32_t>();
  const Teams teams =
      CudaLoops::sum(device.queue(), matrix.rows, [=] __host__ __device__(std::size_t row) {
        unsigned shift = 0;
        while (offsets[row + 1] - offsets[row] > per_thread << shift) ++shift;
        ranks[row] = kLargestShift - shift;
        Teams one;
        for (unsigned i = 0; i <= kLargestShift; ++i) one.of_shift[i] = i == shift ? 1 : 0;
        return one;
      });
  ArgsortPlan(device, {.key_type = Type::u32, .index_type = Type::u32}, matrix.rows)
      .run(rank_array, order);
  return teams;
}

__global__ void write_parts(const Teams teams, const std::uint32_t* order,
                            const std::uint64_t* offsets, Part* parts, std::size_t threads) {
  stride_over(threads, [&](std::size_t thread) {
    Part part{};
    unsigned rest = thread;
    const std::uint32_t* rows = order;
    for (unsigned shift = kLargestShift + 1; shift-- > 0; rows += teams.of_shift[shift]) {
      if (rest >> shift < teams.of_shift[shift]) {
        const unsigned row = rows[rest >> shift];
        const unsigned member = rest % (1U << shift);
        const unsigned length = offsets[row + 1] - offsets[row];
        part = Part::of(row, (length + (1U << shift) - 1 - member) >> shift, shift, member == 0);
        break;
      }
      rest -= teams.of_shift[shift] << shift;
    }
    parts[thread] = part;
  });
}

/// Where each entry lies.
struct Placement {
  /// Calls `body(entry, thread, k)` for the k-th entry of each thread.
  template <class Body>
  void for_each(Queue& queue, Body body) const {
    CudaLoops::for_each(queue, threads, [=, *this] __device__(std::size_t thread) {
      const Part part = parts[thread];
      const std::size_t first = offsets[part.row()] + (thread % (1U << part.shift()));
      for (unsigned k = 0; k < part.count(); ++k) body(first + (k << part.shift()), thread, k);
    });
  }

  void put_columns(Queue& queue, const Format& format, const std::uint32_t* columns) const {
    for_each(queue, [=, n = per_thread] __device__(std::size_t entry, unsigned thread, unsigned k) {
      format.lows[(thread * n) + k] = columns[entry];
      if (format.highs != nullptr) format.highs[(thread * n) + k] = columns[entry] >> 16;
    });
  }

  void get_columns(Queue& queue, const Format& format, std::uint32_t* columns) const {
    for_each(queue, [=, n = per_thread] __device__(std::size_t entry, unsigned thread, unsigned k) {
      const unsigned high = format.highs == nullptr ? 0 : format.highs[(thread * n) + k];
      columns[entry] = (high << 16) | format.lows[(thread * n) + k];
    });
  }

  void put_values(Queue& queue, const ValueSlots& slots, const void* values) const {
    for_each(queue, [=] __device__(std::size_t entry, unsigned thread, unsigned k) {
      slots.put(slots.slot(thread / kWarpSize, thread % kWarpSize, k), values, entry);
    });
  }

  void get_values(Queue& queue, const ValueSlots& slots, void* values) const {
    for_each(queue, [=] __device__(std::size_t entry, unsigned thread, unsigned k) {
      slots.get(slots.slot(thread / kWarpSize, thread % kWarpSize, k), 0, values, entry);
    });
  }

  const Part* parts;
  const std::uint64_t* offsets;
  std::size_t threads;
  unsigned per_thread;
};

class Backend final : public SpmvBackend {
 public:
  Backend(CudaQueue& queue, const Csr& matrix)
      : entries_(matrix.entries), type_(matrix.values.type) {
    // Longer code is slower to start, but enough long rows would otherwise need two waves of
    // blocks.
    const bool many = entries_ > std::max<std::size_t>(1 << 18, 16 * matrix.rows) ||
                      matrix.longest_row > std::size_t{kFewEntries} * kMostThreads;
    const unsigned per_thread = many ? kManyEntries : kFewEntries;
    Array order(queue, Type::u32, matrix.rows);
    const Teams teams = form_teams(matrix, per_thread, order);
    shape_.threads = std::max<std::size_t>(kFewestThreads,
                                           std::bit_ceil(ceil_div(matrix.longest_row, per_thread)));
    shape_.blocks = ceil_div(teams.threads(0), shape_.threads);

    const std::size_t threads = shape_.blocks * shape_.threads;
    parts_ = Array(queue, Type::u32, threads);
    lows_ = matrix.device.zeros(Type::u16, threads * per_thread);
    highs_ = matrix.device.zeros(Type::u16, matrix.columns > 1 << 16 ? lows_.length() : 0);
    const std::size_t meeting_threads = teams.threads(std::bit_width(kWarpSize));
    format_ = {static_cast<Part*>(parts_.span().data), lows_.span().as<std::uint16_t>(),
               highs_.span().as<std::uint16_t>(),
               static_cast<unsigned>(ceil_div(meeting_threads, shape_.threads))};
    placement_ = {format_.parts, matrix.offsets, threads, per_thread};
    launch(queue, write_parts, loop_shape(queue, threads), teams, order.span().as<std::uint32_t>(),
           matrix.offsets, format_.parts, threads);
    placement_.put_columns(queue, format_, matrix.column_indices);
    store_anew(queue, matrix.values.data);
  }

  void multiply(Queue& queue, const AnyOperands& operands) const override {
    with_matrix_type(type_, [&]<class T>() {
      with_stored_type<T>(values_.coding(), [&]<class Stored>() {
        if constexpr (!std::is_same_v<Stored, std::uint8_t>) {
          launch(as_cuda(queue),
                 placement_.per_thread == kManyEntries ? multiply_rows<T, Stored, kManyEntries>
                                                       : multiply_rows<T, Stored, kFewEntries>,
                 shape_, format_, static_cast<const Stored*>(values_.slots().stored),
                 values_.word<T>(0), operands.as<T>());
        }
      });
    });
  }

  void get_columns(Queue& queue, std::uint32_t* column_indices) const override {
    placement_.get_columns(queue, format_, column_indices);
  }

  void get_values(Queue& queue, void* values) const override {
    placement_.get_values(queue, values_.slots(), values);
  }

  void set_values(Queue& queue, const void* values) override {
    if (values_.coding() == ValueCoding::plain) {
      placement_.put_values(queue, values_.slots(), values);
    } else {
      store_anew(queue, values);
    }
  }

  [[nodiscard]] std::string describe() const override {
    return message("rows, ", values_.describe());
  }

  [[nodiscard]] std::size_t bytes() const override {
    return parts_.span().bytes() + lows_.span().bytes() + highs_.span().bytes() + values_.bytes();
  }

 private:
  void store_anew(Queue& queue, const void* values) {
    // A dictionary takes longer to read than the bytes that it would save.
    values_ = ValueStore(queue, type_, ValueChoice::of(queue, {values, entries_, type_}, 1),
                         placement_.per_thread, placement_.threads / kWarpSize, 0);
    placement_.put_values(queue, values_.slots(), values);
  }

  std::size_t entries_;
  Type type_;
  Array parts_;
  Array lows_;
  Array highs_;
  ValueStore values_;
  Format format_{};
  Placement placement_{};
  Shape shape_;
};

}  // namespace
}  // namespace rows

std::unique_ptr<SpmvBackend> plan_rows(CudaQueue& queue, const Csr& matrix) {
  constexpr std::size_t kPerMultiprocessor = 8192;
  const std::size_t most = std::min<std::size_t>(queue.gpu().multiprocessors * kPerMultiprocessor,
                                                 std::size_t{1} << rows::kRowBits);
  if (std::max(matrix.entries, matrix.rows * rows::kFewEntries / 2) > most ||
      matrix.longest_row > std::size_t{rows::kManyEntries} * rows::kMostThreads) {
    return nullptr;
  }
  return std::make_unique<rows::Backend>(queue, matrix);
}

}  // namespace upsweep::detail
