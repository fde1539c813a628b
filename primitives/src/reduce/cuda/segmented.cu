// The scan's tiles, with a mark on the last element of each segment. The segment's total takes the
// place of that element in shared memory, and goes to the results from there.
#include "reduce/cuda/segmented.cuh"

#include "scan/cuda/offsets.cuh"
#include "scan/cuda/ranks.cuh"
#include "scan/cuda/runs.cuh"
#include "scan/cuda/strand.cuh"

namespace upsweep::detail {
namespace {

/// Totals the segments that end in a thread's strand.
template <class Operator, class T = typename Operator::Element>
class StrandTotals {
 public:
  /// The first of them still lacks its elements in earlier strands.
  __device__ StrandTotals(const Operator& op, const Tiling& tiling, const Marks& marks) : op_(op) {
    const Strand<T, true> strand(tiling, marks);
#pragma unroll 3
    for (unsigned step = 0; step < tiling.packs; ++step) {
      Pack<T> pack = strand.read(step);
      const unsigned ends = strand.marks(step);
      if (!__any_sync(kFullWarp, ends != 0)) {
#pragma unroll
        for (const T element : pack) add(element);
        continue;
      }
      if (open_.restarts == 0) {
        first_end_ = (strand.index(step) * kLanes<T>)+__ffs(static_cast<int>(ends)) - 1;
      }
      open_.restarts |= ends;
#pragma unroll
      for (unsigned lane = 0; lane < kLanes<T>; ++lane) {
        add(pack[lane]);
        pack[lane] = op.decode(open_.value);
        if ((ends >> lane & 1) != 0) open_.value = Operator::kNeutral;
      }
      strand.write(step, pack);
    }
  }

  [[nodiscard]] __device__ GridScan<Operator> scan(const LookBack<Operator>& look_back) const {
    return {look_back, open_, true};
  }

  /// Called by the whole block. The totals in a warp's strands are complete afterwards.
  __device__ void complete(const Tile<T>& tile, const GridScan<Operator>& scan) const {
    const auto before = scan.before();
    if (open_.restarts != 0) {
      T& first = tile.elements()[first_end_];
      first = op_.decode(Operator::apply(before, op_.encode(first)));
    }
    __syncwarp();
  }

 private:
  __device__ void add(T element) {
    open_.value = Operator::apply(open_.value, op_.encode(element));
  }

  Operator op_;
  /// Of the elements after the last mark.
  Partial<Operator> open_ = Partial<Operator>::nothing();
  unsigned first_end_ = 0;
};

/// Lets the compiler leave out the code for going backward.
__device__ Tiling forward(Tiling tiling) {
  tiling.backward = false;
  return tiling;
}

template <class Operator, class T = typename Operator::Element>
__global__ void __launch_bounds__(kTileThreads, kTilesPerMultiprocessor)
    reduce_by_offsets(Operator op, Tiling any_tiling, const T* input, SegmentOffsets offsets,
                      T* results, Board board) {
  const Tiling tiling = forward(any_tiling);
  const auto write_identity = [&](std::size_t segment) { results[segment] = op.decode(op.start); };
  if (blockIdx.x >= tiling.tiles) return offsets.check(tiling, write_identity);
  const LookBack<Operator> look_back(board, tiling.tiles, Closing::by_count);
  const TileRange range(tiling);
  const Tile<T> tile(tiling, range, {.index = range.begin});
  const Marks marks(tile.end(), tiling);

  tile.start_loading(input);
  prefetch_ahead(tiling, input, sizeof(T));
  offsets.mark(marks, tiling, range.begin + 1, range.count, write_identity);
  tile.finish_loading();
  const StrandTotals totals(op, tiling, marks);
  totals.complete(tile, totals.scan(look_back));
  __syncthreads();
  offsets.for_each_end(range.begin + 1, range.count, [&](unsigned element, std::size_t segment) {
    results[segment] = tile.elements()[element];
  });
}

template <class Operator, class T = typename Operator::Element>
__global__ void __launch_bounds__(kTileThreads, kTilesPerMultiprocessor)
    reduce_by_key(Operator op, Tiling any_tiling, Integers keys, const T* input, void* unique_keys,
                  T* results, Tally tally, Board board, Board second_board) {
  const Tiling tiling = forward(any_tiling);
  constexpr unsigned kPauseNanos = 1200;
  const Counting counting(board, tiling.tiles, Closing::by_last_tile, kPauseNanos);
  const LookBack<Operator> look_back(second_board, tiling.tiles, Closing::by_first_board,
                                     kPauseNanos);
  const TileRange range(tiling);
  const Placement placement{.index = range.begin};
  const Tile<T> tile(tiling, range, placement);
  const Marks marks(tile.end() + (tiling.elements * keys.bytes / kPackBytes), tiling);

  tile.start_loading(input);
  keys.visit([&]<class Key>(const Key* array) {
    const Tile<Key> key_tile(tiling, range, placement, tile.end());
    key_tile.start_loading(array);
    prefetch_ahead(tiling, input, sizeof(T));
    prefetch_ahead(tiling, array, sizeof(Key));
    mark_runs(marks, tiling, range, key_tile, array);
  });
  // Longer lists would leave room for one tile less on a multiprocessor.
  Ranks<224> ranks(marks, tiling);
  const StrandTotals totals(op, tiling, marks);
  const GridScan scan = totals.scan(look_back);
  ranks.look_back(counting);
  totals.complete(tile, scan);
  if (!ranks.fit(tally)) return;
  keys.visit([&]<class Key>(const Key* /*array*/) {
    const Tile<Key> key_tile(tiling, range, placement, tile.end());
    ranks.for_each_marked([&](const Ranked& at) {
      static_cast<Key*>(unique_keys)[at.rank] = key_tile.elements()[at.element];
      results[at.rank] = tile.elements()[at.element];
    });
  });
}

}  // namespace

void CudaSegmentedReduce::by_offsets(ConstSpan input, ConstSpan offsets, Span results) {
  if (suits_blocks(input, offsets.length - 1)) return by_blocks(input, offsets, results);
  const Tiling tiling = Tiling::of(queue_.gpu(), input.length, {size_of(input.type)}, false);
  const SegmentOffsets segments(offsets, tiling, queue_.fault(kBadReduceOffsets));
  with_operator(config_, [&]<class Operator>(const Operator& op) {
    using T = typename Operator::Element;
    launch(queue_, reduce_by_offsets<Operator>, marked_shape(tiling, segments.blocks(tiling)), op,
           tiling, input.as<T>(), segments, results.as<T>(), memory_.board());
  });
}

void CudaSegmentedReduce::by_key(const KeyedReduction& job) {
  const std::size_t bytes = size_of(job.input.type);
  const std::size_t key_bytes = size_of(job.keys.type);
  const Tiling tiling =
      Tiling::of(queue_.gpu(), job.input.length,
                 {.element = bytes, .read = bytes + key_bytes, .key = key_bytes}, false);
  const Tally tally{job.count.as<std::uint64_t>(), job.room(), queue_.fault(kResultsTooShort)};
  with_operator(config_, [&]<class Operator>(const Operator& op) {
    using T = typename Operator::Element;
    launch(queue_, reduce_by_key<Operator>, marked_shape(tiling, tiling.tiles, key_bytes), op,
           tiling, Integers::of(job.keys), job.input.as<T>(), job.unique_keys.data,
           job.results.as<T>(), tally, memory_.board(), memory_.second_board());
  });
}

}  // namespace upsweep::detail
