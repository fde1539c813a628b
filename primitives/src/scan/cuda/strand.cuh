// The part of a tile that one thread walks.
#pragma once

#include "scan/cuda/marks.cuh"
#include "scan/cuda/tile.cuh"

namespace upsweep::detail {

/// A thread's consecutive packs of the block's first tile, with their elements and marks in the
/// scan's order.
template <class T, bool kMarked>
class Strand {
 public:
  __device__ Strand(const Tiling& tiling, const Marks& marks)
      : marks_(marks),
        backward_(tiling.backward),
        first_(backward_ ? ((kTileThreads - threadIdx.x) * tiling.packs) - 1
                         : threadIdx.x * tiling.packs) {}

  [[nodiscard]] __device__ Pack<T> read(unsigned step) const {
    return unpack<T>(oriented(dynamic_shared_memory()[index(step)]));
  }

  __device__ void write(unsigned step, const Pack<T>& pack) const {
    dynamic_shared_memory()[index(step)] = oriented(cuda::std::bit_cast<uint4>(pack));
  }

  [[nodiscard]] __device__ unsigned marks(unsigned step) const {
    if (!kMarked) return 0;
    const unsigned bits = marks_.of_pack<T>(index(step));
    return backward_ ? __brev(bits) >> (kWarpSize - kLanes<T>) : bits;
  }

  /// Of the pack in the tile.
  [[nodiscard]] __device__ unsigned index(unsigned step) const {
    return backward_ ? first_ - step : first_ + step;
  }

 private:
  __device__ uint4 oriented(uint4 bits) const { return backward_ ? reverse_lanes<T>(bits) : bits; }

  Marks marks_;
  bool backward_;
  unsigned first_;
};

}  // namespace upsweep::detail
