// The best few of the keys that a warp has seen, one in each lane.
#pragma once

#include <cstdint>

#include "runtime/cuda/block.cuh"

namespace upsweep::detail {

/// A key's code, of 4 or 8 bytes, and where it came from.
template <class Code>
struct Contender {
  static constexpr unsigned kNowhere = UINT32_MAX;

  Code code = 0;
  unsigned index = kNowhere;

  [[nodiscard]] __device__ bool exists() const { return index != kNowhere; }
};

__device__ inline std::uint32_t warp_max(std::uint32_t value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_max_sync(kFullWarp, value);
#else
  for (unsigned distance = kWarpSize / 2; distance > 0; distance /= 2) {
    value = max(value, __shfl_xor_sync(kFullWarp, value, distance));
  }
  return value;
#endif
}

__device__ inline std::uint64_t warp_max(std::uint64_t value) {
  const std::uint32_t high = warp_max(static_cast<std::uint32_t>(value >> 32));
  return std::uint64_t{high} << 32 |
         warp_max(value >> 32 == high ? static_cast<std::uint32_t>(value) : 0);
}

/// Lane `r` holds the entry of rank `r`. Of equal codes, the one offered first ranks first.
template <class Code>
class BestFew {
 public:
  /// Starts with the best of one entry from each lane.
  __device__ BestFew(unsigned k, Contender<Code> entry) : k_(k) {
    unsigned source = 0;
    size_ = min(k, __popc(__ballot_sync(kFullWarp, entry.exists())));
    bool waits = entry.exists();
    for (unsigned rank = 0; rank < size_; ++rank) {
      const unsigned lane = best_lane(waits, entry.code, floor_);
      if (lane_id() == rank) source = lane;
      waits &= lane_id() != lane;
    }
    own_ = {__shfl_sync(kFullWarp, entry.code, source),
            __shfl_sync(kFullWarp, entry.index, source)};
  }

  /// Offers `load(i)` for each `i` from `first` up to `end`.
  template <class Load>
  __device__ void take(unsigned first, unsigned end, Load load) {
    constexpr unsigned kRows = sizeof(Code) == 4 ? 8 : 4;
    for (; first < end; first += kRows * kWarpSize) {
      Contender<Code> entries[kRows];
#pragma unroll
      for (unsigned row = 0; row < kRows; ++row) {
        const unsigned i = first + (row * kWarpSize) + lane_id();
        if (i < end) entries[row] = load(i);
      }
#pragma unroll
      for (const Contender<Code>& entry : entries) offer(entry);
    }
  }

  [[nodiscard]] __device__ Contender<Code> own() const {
    return lane_id() < size_ ? own_ : Contender<Code>{};
  }

 private:
  /// The first of the lanes that wait with the highest code, which goes to `highest`.
  __device__ static unsigned best_lane(bool waits, Code code, Code& highest) {
    highest = warp_max(waits ? code : 0);
    return __ffs(__ballot_sync(kFullWarp, waits && code == highest)) - 1;
  }

  /// The best go in first, so that even ascending keys take at most `k` insertions.
  __device__ void offer(Contender<Code> entry) {
    bool waits = entry.exists();
    while (__any_sync(kFullWarp, waits &= entry.code > floor_ || size_ < k_)) {
      Contender<Code> best;
      const unsigned lane = best_lane(waits, entry.code, best.code);
      best.index = __shfl_sync(kFullWarp, entry.index, lane);
      const unsigned rank =
          __popc(__ballot_sync(kFullWarp, lane_id() < size_ && own_.code >= best.code));
      const Contender<Code> above{__shfl_up_sync(kFullWarp, own_.code, 1),
                                  __shfl_up_sync(kFullWarp, own_.index, 1)};
      if (lane_id() >= rank) own_ = lane_id() == rank ? best : above;
      size_ = min(size_ + 1, k_);
      floor_ = __shfl_sync(kFullWarp, own_.code, size_ - 1);
      waits &= lane_id() != lane;
    }
  }

  unsigned k_;
  unsigned size_;
  /// The code of the last entry.
  Code floor_ = 0;
  Contender<Code> own_;
};

}  // namespace upsweep::detail
