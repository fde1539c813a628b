#include "spmv/cuda/diagonals/format.cuh"

namespace upsweep::detail::diagonals {
namespace {

constexpr unsigned kMostThreads = 512;
constexpr unsigned kBlocksPerMultiprocessor = 2;

template <class T>
struct Constants {
  T of_diagonal[kMaxDiagonals];
};

/// Reads x for a batch of diagonals. Places without an entry read like the others, which costs less
/// than asking first. With `kShortcut`, slices far from the matrix's edges take fewer instructions.
template <bool kShortcut, class T>
__device__ void load_factors(const Format& format, const T* x, unsigned slice, unsigned batch,
                             T (&factors)[kBatch][kLaneRows]) {
  const auto load = [&](const auto& address) {
#pragma unroll
    for (unsigned i = 0; i < kBatch; ++i) {
#pragma unroll
      for (unsigned j = 0; j < kLaneRows; ++j) factors[i][j] = __ldg(address(i, j));
    }
  };
  unsigned starts[kBatch];
  unsigned highest = 0;
#pragma unroll
  for (unsigned i = 0; i < kBatch; ++i) {
    starts[i] = format.column(Format::row(slice, 0, 0), (batch * kBatch) + i);
    highest = max(highest, starts[i]);
  }
  if (kShortcut && highest + kSliceRows - 1 <= format.last_column) {
    load([&](unsigned i, unsigned j) { return x + (starts[i] + lane_id()) + (j * kWarpSize); });
  } else {
    load([&](unsigned i, unsigned j) {
      const unsigned column = format.column(Format::row(slice, lane_id(), j), (batch * kBatch) + i);
      return x + min(column, format.last_column);
    });
  }
}

template <class T, class Stored>
__global__ void __launch_bounds__(kMostThreads, kBlocksPerMultiprocessor)
    multiply_slices(const __grid_constant__ Format format, const ValueSource source,
                    const __grid_constant__ Constants<T> constants, const Operands<T> operands) {
  using Reader = ValueReader<T, Stored, kLaneRows>;
  const Reader reader(source, 0, lane_id());
  Reader::copy_dictionary(source, 0);
  if constexpr (Reader::kCoded) __syncthreads();

  // The shuffle tells the compiler that a warp branches as one.
  const unsigned warp = __shfl_sync(kFullWarp, warp_id(), 0);
  const unsigned warps = blockDim.x / kWarpSize;
  for (unsigned slice = (blockIdx.x * warps) + warp; slice < format.slices;
       slice += gridDim.x * warps) {
    T sums[kLaneRows]{};
#pragma unroll 1
    for (unsigned batch = 0; batch < format.batches; ++batch) {
      const unsigned mask = __ldcs(&format.mask(slice, batch, lane_id()));
      typename Reader::Share shares[kBatch];
#pragma unroll
      for (unsigned i = 0; i < kBatch; ++i) {
        shares[i] = reader.load(format.chunk(slice, min((batch * kBatch) + i, format.count - 1)));
      }
      T factors[kBatch][kLaneRows];
      // Plain doubles have no registers for a shortcut, and are bound by their bytes.
      load_factors<(sizeof(Stored) < 8)>(format, operands.x, slice, batch, factors);
#pragma unroll
      for (unsigned i = 0; i < kBatch; ++i) {
        const T constant = constants.of_diagonal[(batch * kBatch) + i];
#pragma unroll
        for (unsigned j = 0; j < kLaneRows; ++j) {
          const T next = sums[j] + (reader.value(shares[i], j, constant) * factors[i][j]);
          sums[j] = (mask & Format::bit(i, j)) != 0 ? next : sums[j];
        }
      }
    }
#pragma unroll
    for (unsigned j = 0; j < kLaneRows; ++j) {
      const unsigned row = Format::row(slice, lane_id(), j);
      if (row < format.rows) operands.store(row, sums[j]);
    }
  }
}

template <class T>
void multiply_as(CudaQueue& queue, const Format& format, const ValueStore& values,
                 const Operands<T>& operands) {
  constexpr std::size_t kDictionaryBytes = 32 * kKiB;
  constexpr unsigned kFewestThreads = 128;
  // Either large blocks stay for many slices, which pays for copies of the dictionary, or small
  // ones spread a few over the whole card.
  const std::size_t resident = std::size_t{kBlocksPerMultiprocessor} * queue.gpu().multiprocessors;
  const std::size_t lanes = std::size_t{format.slices} * kWarpSize;
  const bool many = lanes > 2 * resident * kMostThreads;
  const unsigned threads = many ? kMostThreads : kFewestThreads;
  const std::size_t blocks = many ? resident : ceil_div(lanes, threads);
  const ValueSource source = values.source(many ? kDictionaryBytes : 0);
  Constants<T> constants{};
  for (unsigned i = 0; i < format.count; ++i) constants.of_diagonal[i] = values.word<T>(i);

  const auto kernel = with_stored_type<T>(
      values.coding(), [&]<class Stored>() { return multiply_slices<T, Stored>; });
  launch(queue, kernel, {blocks, threads, values.shared_bytes(source)}, format, source, constants,
         operands);
}

}  // namespace

void multiply(CudaQueue& queue, Type type, const Format& format, const ValueStore& values,
              const AnyOperands& operands) {
  with_matrix_type(type, [&]<class T>() { multiply_as(queue, format, values, operands.as<T>()); });
}

}  // namespace upsweep::detail::diagonals
