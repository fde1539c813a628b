// Sorts short lists by counting each entry's betters. That is quadratic, but spreads over the
// whole GPU with no exchange between blocks.
#pragma once

#include "select/cuda/problem.cuh"

namespace upsweep::detail::selection {

/// The entries that a block ranks at a time: one for each lane.
inline constexpr unsigned kRankedTogether = kWarpSize;

template <class Key>
struct RankStorage {
  Entry<Key> others[kWarps][kWarpSize];
  unsigned betters[kWarps][kWarpSize];
};

/// The whole block ranks kRankedTogether entries from `first` on among `list(0)` to
/// `list(length - 1)`, and calls `emit(rank, entry)` for each. Every warp takes a share of the
/// list.
template <class Key, class List, class Emit>
__device__ void rank_entries(RankStorage<Key>& storage, const List& list, unsigned length,
                             unsigned first, const Emit& emit) {
  constexpr unsigned kUnroll = 8;
  const auto load = [&](unsigned i, unsigned end) {
    return i < end ? list(i) : Entry<Key>::last();
  };
  const unsigned share = (length + kWarps - 1) / kWarps;
  const unsigned begin = warp_id() * share;
  const unsigned end = min(length, begin + share);
  const Entry<Key> own = load(first + lane_id(), length);
  Entry<Key> next = load(begin + lane_id(), end);
  unsigned betters = 0;
  for (unsigned at = begin; at < end; at += kWarpSize) {
    storage.others[warp_id()][lane_id()] = next;
    __syncwarp();
    next = load(at + kWarpSize + lane_id(), end);
#pragma unroll 1
    for (unsigned i = 0; i < min(kWarpSize, end - at); i += kUnroll) {
#pragma unroll
      for (unsigned j = 0; j < kUnroll; ++j)
        betters -= storage.others[warp_id()][i + j].borrow(own);
    }
    __syncwarp();
  }
  storage.betters[warp_id()][lane_id()] = betters;
  __syncthreads();
  if (warp_id() == 0 && first + lane_id() < length) {
#pragma unroll
    for (unsigned other = 1; other < kWarps; ++other) betters += storage.betters[other][lane_id()];
    emit(betters, own);
  }
  __syncthreads();
}

/// The grid ranks a whole list.
template <class Key, class List, class Emit>
__device__ void rank_list(RankStorage<Key>& storage, const List& list, unsigned length,
                          const Emit& emit) {
  const unsigned step = gridDim.x * kRankedTogether;
  for (unsigned first = blockIdx.x * kRankedTogether; first < length; first += step) {
    rank_entries(storage, list, length, first, emit);
  }
}

/// Selects and sorts from a short input.
template <class Key>
__global__ void __launch_bounds__(kThreads) select_directly(Problem<Key> problem) {
  __shared__ RankStorage<Key> storage;
  rank_list(
      storage, [&](unsigned i) { return problem.entry(i); }, static_cast<unsigned>(problem.length),
      [&](unsigned rank, const Entry<Key>& entry) { problem.store(rank, entry); });
}

}  // namespace upsweep::detail::selection
