// The layout for any large matrix: CSR's entries in their own order, cut up whatever the rows.
//
// A tile is the work of a warp, and each lane has 16 adjacent entries of it. So nothing is padded,
// and every warp has the same work. A bit for each entry says whether it ends a row. A block takes
// a panel of adjacent tiles at a time, and keeps a part of x in shared memory for it (windows.hpp);
// columns are renumbered to index that.
//
// A lane's k-th column c is stored as the offset of c + 15 - k from the tile's base, which makes
// adjacent columns equal. A tile holds either all its offsets, as narrow as they can be, or, where
// columns come in runs as those of dense blocks do, only each run's first.
#pragma once

#include <cstdint>
#include <cub/warp/warp_scan.cuh>

#include "spmv/cuda/chunk.cuh"

namespace upsweep::detail::tiles {

inline constexpr unsigned kLaneEntries = 16;
inline constexpr unsigned kTileEntries = kWarpSize * kLaneEntries;
/// The least that a GPU fetches.
inline constexpr unsigned kSector = 32;

/// A bit for each of a lane's entries.
using Marks = std::uint16_t;
/// A payload of runs begins with the marks of their starts.
inline constexpr unsigned kRunStartBytes = kWarpSize * sizeof(Marks);
/// A lane reads this much of the payload without knowing what it holds.
inline constexpr unsigned kFrontWords = 8;
inline constexpr unsigned kMostRunBytes = kWarpSize * kFrontWords * sizeof(std::uint32_t);

/// Where in a payload a lane's `word` is: the lanes have four words each, and then two at a time.
__device__ constexpr unsigned place_of_word(unsigned lane, unsigned word) {
  return place_in_chunk(lane, word, word < 4 ? 4 : 2);
}

/// How a tile tells which rows end in it.
enum class Rows : std::uint8_t {
  /// They follow one another.
  adjacent,
  /// Empty ones come between or after them, which the tile writes too. Its payload has a bit for
  /// each row from the start of the first one's 32, set if that row ends in the tile.
  masked,
  /// They are too far apart for that, and the payload lists them.
  listed,
};
/// The bits of a mask, which is a word for each lane.
inline constexpr unsigned kMaskRows = kWarpSize * 32;

/// A tile's payload is its offsets, and then its mask or list of rows.
struct alignas(16) Tile {
  /// Of the payload, in sectors.
  std::uint32_t position;
  std::uint32_t base;
  /// The row of its first entry.
  std::uint32_t first_row;
  /// The rows that it writes.
  std::uint32_t rows : 16;
  /// Of the offsets.
  std::uint32_t sectors : 7;
  /// Of one offset, in fours: 8, 12, 16, 20, 24 or 32 bits; for runs, 16 or 32.
  std::uint32_t nibbles : 4;
  std::uint32_t runs : 1;
  /// Its columns index a window of its panel's own.
  std::uint32_t windowed : 1;
  std::uint32_t row_kind : 2;

  [[nodiscard]] __host__ __device__ bool has(Rows kind) const {
    return row_kind == static_cast<unsigned>(kind);
  }
  /// Of its mask or list.
  [[nodiscard]] __host__ __device__ unsigned row_words() const {
    if (has(Rows::masked)) return ((first_row % 32) + rows + 31) / 32;
    return has(Rows::listed) ? rows : 0;
  }
  [[nodiscard]] __host__ __device__ unsigned payload_sectors() const {
    return sectors + ((row_words() + 7) / 8);
  }
};
static_assert(sizeof(Tile) == 16);

struct Format {
  Tile* tiles;
  std::byte* payload;
  /// By tile and lane, and so a bit for each entry.
  Marks* row_ends;
  /// A bit for each empty row that no tile writes; null if there is none.
  std::uint32_t* empty_rows;
  /// Of tiles, in whole panels. Places past the last entry end no row.
  unsigned count;
  unsigned rows;

  [[nodiscard]] __device__ Tile tile(unsigned index) const {
    return __builtin_bit_cast(Tile, __ldg(reinterpret_cast<const uint4*>(tiles) + index));
  }
  [[nodiscard]] __device__ unsigned ends(unsigned index) const {
    return __ldg(row_ends + (std::size_t{index} * kWarpSize) + lane_id());
  }
  [[nodiscard]] __device__ std::byte* offsets(const Tile& tile) const {
    return payload + (std::size_t{tile.position} * kSector);
  }
  [[nodiscard]] __device__ std::uint32_t* row_words(const Tile& tile) const {
    return reinterpret_cast<std::uint32_t*>(offsets(tile) + (tile.sectors * kSector));
  }
};

/// How many marks the lanes before the calling one have.
__device__ inline unsigned marks_before(unsigned marks) {
  cub::WarpScan<unsigned>::TempStorage unused;  // a whole warp scans by shuffles
  unsigned before = 0;
  cub::WarpScan<unsigned>(unused).ExclusiveSum(__popc(marks), before);
  return before;
}

}  // namespace upsweep::detail::tiles
