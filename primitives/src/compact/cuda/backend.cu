// Compaction in one launch: the scan's tiles and look-back, over the counts of flagged elements.
#include "compact/backend.hpp"
#include "scan/cuda/look_back.cuh"
#include "scan/cuda/marks.cuh"
#include "scan/cuda/tile.cuh"
#include "scan/operators.hpp"

namespace upsweep::detail {
namespace {

template <class T>
struct Destination {
  T* elements;
  std::size_t room;
  std::uint64_t* count;
  Fault too_short;
};

template <class T>
__global__ void __launch_bounds__(kTileThreads, kTilesPerMultiprocessor)
    compact_tiles(Tiling tiling, const T* input, Integers flags, Destination<T> output,
                  Board board) {
  LookBack<Sum<std::uint64_t>> look_back(board);
  const TileRange range(tiling);
  const Tile<T> tile(tiling, range, {.index = range.begin});
  const Marks marks(tile.end(), tiling);

  // Flags first: where few are set, most of the input need not be read.
  prefetch_ahead(tiling, flags.data, flags.bytes);
  marks.read_flags(flags, range.begin, range.count);
  __syncthreads();
  tile.start_loading(input, [&](unsigned pack) { return marks.of_pack<T>(pack) != 0; });
  // Where many packs of this tile are needed, those of the tiles ahead probably are too.
  if (__popc(__ballot_sync(kFullWarp, marks.of_pack<T>(threadIdx.x) != 0)) >= kWarpSize / 4) {
    prefetch_ahead(tiling, input, sizeof(T));
  }

  // Each warp takes consecutive words of marks, in the order of the output.
  const unsigned lane = threadIdx.x % kWarpSize;
  const unsigned words = marks.word_count() / (kTileThreads / kWarpSize);
  const auto word_at = [&, first = threadIdx.x / kWarpSize * words](unsigned step) {
    return tiling.backward ? marks.word_count() - 1 - first - step : first + step;
  };
  unsigned kept = 0;
#pragma unroll 1
  for (unsigned step = lane; step < words; step += kWarpSize) {
    kept += __popc(marks.word(word_at(step)));
  }

  // Posting the count lets later tiles overwrite this one's input, so that must have arrived.
  tile.finish_loading();
  const std::uint64_t before = look_back.exclusive_scan({kept, 0});
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == kTileThreads - 1) {
    *output.count = before + kept;
    if (before + kept > output.room) output.too_short.raise();
  }

  if (__any_sync(kFullWarp, before + kept > output.room)) return;
  T* const target = output.elements + __shfl_sync(kFullWarp, before, 0);
  const unsigned own_bit = 1U << lane;
  const unsigned earlier_bits = tiling.backward ? ~(own_bit | (own_bit - 1)) : own_bit - 1;
  unsigned written = 0;
#pragma unroll 4
  for (unsigned step = 0; step < words; ++step) {
    const unsigned word = word_at(step);
    const unsigned bits = marks.word(word);
    if ((bits & own_bit) != 0) {
      target[written + __popc(bits & earlier_bits)] = tile.elements()[(word * kWarpSize) + lane];
    }
    written += __popc(bits);
  }
}

class CudaCompact final : public CompactBackend {
 public:
  CudaCompact(CudaQueue& queue, const CompactConfig& config)
      : queue_(queue), config_(config), memory_(queue) {}

  void reserve(std::size_t capacity) override { memory_.reserve(capacity * size_of(config_.type)); }

  void compact(ConstSpan input, ConstSpan flags, Span output, std::uint64_t* count) override {
    with_bits(config_.type, [&]<class T>() {
      const Tiling tiling = Tiling::of(queue_.gpu(), input.length, sizeof(T), config_.backward);
      const Shape shape{.blocks = tiling.tiles(),
                        .threads = kTileThreads,
                        .shared_bytes = tiling.tile_bytes() + tiling.mark_bytes()};
      launch(queue_, compact_tiles<T>, shape, tiling, input.as<T>(), Integers::of(flags),
             Destination<T>{output.as<T>(), output.length, count, queue_.fault(kOutputTooShort)},
             memory_.board());
    });
  }

 private:
  CudaQueue& queue_;
  CompactConfig config_;
  BoardMemory memory_;
};

}  // namespace

std::unique_ptr<CompactBackend> CompactBackend::cuda(CudaQueue& queue,
                                                     const CompactConfig& config) {
  return std::make_unique<CudaCompact>(queue, config);
}

}  // namespace upsweep::detail
