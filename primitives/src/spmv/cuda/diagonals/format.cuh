// The layout for stencils and bands, whose rows share one pattern: it stores no columns.
//
// A slice is 128 rows and the work of a warp; lane l has its rows l, l + 32, l + 64 and l + 96. A
// slice has a chunk of values for each diagonal, and a bit for each place, set if an entry is
// there.
#pragma once

#include <cstdint>

#include "spmv/backend.hpp"
#include "spmv/cuda/values.cuh"

namespace upsweep::detail::diagonals {

inline constexpr unsigned kMaxDiagonals = 32;
inline constexpr unsigned kLaneRows = 4;
inline constexpr unsigned kSliceRows = kWarpSize * kLaneRows;
/// The diagonals whose loads are in flight together, and whose bits make one mask.
inline constexpr unsigned kBatch = 4;

using Mask = std::uint16_t;

struct Format {
  /// By slice, batch and lane.
  Mask* masks;
  unsigned rows;
  unsigned last_column;
  unsigned slices;
  unsigned count;
  unsigned batches;
  /// Diagonals wrap around after this many columns, as those of a periodic grid do.
  unsigned period;
  /// Column minus row, modulo the period. They ascend, and then the last repeats.
  std::uint32_t shifts[kMaxDiagonals];

  [[nodiscard]] __device__ unsigned column(unsigned row, unsigned diagonal) const {
    return min(row + shifts[diagonal], row + shifts[diagonal] - period);
  }

  [[nodiscard]] __device__ Mask& mask(unsigned slice, unsigned batch, unsigned lane) const {
    return masks[(((std::size_t{slice} * batches) + batch) * kWarpSize) + lane];
  }
  __device__ static unsigned bit(unsigned diagonal, unsigned lane_row) {
    return 1U << ((diagonal % kBatch * kLaneRows) + lane_row);
  }
  __device__ static unsigned row(unsigned slice, unsigned lane, unsigned lane_row) {
    return (slice * kSliceRows) + (lane_row * kWarpSize) + lane;
  }
  [[nodiscard]] __device__ std::size_t chunk(unsigned slice, unsigned diagonal) const {
    return (std::size_t{slice} * count) + diagonal;
  }
};

/// Enqueues y = alpha A x + beta y. Constant values are one for each diagonal.
void multiply(CudaQueue& queue, Type type, const Format& format, const ValueStore& values,
              const AnyOperands& operands);

}  // namespace upsweep::detail::diagonals
