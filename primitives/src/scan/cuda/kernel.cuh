// The scan kernel: one launch, which reads and writes each element once.
#pragma once

#include "scan/cuda/look_back.cuh"
#include "scan/cuda/segments.cuh"
#include "scan/cuda/tile.cuh"

namespace upsweep::detail {

/// A thread's consecutive packs of the tile, with their elements and marks in the scan's order.
template <class T, bool kSegmented>
class Strand {
 public:
  __device__ Strand(const Tiling& tiling, const Marks& marks)
      : marks_(marks),
        backward_(tiling.backward),
        first_(backward_ ? ((kTileThreads - threadIdx.x) * tiling.packs) - 1
                         : threadIdx.x * tiling.packs) {}

  [[nodiscard]] __device__ Pack<T> read(unsigned step) const {
    return unpack<T>(oriented(Tile<T>::packs()[index(step)]));
  }

  __device__ void write(unsigned step, const Pack<T>& pack) const {
    Tile<T>::packs()[index(step)] = oriented(cuda::std::bit_cast<uint4>(pack));
  }

  [[nodiscard]] __device__ unsigned restarts(unsigned step) const {
    if (!kSegmented) return 0;
    const unsigned bits = marks_.of_pack<T>(index(step));
    return backward_ ? __brev(bits) >> (kWarpSize - kLanes<T>) : bits;
  }

 private:
  __device__ unsigned index(unsigned step) const {
    return backward_ ? first_ - step : first_ + step;
  }

  __device__ uint4 oriented(uint4 bits) const { return backward_ ? reverse_lanes<T>(bits) : bits; }

  Marks marks_;
  bool backward_;
  unsigned first_;
};

template <class Operator, bool kSegmented, class T = typename Operator::Element>
__global__ void __launch_bounds__(kTileThreads, kTilesPerMultiprocessor)
    scan_tiles(Operator op, bool exclusive, Tiling tiling, const T* input, T* output,
               Segments segments, Board board) {
  using Value = typename Operator::Value;
  LookBack<Operator> look_back(board);
  const TileRange range(tiling);
  const Placement placement =
      kSegmented ? segments.place<T>(tiling, range) : Placement{.index = range.begin};
  const Tile<T> tile(tiling, range, placement);
  const Marks marks(tile.end(), tiling);

  tile.start_loading(input, [](unsigned /*pack*/) { return true; });
  if (placement.gap == 0) prefetch_ahead(tiling, input, sizeof(T));
  tile.pad(op.decode(Operator::kNeutral));
  if constexpr (kSegmented) segments.mark(marks, tiling, range, placement);
  tile.finish_loading();

  const Strand<T, kSegmented> strand(tiling, marks);
  Partial<Value> total{Operator::kNeutral, 0};
#pragma unroll 2
  for (unsigned step = 0; step < tiling.packs; ++step) {
    const Pack<T> pack = strand.read(step);
    const unsigned restarts = strand.restarts(step);
    total.restarts |= restarts;
#pragma unroll
    for (unsigned lane = 0; lane < kLanes<T>; ++lane) {
      const Value value = op.encode(pack[lane]);
      total.value = (restarts >> lane & 1) != 0 ? value : Operator::apply(total.value, value);
    }
  }

  Value running = Operator::apply(op.start, look_back.exclusive_scan(total));
#pragma unroll 2
  for (unsigned step = 0; step < tiling.packs; ++step) {
    Pack<T> pack = strand.read(step);
    const unsigned restarts = strand.restarts(step);
#pragma unroll
    for (unsigned lane = 0; lane < kLanes<T>; ++lane) {
      const Value before = (restarts >> lane & 1) != 0 ? op.start : running;
      running = Operator::apply(before, op.encode(pack[lane]));
      pack[lane] = op.decode(exclusive ? before : running);
    }
    strand.write(step, pack);
  }
  tile.store(output);
}

}  // namespace upsweep::detail
