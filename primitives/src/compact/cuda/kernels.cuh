// Compactions in one launch: the scan's tiles and look-back, over the counts of marked elements.
//
// A tile posts its count only once its input has arrived, since later tiles may then overwrite it.
#pragma once

#include <cstdint>

#include "compact/backend.hpp"
#include "compact/condition.hpp"
#include "scan/cuda/flags.cuh"
#include "scan/cuda/ranks.cuh"
#include "scan/cuda/tile.cuh"

namespace upsweep::detail {

template <class T>
struct Compaction {
  Tiling tiling;
  const T* input;
  T* output;
  Tally tally;
  Board board;
};

/// An output of 4- or 8-byte integers, or none.
struct Numbers {
  void* data = nullptr;
  bool wide = false;

  static Numbers of(Span span) { return {span.data, size_of(span.type) == 8}; }

  __device__ void set(std::uint64_t index, std::uint64_t number) const {
    if (wide) {
      static_cast<std::uint64_t*>(data)[index] = number;
    } else {
      static_cast<std::uint32_t*>(data)[index] = static_cast<std::uint32_t>(number);
    }
  }
};

/// One block's part of a compaction. Every thread makes every call.
template <class T>
struct CompactTile {
  const Compaction<T>& job;
  Ranks::Counting look_back;
  TileRange range;
  Tile<T> tile;
  Marks marks;

  __device__ explicit CompactTile(const Compaction<T>& whole)
      : job(whole),
        look_back(job.board, job.tiling),
        range(job.tiling),
        tile(job.tiling, range, {.index = range.begin}),
        marks(tile.end(), job.tiling) {}

  __device__ void start_loading() const {
    tile.start_loading(job.input);
    prefetch_ahead(job.tiling, job.input, sizeof(T));
  }

  /// Waits for the tile, and gives each pack the marks `marks_of(first element, pack)`.
  template <class MarksOf>
  __device__ void mark_packs(const MarksOf& marks_of) const {
    tile.finish_loading();
#pragma unroll 3
    for (unsigned step = 0; step < job.tiling.packs; ++step) {
      const unsigned pack = threadIdx.x + (step * kTileThreads);
      const unsigned first = pack * kLanes<T>;
      unsigned bits = marks_of(first, tile.packs()[pack]);
      if (range.is_last) bits &= (1U << min(range.count - min(first, range.count), kLanes<T>)) - 1;
      bits = pool_marks<T>(bits);
      if (leads_pool<T>()) marks.word(first / kWarpSize) = bits;
    }
    __syncthreads();
  }

  __device__ void keep(const Ranked& at) const {
    job.output[at.rank] = tile.elements()[at.element];
  }

  __device__ void keep_marked() {
    Ranks ranks(marks, job.tiling);
    if (ranks.count(look_back, job.tally))
      ranks.for_each_marked([&](const Ranked& at) { keep(at); });
  }
};

template <class T>
__global__ void __launch_bounds__(kTileThreads, kTilesPerMultiprocessor)
    keep_flagged_tiles(Compaction<T> job, Flags flags, const std::int64_t* limit) {
  // The count may replace the limit. Blocks that see that have no work under either.
  if (limit != nullptr) job.tiling.cover(limited(job.tiling.length, limit));
  if (blockIdx.x >= job.tiling.tiles) return;
  CompactTile<T> own(job);

  // Flags first: where few are set, most of the input need not be read.
  flags.mark_flags(own.marks, job.tiling, own.range.begin, own.range.count);
  __syncthreads();
  const auto is_needed = [&](unsigned pack) { return own.marks.template of_pack<T>(pack) != 0; };
  own.tile.start_loading(job.input, is_needed);
  // Where many packs of this tile are needed, those of the tiles ahead probably are too.
  if (__popc(__ballot_sync(kFullWarp, is_needed(threadIdx.x))) >= kWarpSize / 4) {
    prefetch_ahead(job.tiling, job.input, sizeof(T));
  }
  own.tile.finish_loading();
  own.keep_marked();
}

template <class T>
__global__ void __launch_bounds__(kTileThreads, kTilesPerMultiprocessor)
    keep_if_tiles(Compaction<T> job, Condition<T> condition) {
  CompactTile<T> own(job);
  own.start_loading();
  own.mark_packs([&](unsigned /*first*/, uint4 pack) {
    const Pack<T> lanes = unpack<T>(pack);
    unsigned bits = 0;
#pragma unroll
    for (unsigned i = 0; i < lanes.size(); ++i) bits |= (condition(lanes[i]) ? 1U : 0U) << i;
    return bits;
  });
  own.keep_marked();
}

template <class T>
__global__ void __launch_bounds__(kTileThreads, kTilesPerMultiprocessor)
    partition_tiles(Compaction<T> job, Flags flags, T* rest, std::size_t rest_room) {
  CompactTile<T> own(job);
  own.start_loading();
  flags.mark_flags(own.marks, job.tiling, own.range.begin, own.range.count);
  own.tile.finish_loading();
  Ranks ranks(own.marks, job.tiling);
  if (!ranks.count(own.look_back, job.tally)) return;
  bool fits = true;
  ranks.for_each([&](const Ranked& at) {
    if (at.element >= own.range.count) return;
    const std::uint64_t rest_rank = at.position - at.rank;
    if (at.is_marked || rest_rank < rest_room) {
      *(at.is_marked ? job.output + at.rank : rest + rest_rank) = own.tile.elements()[at.element];
    } else {
      fits = false;
    }
  });
  if (!fits) job.tally.too_short.raise();
}

/// Marks the element of each run that is walked last.
template <class T>
__device__ void mark_runs(const CompactTile<T>& own) {
  const Tiling& tiling = own.job.tiling;
  const TileRange& range = own.range;
  const std::size_t beyond = tiling.backward ? range.begin - 1 : range.begin + range.count;
  const bool ends_walk = beyond >= tiling.length;
  const T next_tile = ends_walk ? T{} : own.job.input[beyond];
  own.mark_packs([&](unsigned first, uint4 pack) {
    const unsigned index = tiling.backward ? first - 1 : first + kLanes<T>;
    const T next = index < tiling.elements ? own.tile.elements()[index] : next_tile;
    const unsigned changes = non_zero_lanes<T>(lane_changes(pack, next));
    if (tiling.backward) return changes;
    return (changes >> 1) | (unpack<T>(pack).back() != next ? 1U << (kLanes<T> - 1) : 0);
  });
  if (!ends_walk) return;
  if (threadIdx.x == 0) own.marks.set(tiling.backward ? 0 : range.count - 1);
  __syncthreads();
}

template <class T>
__global__ void __launch_bounds__(kTileThreads, kTilesPerMultiprocessor)
    encode_run_tiles(Compaction<T> job, Numbers lengths, Board second_board) {
  CompactTile<T> own(job);
  Ranks::Counting second_look_back(second_board, job.tiling);
  own.start_loading();
  mark_runs(own);
  if (lengths.data == nullptr) return own.keep_marked();

  Ranks ranks(own.marks, job.tiling);
  const bool fits = ranks.count(own.look_back, job.tally);
  ranks.measure_gaps(second_look_back);
  if (!fits) return;
  ranks.for_each_marked([&](const Ranked& at) {
    own.keep(at);
    lengths.set(at.rank, at.gap);
  });
}

/// Its tiles are only marks.
static __global__ void __launch_bounds__(kTileThreads, kTilesPerMultiprocessor)
    list_flagged_tiles(Tiling tiling, Flags flags, Numbers indices, Tally tally, Board board) {
  Ranks::Counting look_back(board, tiling);
  const TileRange range(tiling);
  const Marks marks(reinterpret_cast<unsigned*>(dynamic_shared_memory()), tiling);
  flags.mark_flags(marks, tiling, range.begin, range.count);
  __syncthreads();
  Ranks ranks(marks, tiling);
  if (!ranks.count(look_back, tally)) return;
  ranks.for_each_marked([&](const Ranked& at) { indices.set(at.rank, range.begin + at.element); });
}

}  // namespace upsweep::detail
