// Compactions in one launch: the scan's tiles and look-back, over the counts of marked elements.
//
// A tile posts its count only once its input has arrived, since later tiles may then overwrite it.
#pragma once

#include <cstdint>

#include "compact/backend.hpp"
#include "compact/condition.hpp"
#include "scan/cuda/flags.cuh"
#include "scan/cuda/ranks.cuh"
#include "scan/cuda/runs.cuh"
#include "scan/cuda/tile.cuh"

namespace upsweep::detail {

/// Before a look-back.
inline constexpr unsigned kPauseNanos = 800;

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

__device__ inline Ranks<> rank_marks(const Marks& marks, const Tiling& tiling,
                                     const Counting& counting) {
  const Ranks ranks(marks, tiling);
  __syncthreads();
  ranks.look_back(counting);
  __syncthreads();
  return ranks;
}

/// One block's part of a compaction. Every thread makes every call.
template <class T>
struct CompactTile {
  const Compaction<T>& job;
  Counting counting;
  TileRange range;
  Tile<T> tile;
  Marks marks;

  __device__ explicit CompactTile(const Compaction<T>& whole)
      : job(whole),
        counting(job.board, job.tiling.tiles, Closing::by_last_tile, kPauseNanos),
        range(job.tiling),
        tile(job.tiling, range, {.index = range.begin}),
        marks(tile.end(), job.tiling) {}

  __device__ void start_loading() const {
    tile.start_loading(job.input);
    prefetch_ahead(job.tiling, job.input, sizeof(T));
  }

  __device__ void keep(const Ranked& at) const {
    job.output[at.rank] = tile.elements()[at.element];
  }

  __device__ void keep_marked() const {
    Ranks ranks = rank_marks(marks, job.tiling, counting);
    if (ranks.fit(job.tally)) ranks.for_each_marked([&](const Ranked& at) { keep(at); });
  }
};

template <class T>
__global__ void __launch_bounds__(kTileThreads, kTilesPerMultiprocessor)
    keep_flagged_tiles(Compaction<T> job, Flags flags, const std::int64_t* limit) {
  // The count may replace the limit. Blocks that see that have no work under either.
  if (limit != nullptr) job.tiling.cover(limited(job.tiling.length, limit));
  if (blockIdx.x >= job.tiling.tiles) return;
  const CompactTile<T> own(job);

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
  const CompactTile<T> own(job);
  own.start_loading();
  mark_packs(own.marks, job.tiling, own.range, own.tile, [&](unsigned /*first*/, uint4 pack) {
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
  const CompactTile<T> own(job);
  own.start_loading();
  flags.mark_flags(own.marks, job.tiling, own.range.begin, own.range.count);
  own.tile.finish_loading();
  Ranks ranks = rank_marks(own.marks, job.tiling, own.counting);
  if (!ranks.fit(job.tally)) return;
  ranks.for_each_marked([&](const Ranked& at) { own.keep(at); });
  bool fits = true;
  ranks.for_each_unmarked(own.range.count, [&](const Ranked& at) {
    fits = at.rank < rest_room;
    if (fits) rest[at.rank] = own.tile.elements()[at.element];
  });
  if (!fits) job.tally.too_short.raise();
}

template <class T>
__global__ void __launch_bounds__(kTileThreads, kTilesPerMultiprocessor)
    encode_run_tiles(Compaction<T> job, Numbers lengths, Board second_board) {
  const CompactTile<T> own(job);
  const Counting measuring(second_board, job.tiling.tiles, Closing::by_first_board);
  own.start_loading();
  mark_runs(own.marks, job.tiling, own.range, own.tile, job.input);
  if (lengths.data == nullptr) return own.keep_marked();

  Ranks ranks(own.marks, job.tiling, true);
  __syncthreads();
  ranks.look_back(own.counting);
  ranks.look_back_for_gap(measuring);
  __syncthreads();
  if (!ranks.fit(job.tally)) return;
  ranks.template for_each_marked<true>([&](const Ranked& at) {
    own.keep(at);
    lengths.set(at.rank, at.gap);
  });
}

}  // namespace upsweep::detail
