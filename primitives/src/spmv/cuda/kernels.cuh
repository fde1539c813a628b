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

__device__ inline unsigned lane() { return threadIdx.x % kLanes; }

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

/// One lane's walk through a slice. Idle lanes load like the others, which costs less than asking.
template <class Offset, Values kValues, class T>
class Lane {
 public:
  __device__ Lane(const Slice& slice, const std::byte* payload, const T* dictionary, const T* x)
      : width_(slice.width),
        offsets_(reinterpret_cast<const Offset*>(payload + slice.offsets_at()) + lane()),
        values_(reinterpret_cast<const Stored*>(payload + slice.values_at()) + lane()),
        dictionary_(dictionary),
        x_(x) {
    if (lane() < width_) step_ = load_once(reinterpret_cast<const uint2*>(payload) + lane());
  }

  __device__ T sum() {
#pragma unroll 1
    while (done_ + kBatch <= width_) take<kBatch>();
    take_rest<kBatch - 1>();
    return sum_;
  }

 private:
  using Stored = std::conditional_t<kValues == Values::plain, T, std::uint8_t>;

  template <unsigned kSteps>
  __device__ void take_rest() {
    if (done_ + kSteps == width_) {
      take<kSteps>();
    } else if constexpr (kSteps > 1) {
      take_rest<kSteps - 1>();
    }
  }

  template <unsigned kSteps>
  __device__ void take() {
    unsigned offset[kSteps];
    Stored stored[kSteps];
#pragma unroll
    for (unsigned k = 0; k < kSteps; ++k) {
      if constexpr (std::is_same_v<Offset, Diagonal>) {
        offset[k] = lane();
      } else {
        offset[k] = load_once(offsets_ + (k * kLanes));
      }
      stored[k] = kValues == Values::constant ? 0 : load_once(values_ + (k * kLanes));
    }
    T factor[kSteps];
#pragma unroll
    for (unsigned k = 0; k < kSteps; ++k) {
      factor[k] = __ldg(x_ + (__shfl_sync(kFullWarp, step_.x, done_ + k) + offset[k]));
    }
#pragma unroll
    for (unsigned k = 0; k < kSteps; ++k) {
      const T next = sum_ + (decode(stored[k]) * factor[k]);
      sum_ = (__shfl_sync(kFullWarp, step_.y, done_ + k) & (1U << lane())) != 0 ? next : sum_;
    }
    done_ += kSteps;
    offsets_ += kSteps * kLanes;
    values_ += kSteps * kLanes;
  }

  __device__ T decode(Stored stored) const {
    if constexpr (kValues == Values::plain) {
      return stored;
    } else {
      return dictionary_[stored];
    }
  }

  const unsigned width_;
  const Offset* offsets_;
  const Stored* values_;
  const T* const dictionary_;
  const T* const x_;
  /// Lane k keeps Step k for the whole warp.
  uint2 step_{};
  unsigned done_ = 0;
  T sum_{};
};

template <Values kValues, class T>
__device__ T sum_lane(const Slice& slice, const std::byte* payload, const T* dictionary,
                      const T* x) {
  switch (slice.offset_bytes) {
    case 0:
      return Lane<Diagonal, kValues, T>(slice, payload, dictionary, x).sum();
    case 1:
      return Lane<std::uint8_t, kValues, T>(slice, payload, dictionary, x).sum();
    case 2:
      return Lane<std::uint16_t, kValues, T>(slice, payload, dictionary, x).sum();
    default:
      return Lane<std::uint32_t, kValues, T>(slice, payload, dictionary, x).sum();
  }
}

template <class T, Values kValues>
__global__ void __launch_bounds__(kThreads)
    multiply_slices(const Layout layout, const Operands<T> operands, T* bundle_sums) {
  // The shuffle tells the compiler that the whole warp takes each branch, which saves registers.
  const unsigned warp = __shfl_sync(kFullWarp, threadIdx.x / kLanes, 0);
  const std::size_t index = (std::size_t{blockIdx.x} * kBundleSlices) + warp;
  const Slice slice =
      __builtin_bit_cast(Slice, __ldg(reinterpret_cast<const uint4*>(layout.slices + index)));
  const std::byte* payload = layout.payload + slice.position;

  const T* dictionary = static_cast<const T*>(layout.dictionary);
  if constexpr (kValues == Values::coded) {
    __shared__ T shared_dictionary[kDictionarySize];
    shared_dictionary[threadIdx.x] = __ldg(dictionary + threadIdx.x);
    dictionary = shared_dictionary;
    __syncthreads();
  }
  const T constant = kValues == Values::constant ? __ldg(dictionary) : T{};
  if constexpr (kValues == Values::constant) dictionary = &constant;

  const unsigned row_in_slice = lane() >> slice.lane_shift;
  const auto* row_table = reinterpret_cast<const std::uint8_t*>(payload + slice.row_table_at());
  const unsigned row =
      slice.first_row + (slice.scattered ? load_once(row_table + row_in_slice) : row_in_slice);
  const T sum =
      sum_groups(sum_lane<kValues>(slice, payload, dictionary, operands.x), slice.lane_shift);

  if (blockIdx.x >= layout.bundle_count) {
    const bool leads_row = lane() == row_in_slice << slice.lane_shift;
    if (leads_row && row_in_slice < slice.rows) operands.store(row, sum);
    return;
  }

  __shared__ T parts[kBundleSlices];
  if (lane() == 0) parts[warp] = sum;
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
