#include <utility>

#include "runtime/message.hpp"
#include "spmv/cuda/tiles/offsets.cuh"
#include "spmv/cuda/tiles/pattern.cuh"
#include "upsweep/scan.hpp"

namespace upsweep::detail::tiles {
namespace {

/// What tiles are made from.
struct Source {
  Outline matrix;
  const std::uint32_t* columns;
  /// What runs must save, in bits an entry, for the work of reading them.
  unsigned run_saving;
};

template <class Combine>
__device__ std::uint32_t across_warp(std::uint32_t value, Combine combine) {
  for (unsigned distance = 1; distance < kWarpSize; distance *= 2) {
    value = combine(value, __shfl_xor_sync(kFullWarp, value, distance));
  }
  return value;
}

/// The calling lane's.
__device__ std::uint64_t first_entry_in(unsigned tile) {
  return ((std::uint64_t{tile} * kWarpSize) + lane_id()) * kLaneEntries;
}

/// The narrowest width of offsets that holds `span`.
__device__ unsigned width_for(std::uint32_t span) {
  const unsigned bits = round_up(max(32 - __clz(static_cast<int>(span)), 8), 4);
  return bits > 24 ? 32 : bits;
}

/// One lane's entries of a tile.
struct Share {
  __device__ Share(const Source& source, unsigned index) : first_entry(first_entry_in(index)) {
#pragma unroll
    for (unsigned k = 0; k < kLaneEntries; ++k) {
      // Places past the last entry end no row, so that any valid column will do for them.
      const std::uint32_t column =
          source.columns[std::min(first_entry + k, source.matrix.entries - 1)];
      skewed[k] = column + (kLaneEntries - 1 - k);
      if (k == 0 || skewed[k] != skewed[k - 1]) run_starts |= 1U << k;
    }
  }

  std::uint64_t first_entry;
  std::uint32_t skewed[kLaneEntries];
  unsigned run_starts = 0;
};

__device__ void describe_columns(const Share& share, Tile& tile, unsigned run_saving) {
  std::uint32_t lowest = ~0U;
  std::uint32_t highest = 0;
#pragma unroll
  for (const std::uint32_t column : share.skewed) {
    lowest = min(lowest, column);
    highest = max(highest, column);
  }
  tile.base = across_warp(lowest, cuda::minimum{});
  const unsigned bits = width_for(across_warp(highest, cuda::maximum{}) - tile.base);
  const unsigned run_bits = bits <= 16 ? 16 : 32;
  const unsigned runs = across_warp(__popc(share.run_starts), cuda::std::plus{});
  const unsigned run_bytes = kRunStartBytes + (runs * run_bits / 8);
  tile.runs = run_bytes <= kMostRunBytes &&
              (run_bytes * 8) + (kTileEntries * run_saving) <= kTileEntries * bits;
  tile.bits = tile.runs ? run_bits : bits;
  tile.sectors = ceil_div(tile.runs ? run_bytes : kTileEntries * bits / 8, kSector);
}

/// The row that holds `entry`, which is `first_row` or a later one.
__device__ unsigned row_of(const Outline& matrix, unsigned first_row, std::uint64_t entry) {
  return first_failing(std::size_t{first_row}, matrix.rows,
                       [&](std::size_t row) { return matrix.offsets[row + 1] <= entry; });
}

/// Calls `body(index)` on a whole warp for each tile.
template <class Body>
__device__ void for_each_tile(const Format& format, const Body& body) {
  stride_over(std::size_t{format.count} * kWarpSize, [&](std::size_t i) { body(i / kWarpSize); });
}

__global__ void mark_rows(const Format format, const std::uint64_t* offsets) {
  stride_over(round_up(format.rows, kWarpSize), [&](std::size_t row) {
    const bool exists = row < format.rows;
    const bool empty = exists && offsets[row] == offsets[row + 1];
    if (exists && !empty) {
      const std::uint64_t last = offsets[row + 1] - 1;
      atomicOr(reinterpret_cast<unsigned*>(format.row_ends) + (last / 32), 1U << (last % 32));
    }
    const unsigned empties = __ballot_sync(kFullWarp, empty);
    if (format.empty_rows != nullptr && lane_id() == 0) format.empty_rows[row / 32] = empties;
  });
}

__global__ void find_first_rows(const Format format, const Outline matrix) {
  stride_over(format.count, [&](std::size_t index) {
    format.tiles[index] = {.first_row = row_of(matrix, 0, index * kTileEntries)};
  });
}

__global__ void describe_tiles(const Format format, const Source source, std::uint32_t* sectors) {
  for_each_tile(format, [&](unsigned index) {
    Tile tile = format.tiles[index];
    const Share share(source, index);
    describe_columns(share, tile, source.run_saving);
    const unsigned ends = format.ends(index);
    tile.rows = across_warp(__popc(ends), cuda::std::plus{});
    // Unless an empty row comes between, the last row to end here is known by counting.
    const unsigned own_stop =
        ends == 0 ? 0 : (lane_id() * kLaneEntries) + 32 - __clz(static_cast<int>(ends));
    const std::uint64_t stop =
        (std::uint64_t{index} * kTileEntries) + across_warp(own_stop, cuda::maximum{});
    tile.listed = tile.rows > 0 && source.matrix.offsets[tile.first_row + tile.rows] != stop;
    if (lane_id() != 0) return;
    format.tiles[index] = tile;
    sectors[index] = tile.payload_sectors();
  });
}

__device__ void write_runs(const Share& share, const Tile& tile, std::byte* payload) {
  reinterpret_cast<Marks*>(payload)[lane_id()] = share.run_starts;
  unsigned next = marks_before(share.run_starts);
#pragma unroll
  for (unsigned k = 0; k < kLaneEntries; ++k) {
    if ((share.run_starts >> k & 1) == 0) continue;
    const std::uint32_t offset = share.skewed[k] - tile.base;
    if (tile.bits == 16) {
      reinterpret_cast<std::uint16_t*>(payload + kRunStartBytes)[next++] = offset;
    } else {
      reinterpret_cast<std::uint32_t*>(payload + kRunStartBytes)[next++] = offset;
    }
  }
}

__device__ void write_packed(const Share& share, const Tile& tile, std::byte* payload) {
  const unsigned vector = vector_length(kLaneEntries * tile.bits / 32, sizeof(std::uint32_t));
  std::uint64_t pending = 0;
  unsigned pending_bits = 0;
  unsigned words = 0;
#pragma unroll
  for (const std::uint32_t column : share.skewed) {
    pending |= std::uint64_t{column - tile.base} << pending_bits;
    pending_bits += tile.bits;
    if (pending_bits < 32) continue;
    reinterpret_cast<std::uint32_t*>(payload)[place_in_chunk(lane_id(), words++, vector)] = pending;
    pending >>= 32;
    pending_bits -= 32;
  }
}

__global__ void write_tiles(const Format format, const Source source,
                            const std::uint32_t* positions) {
  for_each_tile(format, [&](unsigned index) {
    Tile tile = format.tiles[index];
    tile.position = positions[index];
    if (lane_id() == 0) format.tiles[index].position = tile.position;
    const Share share(source, index);
    if (tile.runs) {
      write_runs(share, tile, format.offsets(tile));
    } else {
      write_packed(share, tile, format.offsets(tile));
    }
    if (!tile.listed) return;
    unsigned ends = format.ends(index);
    for (std::uint32_t* next = format.row_list(tile) + marks_before(ends); ends != 0;
         ends &= ends - 1) {
      *next++ = row_of(source.matrix, tile.first_row,
                       share.first_entry + __ffs(static_cast<int>(ends)) - 1);
    }
  });
}

__global__ void read_tiles(const Format format, const WindowView windows, unsigned granule_length,
                           std::size_t entries, std::uint32_t* columns) {
  for_each_tile(format, [&](unsigned index) {
    const std::size_t panel = index / windows.panel_tiles;
    const Window window = windows.own == nullptr ? Window{} : windows.own[panel];
    const auto original = [&](std::uint32_t column) -> std::uint32_t {
      if (column < windows.hot) return windows.hot_columns[column];
      if (window.granules == 0) return column - windows.hot;
      const unsigned granule = windows.lists[(panel * windows.pitch) + (column / granule_length)];
      return ((window.first_granule + granule) * granule_length) + (column % granule_length);
    };
    PerEntry places;
    load_places<1, false>(format, format.tile(index), warp_id() * kMostRunBytes, places);
    const std::uint64_t first = first_entry_in(index);
#pragma unroll
    for (unsigned k = 0; k < kLaneEntries; ++k) {
      if (first + k < entries) columns[first + k] = original(places[k] + k);
    }
  });
}

Census take_census(Queue& queue, const Format& format) {
  const Tile* tiles = format.tiles;
  return CudaLoops::sum(queue, format.count, [=] __host__ __device__(std::size_t index) {
    const Tile tile = tiles[index];
    return Census{.sectors = tile.payload_sectors(),
                  .most_rows = tile.rows,
                  .most_run_sectors = tile.runs ? tile.sectors : 0U,
                  .with_runs = tile.runs};
  });
}

Windows choose_windows(CudaQueue& queue, const Csr& matrix) {
  constexpr unsigned kPanelTiles = 16;
  if (auto own = Windows::own(queue, matrix, kPanelTiles)) return std::move(*own);
  if (auto hot = Windows::hot(queue, matrix)) return std::move(*hot);
  return {.view = {.panel_tiles = kPanelTiles}};
}

Shape warp_for_each_tile(Queue& queue, const Format& format) {
  return loop_shape(queue, std::size_t{format.count} * kWarpSize);
}

}  // namespace

Pattern::Pattern(CudaQueue& queue, const Csr& matrix, bool bound_by_bytes)
    : entries_(matrix.entries), type_(matrix.values.type), windows_(choose_windows(queue, matrix)) {
  const Array renumbered = std::move(windows_.renumbered);
  const Source source{
      matrix.outline(),
      renumbered.length() > 0 ? renumbered.span().as<std::uint32_t>() : matrix.column_indices,
      bound_by_bytes ? 2U : 16U};
  const std::size_t count =
      round_up(ceil_div(matrix.entries, kTileEntries), windows_.view.panel_tiles);
  tiles_ = Array(queue, Type::u8, count * sizeof(Tile));
  row_ends_ = matrix.device.zeros(type_of<Marks>, count * kWarpSize);
  empty_rows_ = Array(queue, Type::u32, matrix.empty_rows > 0 ? ceil_div(matrix.rows, 32) : 0);
  format_ = {.tiles = static_cast<Tile*>(tiles_.span().data),
             .payload = nullptr,
             .row_ends = row_ends_.span().as<Marks>(),
             .empty_rows = empty_rows_.span().as<std::uint32_t>(),
             .count = static_cast<unsigned>(count),
             .rows = static_cast<unsigned>(matrix.rows)};

  Array positions(queue, Type::u32, count);
  launch(queue, mark_rows, loop_shape(queue, matrix.rows), format_, matrix.offsets);
  launch(queue, find_first_rows, loop_shape(queue, count), format_, source.matrix);
  launch(queue, describe_tiles, warp_for_each_tile(queue, format_), format_, source,
         positions.span().as<std::uint32_t>());
  ScanPlan(matrix.device, {.type = Type::u32, .exclusive = true}, count).run(positions, positions);
  census_ = take_census(queue, format_);
  payload_ = Array(queue, Type::u8, census_.sectors * kSector);
  format_.payload = payload_.span().as<std::byte>();
  launch(queue, write_tiles, warp_for_each_tile(queue, format_), format_, source,
         positions.span().as<std::uint32_t>());
}

void Pattern::get_columns(Queue& queue, std::uint32_t* column_indices) const {
  Shape shape = warp_for_each_tile(queue, format_);
  shape.shared_bytes = std::size_t{shape.threads} / kWarpSize * kMostRunBytes;
  launch(as_cuda(queue), read_tiles, shape, format_, windows_.view,
         static_cast<unsigned>(kGranuleBytes / size_of(type_)), entries_, column_indices);
}

std::size_t Pattern::bytes() const {
  std::size_t sum = windows_.bytes;
  for (const Array* array : {&tiles_, &payload_, &row_ends_, &empty_rows_})
    sum += array->span().bytes();
  return sum;
}

std::string Pattern::describe() const {
  std::string text = "tiles";
  const auto mention = [&](std::size_t some, std::size_t all, std::string_view what) {
    if (some > 0) text += message(", ", ceil_div(100 * some, all), "% with ", what);
  };
  mention(windows_.owners, panels(), "windows");
  mention(census_.with_runs, format_.count, "runs");
  if (windows_.view.hot > 0) text += message(", ", windows_.view.hot, " hot columns");
  return text;
}

}  // namespace upsweep::detail::tiles
