// Totals elements straight from global memory.
#pragma once

#include <cstddef>

#include "scan/cuda/pack.cuh"

namespace upsweep::detail {

/// Per thread.
inline constexpr unsigned kPacksInFlight = 4;

/// The elements from `begin` up to `end`.
struct Extent {
  std::size_t begin;
  std::size_t end;
};

/// Packs are cut from element 0 on, so alignment changes how they load but not what they hold.
template <bool kAligned, class T>
__device__ uint4 load_pack(const T* input, std::size_t pack) {
  if constexpr (kAligned) {
    return __ldg(reinterpret_cast<const uint4*>(input) + pack);
  } else {
    Pack<T> lanes;
#pragma unroll
    for (unsigned i = 0; i < kLanes<T>; ++i) lanes[i] = __ldg(input + (pack * kLanes<T>)+i);
    return cuda::std::bit_cast<uint4>(lanes);
  }
}

/// Totals every `stride`-th pack from `pack` up to `end`.
template <bool kAligned, class Operator, class T>
__device__ auto total_packs(const Operator& op, const T* input, std::size_t pack, std::size_t end,
                            unsigned stride) {
  // A misaligned pack arrives in a register for each lane.
  constexpr unsigned kBatch = kAligned || sizeof(T) >= 4 ? kPacksInFlight : sizeof(T);
  auto total = Operator::kNeutral;
#pragma unroll 1
  for (; pack < end; pack += kBatch * stride) {
    const auto left = static_cast<unsigned>(min(end - pack, std::size_t{kBatch * stride}));
    uint4 batch[kBatch] = {};
#pragma unroll
    for (unsigned k = 0; k < kBatch; ++k) {
      if (k * stride < left) batch[k] = load_pack<kAligned>(input, pack + (k * stride));
    }
#pragma unroll
    for (unsigned k = 0; k < kBatch; ++k) {
      auto with_pack = total;
#pragma unroll
      for (const T x : unpack<T>(batch[k])) with_pack = Operator::apply(with_pack, op.encode(x));
      if (k * stride < left) total = with_pack;
    }
  }
  return total;
}

/// The share of number `thread` among `threads`, which are at least a warp.
template <class Operator, class T>
__device__ auto thread_total(const Operator& op, const T* input, Extent extent, unsigned thread,
                             unsigned threads) {
  // All but a few elements at each end lie in whole packs.
  const std::size_t first_pack = ceil_div(extent.begin, kLanes<T>);
  const std::size_t end_pack = max(extent.end / kLanes<T>, first_pack);
  std::size_t loose = extent.begin + thread;
  if (loose >= first_pack * kLanes<T>) loose += (end_pack - first_pack) * kLanes<T>;
  const T element = loose < extent.end ? __ldg(input + loose) : T{};

  const auto total = bytes_to_alignment(input) == 0
                         ? total_packs<true>(op, input, first_pack + thread, end_pack, threads)
                         : total_packs<false>(op, input, first_pack + thread, end_pack, threads);
  return loose < extent.end ? Operator::apply(total, op.encode(element)) : total;
}

}  // namespace upsweep::detail
