// The layout for any large matrix: CSR's entries in their own order, cut up whatever the rows.
//
// A tile is the work of a warp, and each lane has 16 adjacent entries of it. So nothing is padded,
// and every warp has the same work. A bit for each entry says whether it ends a row. A panel of
// adjacent tiles is the work of a block, which keeps a part of x in shared memory (windows.hpp);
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
inline constexpr unsigned kMostRunBytes = 2 * kWarpSize * sizeof(uint4);

/// A tile's payload is its offsets and then, if it is `listed`, its rows.
struct alignas(16) Tile {
  /// Of the payload, in sectors.
  std::uint32_t position;
  std::uint32_t base;
  /// The row of its first entry.
  std::uint32_t first_row;
  /// The rows that end in it.
  std::uint32_t rows : 16;
  /// Of the offsets.
  std::uint32_t sectors : 8;
  /// Of one offset: 8, 12, 16, 20, 24 or 32; for runs, 16 or 32.
  std::uint32_t bits : 6;
  std::uint32_t runs : 1;
  /// Empty rows lie between its rows, so that it lists them.
  std::uint32_t listed : 1;

  [[nodiscard]] __host__ __device__ unsigned payload_sectors() const {
    return sectors + (listed ? (rows + 7) / 8 : 0);
  }
};
static_assert(sizeof(Tile) == 16);

struct Format {
  Tile* tiles;
  std::byte* payload;
  /// By tile and lane, and so a bit for each entry.
  Marks* row_ends;
  /// A bit for each row; null if none is empty.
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
  [[nodiscard]] __device__ std::uint32_t* row_list(const Tile& tile) const {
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
