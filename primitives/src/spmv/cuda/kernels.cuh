// A warp multiplies a slice, and a block a bundle.
#pragma once

#include <cstdint>
#include <type_traits>

#include "runtime/cuda/launch.cuh"
#include "spmv/backend.hpp"
#include "spmv/sliced/layout.hpp"

namespace upsweep::detail::sliced {

inline constexpr unsigned kThreads = kBundleSlices * kLanes;
static_assert(kLanes == kWarpSize && kMaxWidth <= kWarpSize && kDictionarySize == kThreads);

/// The steps whose loads a lane has in flight at once.
inline constexpr unsigned kBatch = 4;

/// For what is read once, and should not push x out of the caches.
template <class T>
__device__ T load_once(const T* address) {
  return __ldcs(address);
}

/// Sums each group of 2^shift adjacent lanes, in a fixed order.
template <class T>
__device__ T sum_groups(T sum, unsigned shift) {
  for (unsigned level = 0; level < shift; ++level) {
    sum += __shfl_xor_sync(kFullWarp, sum, 1 << level);
  }
  return sum;
}

template <class Offset, Values kValues, class T>
__device__ T sum_lane_with(const Slice& slice, const std::byte* payload, const T* dictionary,
                           const T* x) {
  using Stored = std::conditional_t<kValues == Values::plain, T, std::uint8_t>;
  const unsigned lane = threadIdx.x % kLanes;
  const auto* offsets = reinterpret_cast<const Offset*>(payload + slice.offsets_at()) + lane;
  const auto* values = reinterpret_cast<const Stored*>(payload + slice.values_at()) + lane;
  const T constant = kValues == Values::constant ? __ldg(dictionary) : T{};
  // Lane k keeps step k for the warp. Steps past the last have no active lane.
  const uint2 step =
      lane < slice.width ? load_once(reinterpret_cast<const uint2*>(payload) + lane) : uint2{};

  T sum{};
#pragma unroll 1
  for (unsigned first = 0; first < slice.width; first += kBatch) {
    unsigned offset[kBatch] = {};
    Stored stored[kBatch] = {};
#pragma unroll
    for (unsigned k = 0; k < kBatch; ++k) {
      const bool present = first + k < slice.width;
      if constexpr (std::is_same_v<Offset, Diagonal>) {
        offset[k] = lane;
      } else if (present) {
        offset[k] = load_once(offsets + (k * kLanes));
      }
      if (kValues != Values::constant && present) stored[k] = load_once(values + (k * kLanes));
    }
    offsets += kBatch * kLanes;
    values += kBatch * kLanes;

    bool active[kBatch];
    T factor[kBatch];
#pragma unroll
    for (unsigned k = 0; k < kBatch; ++k) {
      const unsigned column = __shfl_sync(kFullWarp, step.x, first + k) + offset[k];
      active[k] = (__shfl_sync(kFullWarp, step.y, first + k) & (1U << lane)) != 0;
      factor[k] = active[k] ? __ldg(x + column) : T{};
    }
#pragma unroll
    for (unsigned k = 0; k < kBatch; ++k) {
      T value = constant;
      if constexpr (kValues == Values::plain) value = stored[k];
      if constexpr (kValues == Values::coded) value = dictionary[stored[k]];
      if (active[k]) sum += value * factor[k];
    }
  }
  return sum;
}

template <Values kValues, class T>
__device__ T sum_lane(const Slice& slice, const std::byte* payload, const T* dictionary,
                      const T* x) {
  switch (slice.offset_bytes) {
    case 0:
      return sum_lane_with<Diagonal, kValues>(slice, payload, dictionary, x);
    case 1:
      return sum_lane_with<std::uint8_t, kValues>(slice, payload, dictionary, x);
    case 2:
      return sum_lane_with<std::uint16_t, kValues>(slice, payload, dictionary, x);
    default:
      return sum_lane_with<std::uint32_t, kValues>(slice, payload, dictionary, x);
  }
}

template <class T, Values kValues>
__global__ void __launch_bounds__(kThreads)
    multiply_slices(const Layout layout, const Operands<T> operands, T* bundle_sums) {
  const unsigned lane = threadIdx.x % kLanes;
  const unsigned warp = threadIdx.x / kLanes;
  const std::size_t index = (std::size_t{blockIdx.x} * kBundleSlices) + warp;
  const Slice slice = index < layout.slice_count ? layout.slices[index] : Slice{};
  const std::byte* payload = layout.payload + slice.position;

  const T* dictionary = static_cast<const T*>(layout.dictionary);
  if constexpr (kValues == Values::coded) {
    __shared__ T shared_dictionary[kDictionarySize];
    shared_dictionary[threadIdx.x] = __ldg(dictionary + threadIdx.x);
    dictionary = shared_dictionary;
    __syncthreads();
  }

  const unsigned row_in_slice = lane >> slice.lane_shift;
  const auto* row_table = reinterpret_cast<const std::uint8_t*>(payload + slice.row_table_at());
  const unsigned row =
      slice.first_row + (slice.scattered ? load_once(row_table + row_in_slice) : row_in_slice);
  const T sum =
      sum_groups(sum_lane<kValues>(slice, payload, dictionary, operands.x), slice.lane_shift);

  if (blockIdx.x >= layout.bundle_count) {
    const bool leads_row = lane == row_in_slice << slice.lane_shift;
    if (leads_row && row_in_slice < slice.rows) operands.store(row, sum);
    return;
  }

  __shared__ T parts[kBundleSlices];
  if (lane == 0) parts[warp] = sum;
  __syncthreads();
  if (threadIdx.x != 0) return;
  T total{};
  for (const T part : parts) total += part;
  if (blockIdx.x < layout.split_bundle_count) {
    bundle_sums[blockIdx.x] = total;
  } else {
    operands.store(row, total);
  }
}

/// A block of one warp for each split row.
template <class T>
__global__ void finish_split_rows(const SplitRow* split_rows, const T* bundle_sums,
                                  const Operands<T> operands) {
  const SplitRow split = split_rows[blockIdx.x];
  T sum{};
#pragma unroll 8
  for (unsigned i = split.first_bundle + threadIdx.x; i < split.end_bundle; i += kLanes) {
    sum += bundle_sums[i];
  }
  sum = sum_groups(sum, kMaxLaneShift);
  if (threadIdx.x == 0) operands.store(split.row, sum);
}

}  // namespace upsweep::detail::sliced
