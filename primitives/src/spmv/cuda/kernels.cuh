// The sliced layout on a GPU, where a warp multiplies a slice.
#pragma once

#include <cstdint>
#include <type_traits>

#include "runtime/cuda/launch.cuh"
#include "spmv/sliced/bundle.hpp"

namespace upsweep::detail::sliced {

static_assert(kLanes == kWarpSize && kMaxWidth <= kWarpSize);

/// The steps whose loads a lane has in flight at once.
inline constexpr unsigned kBatch = 8;

// Short slices wait on memory, so a multiprocessor should hold all the warps that it can. The other
// architectures hold fewer, or would spill.
#if __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
inline constexpr int kRegisters = 32;
#else
inline constexpr int kRegisters = 48;
#endif

__device__ inline unsigned lane() { return threadIdx.x % kLanes; }

/// For what is read once, and should not push x out of the caches.
template <class T>
__device__ T load_once(const T* address) {
  return __ldcs(address);
}

/// Sums each group of 2^shift adjacent lanes, in a fixed order.
template <class T>
__device__ T sum_groups(T sum, unsigned shift) {
#pragma unroll 1
  for (unsigned distance = 1; distance < 1U << shift; distance *= 2) {
    sum += __shfl_xor_sync(kFullWarp, sum, distance);
  }
  return sum;
}

/// One lane's walk through a slice. Idle lanes load like the others, which costs less than asking.
template <class T, Values kValues>
class Lane {
 public:
  static constexpr unsigned kValueBytes = stored_bytes(kValues, sizeof(T));

  __device__ Lane(const Slice& slice, const std::byte* payload, const T* dictionary, const T* x)
      : values_(reinterpret_cast<const Stored*>(payload) + lane()), dictionary_(dictionary), x_(x) {
    const auto* steps = reinterpret_cast<const uint2*>(payload + slice.steps_at(kValueBytes));
    if (lane() < slice.width) step_ = load_once(steps + lane());
    const std::byte* offsets = payload + slice.offsets_at(kValueBytes);
    if (slice.offset_bytes < 2) {
      if (slice.offset_bytes == 0) {
        walk<Diagonal>(offsets, slice.width);
      } else {
        walk<std::uint8_t>(offsets, slice.width);
      }
    } else if (slice.offset_bytes == 2) {
      walk<std::uint16_t>(offsets, slice.width);
    } else {
      walk<std::uint32_t>(offsets, slice.width);
    }
  }

  [[nodiscard]] __device__ T sum() const { return sum_; }

 private:
  using Stored = std::conditional_t<kValues == Values::plain, T, std::uint8_t>;

  template <class Offset>
  __device__ void walk(const std::byte* all_offsets, unsigned steps) {
    const Offset* offsets = reinterpret_cast<const Offset*>(all_offsets) + lane();
#pragma unroll 1
    for (; steps > kBatch; steps -= kBatch) {
      take<kBatch>(offsets);
      offsets += kBatch * kLanes;
      values_ += kBatch * kLanes;
      step_.x = __shfl_down_sync(kFullWarp, step_.x, kBatch);
      step_.y = __shfl_down_sync(kFullWarp, step_.y, kBatch);
    }
    take_last<0, kBatch>(offsets, steps);
  }

  /// Finds the code for exactly `steps` by bisection.
  template <unsigned kFewest, unsigned kMost, class Offset>
  __device__ void take_last(const Offset* offsets, unsigned steps) {
    constexpr unsigned kMiddle = (kFewest + kMost) / 2;
    if constexpr (kFewest == kMost) {
      if constexpr (kMost > 0) take<kMost>(offsets);
    } else if (steps <= kMiddle) {
      take_last<kFewest, kMiddle>(offsets, steps);
    } else {
      take_last<kMiddle + 1, kMost>(offsets, steps);
    }
  }

  template <unsigned kSteps, class Offset>
  __device__ void take(const Offset* offsets) {
    unsigned offset[kSteps];
    Stored stored[kSteps];
#pragma unroll
    for (unsigned k = 0; k < kSteps; ++k) {
      if constexpr (std::is_same_v<Offset, Diagonal>) {
        offset[k] = lane();
      } else {
        offset[k] = load_once(offsets + (k * kLanes));
      }
      stored[k] = kValues == Values::constant ? 0 : load_once(values_ + (k * kLanes));
    }
    T factor[kSteps];
#pragma unroll
    for (unsigned k = 0; k < kSteps; ++k) {
      factor[k] = __ldg(x_ + (__shfl_sync(kFullWarp, step_.x, k) + offset[k]));
    }
#pragma unroll
    for (unsigned k = 0; k < kSteps; ++k) {
      const T next = sum_ + (decode(stored[k]) * factor[k]);
      sum_ = (__shfl_sync(kFullWarp, step_.y, k) & (1U << lane())) != 0 ? next : sum_;
    }
  }

  __device__ T decode(Stored stored) const {
    if constexpr (kValues == Values::plain) {
      return stored;
    } else {
      return dictionary_[stored];
    }
  }

  const Stored* values_;
  const T* const dictionary_;
  const T* const x_;
  /// Lane k keeps, for the whole warp, the k-th Step still to take.
  uint2 step_{};
  T sum_{};
};

/// Finishes the rows of a slice; or, if it is part of a bundle, leaves its sum in `part`.
template <Values kValues, class T>
__device__ void multiply_slice(const Slice slice, const std::byte* all_payload, const T* dictionary,
                               const Operands<T>& operands, bool bundled, T& part) {
  using Lane = Lane<T, kValues>;
  const std::byte* payload = all_payload + slice.position;
  const auto* row_table =
      reinterpret_cast<const std::uint8_t*>(payload + slice.row_table_at(Lane::kValueBytes));
  const unsigned index = lane() >> slice.lane_shift;
  const unsigned row = slice.scattered ? load_once(row_table + index) : index;
  const T sum = sum_groups(Lane(slice, payload, dictionary, operands.x).sum(), slice.lane_shift);
  if (lane() != index << slice.lane_shift || index >= slice.rows) return;
  if (bundled) {
    part = sum;
  } else {
    operands.store(slice.first_row + row, sum);
  }
}

/// The dynamic shared memory of `multiply_slices`, for each slice of a block.
template <class T>
inline constexpr std::size_t kSharedBytesPerSlice = sizeof(Slice) + sizeof(T);

/// A block takes `per_block` adjacent slices, a multiple of a bundle, whose rows tend to read the
/// same part of x. Its warps draw them in turn; which warp gets which does not change a result. A
/// block has at least `per_block` and kDictionarySize threads.
template <class T, Values kValues>
__global__ void __maxnreg__(kRegisters)
    multiply_slices(const Layout layout, const Operands<T> operands, T* bundle_sums,
                    unsigned per_block) {
  extern __shared__ Slice slices[];
  __shared__ T dictionary[kValues == Values::coded ? kDictionarySize : 1];
  __shared__ unsigned drawn;
  T* parts = reinterpret_cast<T*>(slices + per_block);

  const std::size_t first = std::size_t{blockIdx.x} * per_block;
  const auto own = [&](std::size_t end) -> unsigned {
    return end > first ? min(end - first, std::size_t{per_block}) : 0;
  };
  const unsigned count = own(layout.slice_count);
  const unsigned bundled = own(std::size_t{layout.bundle_count} * kBundleSlices);

  if (threadIdx.x < count) slices[threadIdx.x] = layout.slices[first + threadIdx.x];
  if (kValues != Values::plain && threadIdx.x < sizeof dictionary / sizeof(T)) {
    dictionary[threadIdx.x] = static_cast<const T*>(layout.dictionary)[threadIdx.x];
  }
  if (threadIdx.x == 0) drawn = blockDim.x / kLanes;
  __syncthreads();

  // The shuffle also tells the compiler that a warp branches as one, which saves registers.
  unsigned next = threadIdx.x / kLanes;
  for (unsigned i = 0; (i = __shfl_sync(kFullWarp, next, 0)) < count;) {
    multiply_slice<kValues>(__builtin_bit_cast(Slice, reinterpret_cast<const uint4*>(slices)[i]),
                            layout.payload, dictionary, operands, i < bundled, parts[i]);
    // Unlike atomicAdd, this is not wrapped in code that merges a warp's calls.
    if (lane() == 0) next = atomicInc(&drawn, 1U << 31);
  }

  if (bundled == 0) return;
  __syncthreads();
  const unsigned start = threadIdx.x * kBundleSlices;
  if (start < bundled) finish_bundle(layout, operands, bundle_sums, first + start, parts + start);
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
