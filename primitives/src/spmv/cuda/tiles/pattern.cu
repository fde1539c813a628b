#include <cuda/std/bit>
#include <utility>

#include "runtime/message.hpp"
#include "spmv/cuda/tiles/banks.cuh"
#include "spmv/cuda/tiles/offsets.cuh"
#include "spmv/cuda/tiles/pattern.cuh"
#include "upsweep/scan.hpp"

namespace upsweep::detail::tiles {
namespace {

/// What tiles are made from.
struct Source {
  Outline matrix;
  const std::uint32_t* columns;
  WindowView windows;
  LaneOrder order;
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
          source
              .columns[std::min(source.order.entry_at(first_entry + k), source.matrix.entries - 1)];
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
  tile.nibbles = (tile.runs ? run_bits : bits) / 4;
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

/// Also of the tile after the last, where it is the number of rows.
__global__ void find_first_rows(const Outline matrix, unsigned tiles, std::uint32_t* first_rows) {
  stride_over(tiles + 1, [&](std::size_t index) {
    first_rows[index] = row_of(matrix, 0, index * kTileEntries);
  });
}

/// The rows up to `next_row`, the next tile's first, end in this one or are empty.
__device__ void describe_rows(unsigned ends, unsigned next_row, Tile& tile) {
  const unsigned ending = across_warp(__popc(ends), cuda::std::plus{});
  const unsigned all = next_row - tile.first_row;
  Rows kind = Rows::adjacent;
  if (all > ending) kind = (tile.first_row % 32) + all <= kMaskRows ? Rows::masked : Rows::listed;
  tile.rows = kind == Rows::masked ? all : ending;
  tile.row_kind = static_cast<unsigned>(kind);
}

__global__ void describe_tiles(const Format format, const Source source,
                               const std::uint32_t* first_rows, std::uint32_t* sectors) {
  for_each_tile(format, [&](unsigned index) {
    Tile tile{.first_row = first_rows[index]};
    const Share share(source, index);
    describe_columns(share, tile, source.run_saving);
    tile.windowed = source.windows.has_own(index);
    describe_rows(format.ends(index), first_rows[index + 1], tile);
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
    if (tile.nibbles == 4) {
      reinterpret_cast<std::uint16_t*>(payload + kRunStartBytes)[next++] = offset;
    } else {
      reinterpret_cast<std::uint32_t*>(payload + kRunStartBytes)[next++] = offset;
    }
  }
}

__device__ void write_packed(const Share& share, const Tile& tile, std::byte* payload) {
  std::uint64_t pending = 0;
  unsigned pending_bits = 0;
  unsigned words = 0;
  const auto append = [&](std::uint32_t piece, unsigned bits) {
    pending |= std::uint64_t{piece} << pending_bits;
    pending_bits += bits;
    if (pending_bits < 32) return;
    reinterpret_cast<std::uint32_t*>(payload)[place_of_word(lane_id(), words++)] = pending;
    pending >>= 32;
    pending_bits -= 32;
  };
  const unsigned bits = tile.nibbles == 3 ? 8 : 4 * tile.nibbles;
#pragma unroll
  for (const std::uint32_t column : share.skewed)
    append((column - tile.base) & (~0U >> (32 - bits)), bits);
  if (tile.nibbles != 3) return;
#pragma unroll
  for (unsigned i = 0; i < kLaneEntries; ++i) {
    append((share.skewed[(i & 8) + (i % 2 * 4) + (i % 8 / 2)] - tile.base) >> 8, 4);
  }
}

/// Moves the tile's empty rows from the matrix's bits to its own.
__device__ void write_mask(const Format& format, const Tile& tile) {
  if (lane_id() >= tile.row_words()) return;
  const unsigned begin = lane_id() == 0 ? tile.first_row % 32 : 0;
  const unsigned end = min((tile.first_row % 32) + tile.rows - (lane_id() * 32), 32U);
  const std::uint32_t own = (~0U << begin) & (~0U >> (32 - end));
  const std::uint32_t empty =
      atomicAnd(format.empty_rows + (tile.first_row / 32) + lane_id(), ~own);
  format.row_words(tile)[lane_id()] = own & ~empty;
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
    if (tile.has(Rows::masked)) write_mask(format, tile);
    if (!tile.has(Rows::listed)) return;
    unsigned ends = format.ends(index);
    for (std::uint32_t* next = format.row_words(tile) + marks_before(ends); ends != 0;
         ends &= ends - 1) {
      *next++ = row_of(source.matrix, tile.first_row,
                       share.first_entry + __ffs(static_cast<int>(ends)) - 1);
    }
  });
}

__global__ void read_tiles(const Format format, const WindowView windows, const LaneOrder order,
                           unsigned granule_length, std::size_t entries, std::uint32_t* columns) {
  for_each_tile(format, [&](unsigned index) {
    const Tile tile = format.tile(index);
    const auto original = [&](std::uint32_t column) -> std::uint32_t {
      if (column < windows.hot) return windows.hot_columns[column];
      if (!tile.windowed) return column - windows.hot;
      return (windows.list_of(index)[column / granule_length] * granule_length) +
             (column % granule_length);
    };
    Front front;
    front.load(format, tile, lane_id());
    PerEntry places;
    find_places<1, false>(format, tile, front, warp_id() * kMostRunBytes, places);
    const std::uint64_t first = first_entry_in(index);
#pragma unroll
    for (unsigned k = 0; k < kLaneEntries; ++k) {
      if (first + k < entries) columns[order.entry_at(first + k)] = original(places[k] + k);
    }
  });
}

Census take_census(Queue& queue, const Format& format) {
  const Tile* tiles = format.tiles;
  return CudaLoops::sum(queue, format.count, [=] __host__ __device__(std::size_t index) {
    const Tile tile = tiles[index];
    return Census{.sectors = tile.payload_sectors(), .with_runs = tile.runs, .rows = tile.rows};
  });
}

/// A number whose sum is the greatest of its terms.
struct Most {
  unsigned value = 0;

  __host__ __device__ Most operator+(Most other) const { return {std::max(value, other.value)}; }
};

/// The most rows that end in one tile.
unsigned most_rows(Queue& queue, const Format& format) {
  const auto* ends = reinterpret_cast<const std::uint64_t*>(format.row_ends);
  const auto rows_in = [=] __host__ __device__(std::size_t index) {
    constexpr std::size_t kWords = kTileEntries / 64;
    unsigned rows = 0;
    for (std::size_t i = 0; i < kWords; ++i)
      rows += cuda::std::popcount(ends[(index * kWords) + i]);
    return Most{rows};
  };
  return CudaLoops::sum(queue, format.count, rows_in).value;
}

Shape warp_for_each_tile(Queue& queue, const Format& format) {
  return loop_shape(queue, std::size_t{format.count} * kWarpSize);
}

}  // namespace

Pattern::Pattern(CudaQueue& queue, const Csr& matrix, ValueCoding coding)
    : entries_(matrix.entries), type_(matrix.values.type) {
  std::size_t count = ceil_div(matrix.entries, kTileEntries);
  row_ends_ = matrix.device.zeros(type_of<Marks>, (count + kMostPanelTiles) * kWarpSize);
  empty_rows_ = Array(queue, Type::u32, matrix.empty_rows > 0 ? ceil_div(matrix.rows, 32) : 0);
  format_ = {.tiles = nullptr,
             .payload = nullptr,
             .row_ends = row_ends_.span().as<Marks>(),
             .empty_rows = empty_rows_.span().as<std::uint32_t>(),
             .count = static_cast<unsigned>(count),
             .rows = static_cast<unsigned>(matrix.rows)};
  launch(queue, mark_rows, loop_shape(queue, matrix.rows), format_, matrix.offsets);
  blocks_ = Blocks::choose(queue, matrix, coding, most_rows(queue, format_));
  count = round_up(count, windows().view.panel_tiles);
  tiles_ = Array(queue, Type::u8, count * sizeof(Tile));
  format_.tiles = static_cast<Tile*>(tiles_.span().data);
  format_.count = count;

  // Unless a multiply is bound by bytes, saving it work counts for more than saving those.
  const bool bound_by_bytes = coding == ValueCoding::plain || coding == ValueCoding::narrowed;
  if (!bound_by_bytes && windows().owners > 0)
    order_ = order_by_banks(queue, matrix, format_, windows());
  const Array renumbered = std::move(blocks_.windows.renumbered);
  const Source source{
      matrix.outline(),
      renumbered.length() > 0 ? renumbered.span().as<std::uint32_t>() : matrix.column_indices,
      windows().view, order(), bound_by_bytes ? 2U : 16U};
  Array positions(queue, Type::u32, count);
  Array first_rows(queue, Type::u32, count + 1);
  launch(queue, find_first_rows, loop_shape(queue, count + 1), source.matrix, format_.count,
         first_rows.span().as<std::uint32_t>());
  launch(queue, describe_tiles, warp_for_each_tile(queue, format_), format_, source,
         first_rows.span().as<std::uint32_t>(), positions.span().as<std::uint32_t>());
  ScanPlan(matrix.device, {.type = Type::u32, .exclusive = true}, count).run(positions, positions);
  census_ = take_census(queue, format_);
  // A front may reach past its payload.
  payload_ = matrix.device.zeros(Type::u8, (census_.sectors * kSector) + kMostRunBytes);
  format_.payload = payload_.span().as<std::byte>();
  launch(queue, write_tiles, warp_for_each_tile(queue, format_), format_, source,
         positions.span().as<std::uint32_t>());
  if (census_.rows == matrix.rows) {
    empty_rows_ = {};
    format_.empty_rows = nullptr;
  }
}

void Pattern::get_columns(Queue& queue, std::uint32_t* column_indices) const {
  Shape shape = warp_for_each_tile(queue, format_);
  shape.shared_bytes = std::size_t{shape.threads} / kWarpSize * kMostRunBytes;
  launch(as_cuda(queue), read_tiles, shape, format_, windows().view, order(),
         static_cast<unsigned>(kGranuleBytes / size_of(type_)), entries_, column_indices);
}

std::size_t Pattern::bytes() const {
  std::size_t sum = windows().bytes;
  for (const Array* array : {&tiles_, &payload_, &row_ends_, &empty_rows_})
    sum += array->span().bytes();
  return sum;
}

std::string Pattern::describe() const {
  std::string text = "tiles";
  const auto mention = [&](std::size_t some, std::size_t all, std::string_view what) {
    if (some > 0) text += message(", ", ceil_div(100 * some, all), "% with ", what);
  };
  mention(windows().owners, panels(), "windows");
  mention(census_.with_runs, format_.count, "runs");
  if (windows().view.hot > 0) text += message(", ", windows().view.hot, " hot columns");
  return text;
}

}  // namespace upsweep::detail::tiles
