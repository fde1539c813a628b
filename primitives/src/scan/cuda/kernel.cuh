// The scan kernel: one launch, which reads and writes each element once.
#pragma once

#include <cstdint>
#include <type_traits>

#include "scan/cuda/look_back.cuh"
#include "scan/cuda/segments.cuh"
#include "scan/cuda/strand.cuh"
#include "scan/cuda/tile.cuh"

namespace upsweep::detail {

/// A scan of 8-byte integers may read 4-byte ones.
struct ScanInput {
  const void* data;
  bool is_narrow;
  bool is_signed;

  template <class T>
  __device__ void start_loading(const Tile<T>& tile) const {
    if constexpr (std::is_same_v<T, std::uint64_t>) {
      if (is_narrow) return tile.load_widened(static_cast<const std::int32_t*>(data), is_signed);
    }
    tile.start_loading(static_cast<const T*>(data));
  }
};

template <class Operator, class Segments, class T = typename Operator::Element>
__global__ void __launch_bounds__(kTileThreads, kTilesPerMultiprocessor)
    scan_tiles(Operator op, bool exclusive, Tiling tiling, ScanInput input, T* output,
               Segments segments, Board board) {
  using Value = typename Operator::Value;
  constexpr bool kListed = std::is_same_v<Segments, ListedSegments>;
  constexpr bool kRows = std::is_same_v<Segments, RowSegments>;
  if constexpr (kListed) {
    if (blockIdx.x >= tiling.tiles) return segments.offsets.check(tiling);
  }
  const LookBack<Operator> look_back(board, tiling.tiles,
                                     kListed || kRows ? Closing::by_count : Closing::by_last_tile);
  const TileRange range(tiling);
  Placement placement{.index = range.begin};
  if constexpr (kRows) placement = segments.template place<T>(tiling, range);
  const Tile<T> tile(tiling, range, placement);
  const Marks marks(tile.end(), tiling);

  input.start_loading(tile);
  const unsigned input_bytes = input.is_narrow ? 4 : sizeof(T);
  if constexpr (kRows) {
    segments.template prefetch_input<T>(tiling, input.data, input_bytes);
    segments.mark(marks, tiling, placement);
  } else {
    prefetch_ahead(tiling, input.data, input_bytes);
  }
  tile.pad(op.decode(Operator::kNeutral));
  if constexpr (kListed) segments.mark(marks, tiling, range);
  tile.finish_loading();

  const Strand<T, kListed || kRows> strand(tiling, marks);
  auto total = Partial<Operator>::nothing();
#pragma unroll 2
  for (unsigned step = 0; step < tiling.packs; ++step) {
    const Pack<T> pack = strand.read(step);
    const unsigned restarts = strand.marks(step);
    total.restarts |= restarts;
#pragma unroll
    for (unsigned lane = 0; lane < kLanes<T>; ++lane) {
      const Value value = op.encode(pack[lane]);
      total.value = (restarts >> lane & 1) != 0 ? value : Operator::apply(total.value, value);
    }
  }

  Value running = Operator::apply(op.start, GridScan(look_back, total).before());
#pragma unroll 2
  for (unsigned step = 0; step < tiling.packs; ++step) {
    Pack<T> pack = strand.read(step);
    const unsigned restarts = strand.marks(step);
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
