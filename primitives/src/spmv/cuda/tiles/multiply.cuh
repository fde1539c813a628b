// The kernel that multiplies tiles. Every sum has an order that the matrix and its panels fix.
//
// A warp asks for a tile's head a turn before it needs it, and for the rest as soon as it has the
// registers.
#pragma once

#include <type_traits>

#include "spmv/cuda/tiles/blocks.cuh"
#include "spmv/cuda/tiles/edges.cuh"
#include "spmv/cuda/tiles/window_copy.cuh"

namespace upsweep::detail::tiles {

/// One thread's view of its block's work.
template <class T, class Stored, bool kOwnWindows>
class Multiplier {
 public:
  __device__ explicit Multiplier(const Product<T>& product)
      : product_(product),
        format_(product.format),
        windows_(product.windows),
        // The shuffles tell the compiler to keep these, and that a warp branches as one.
        lane_(__shfl_sync(kFullWarp, lane_id(), lane_id())),
        warp_(__shfl_sync(kFullWarp, warp_id(), 0)),
        first_(blockIdx.x * windows_.panel_tiles),
        reader_(product.values, product.shared.dictionary, lane_) {}

  __device__ void run() {
    let_next_kernel_start();
    read_head(warp_);
    if constexpr (kOwnWindows) {
      GranuleList list;
      list.load(windows_, blockIdx.x);
      Reader::copy_dictionary(product_.values, product_.shared.dictionary);
      list.copy(product_.operands.x, product_.columns);
    } else {
      Reader::copy_dictionary(product_.values, product_.shared.dictionary);
      await_previous_kernel();
      copy_hot_window(product_.hot_x, windows_.hot);
    }
    __pipeline_commit();
    read_body(warp_);

    Edges<T>* edges = shared_pointer<Edges<T>>(product_.shared.edges);
    unsigned at = warp_;
#pragma unroll 1
    do {
      multiply_tile(at, edges[at]);
      at += warps();
    } while (at < windows_.panel_tiles);
    __syncthreads();
#pragma unroll 1
    for (unsigned strip = warp_; strip < strips_in(windows_.panel_tiles); strip += warps()) {
      join_strip(product_, edges, strip);
    }
  }

 private:
  using Reader = ValueReader<T, Stored, kLaneEntries>;

  // The elements of x that a lane reads at once. Where panels without a window are the exception,
  // they may not cost the others registers.
  static constexpr unsigned kWindowBatch = 8;
  static constexpr unsigned kGlobalBatch = kOwnWindows ? 4 : 64 / sizeof(T);

  [[nodiscard]] __device__ static unsigned warps() { return blockDim.x / kWarpSize; }

  /// Starts to read the head of the panel's tile `at`, or else of its last.
  __device__ void read_head(unsigned at) {
    // If the compiler knew that all lanes read the same, it would wait at once, to move that to the
    // warp's shared registers.
    const unsigned index = first_ + min(at, windows_.panel_tiles - 1) + (lane_ / kWarpSize);
    head_ = __ldg(reinterpret_cast<const uint4*>(format_.tiles) + index);
  }

  /// The same for the rest of that tile.
  __device__ void read_body(unsigned at) {
    const unsigned index = first_ + at;
    ends_ = __ldg(format_.row_ends + lane_ + (std::size_t{index} * kWarpSize));
    values_ = reader_.load(index);
    front_.load(format_, __builtin_bit_cast(Tile, head_), lane_);
  }

  /// Tells the compiler that it need not keep what was read.
  __device__ void forget_body() {
    ends_ = 0;
    front_ = {};
    values_ = {};
  }

  /// Finishes all rows that end in the tile, but for the first.
  __device__ void multiply_tile(unsigned at, Edges<T>& edges) {
    const unsigned workspace =
        product_.shared.workspaces + (warp_ * product_.shared.workspace_bytes);
    head_.w = __shfl_sync(kFullWarp, head_.w, 0);  // what the warp branches on
    const Tile tile = __builtin_bit_cast(Tile, head_);
    const unsigned ends = ends_;
    PerEntry places;
    if (kOwnWindows && tile.windowed) {
      find_places<sizeof(T), true>(format_, tile, front_, workspace, places);
    } else {
      find_places<1, false>(format_, tile, front_, workspace, places);
    }
    read_head(at + warps());
    std::uint32_t mask = 0;
    if (tile.has(Rows::masked)) mask = __ldcs(format_.row_words(tile) + lane_);
    // Any earlier, and the compiler would wait for the window before it asks for the tile.
    if (at == warp_) {
      __pipeline_wait_prior(0);
      __syncthreads();
    }

    const auto value = [&](unsigned k) { return reader_.value(values_, k, product_.constant); };
    const auto in_window = [&](unsigned k) { return shared_pointer<T>(places[k])[k]; };
    const auto anywhere = [&](unsigned k) {
      const std::uint32_t column = places[k] + k;
      if constexpr (kOwnWindows) return __ldg(product_.operands.x + column);
      return column < windows_.hot ? shared_pointer<T>(0)[column]
                                   : __ldg(product_.operands.x + (column - windows_.hot));
    };
    LaneSums<T> sums;
    if (!kOwnWindows || !tile.windowed) {
      sums = sum_lane<kGlobalBatch, false>(ends, value, anywhere, workspace);
    } else if (__all_sync(kFullWarp, (ends & (ends - 1)) == 0)) {
      sums = sum_lane<kWindowBatch, true>(ends, value, in_window, workspace);
    } else {
      sums = sum_lane<kWindowBatch, false>(ends, value, in_window, workspace);
    }
    // This waits for the mask now. Later, that would also wait for the reads that start here.
    mask = __shfl_sync(kFullWarp, mask, lane_);
    if (at + warps() < windows_.panel_tiles) {
      read_body(at + warps());
    } else {
      forget_body();
    }

    const T tail = join_lanes(sums, ends);
    const T* rows = shared_pointer<T>(workspace);
    if (lane_ == kWarpSize - 1) edges = {rows[0], tail, tile.rows > 0 ? tile.first_row : kNoRow};
    if (tile.has(Rows::masked)) {
      store_masked_rows(tile, mask, rows);
    } else {
      store_rows(tile, rows);
    }
    __syncwarp();
  }

  /// All but the tile's first row.
  __device__ void store_rows(const Tile& tile, const T* sums) const {
    const Operands<T>& operands = product_.operands;
    if (tile.has(Rows::listed) || operands.beta != T{}) {
#pragma unroll 1
      for (unsigned i = lane_ + 1; i < tile.rows; i += kWarpSize) {
        operands.store(
            tile.has(Rows::listed) ? __ldg(format_.row_words(tile) + i) : tile.first_row + i,
            sums[i]);
      }
      return;
    }
    // The usual case has a short loop, whose warps write whole sectors of y.
    const unsigned skew = tile.first_row % (kSector / sizeof(T));
    T* y = operands.y + lane_ + (tile.first_row - skew);
    sums += static_cast<int>(lane_ - skew);
    const T alpha = operands.alpha;
    const unsigned count = max(unsigned{tile.rows}, 1U) - 1;
    unsigned i = lane_ - skew - 1;
#pragma unroll 1
    do {
      const T first = alpha * (i < count ? sums[0] : T{});
      const T second = alpha * (i + kWarpSize < count ? sums[kWarpSize] : T{});
      if (i < count) y[0] = first;
      if (i + kWarpSize < count) y[kWarpSize] = second;
      i += 2 * kWarpSize;
      y += 2 * kWarpSize;
      sums += 2 * kWarpSize;
    } while (__any_sync(kFullWarp, i < count));
  }

  /// The same, given the lane's word of the `mask`.
  __device__ void store_masked_rows(const Tile& tile, std::uint32_t mask, const T* sums) const {
    unsigned i = lane_ - (tile.first_row % 32);
#pragma unroll 1
    for (unsigned word = 0; __any_sync(kFullWarp, i < tile.rows); ++word, i += kWarpSize) {
      const std::uint32_t ending = __shfl_sync(kFullWarp, mask, word);
      const std::uint32_t through_own = ending << (kWarpSize - 1 - lane_);
      const T sum = static_cast<int>(through_own) < 0 ? sums[__popc(through_own) - 1] : T{};
      if (i - 1 < tile.rows - 1U) product_.operands.store(tile.first_row + i, sum);
      sums += __popc(ending);
    }
  }

  const Product<T>& product_;
  const Format& format_;
  const WindowView& windows_;
  unsigned lane_;
  unsigned warp_;
  /// The panel's first tile.
  unsigned first_;
  Reader reader_;
  /// Of the next tile.
  uint4 head_{};
  unsigned ends_ = 0;
  Front front_;
  typename Reader::Share values_{};
};

template <class T, class Stored, bool kOwnWindows>
__global__ void __maxnreg__((registers_for(sizeof(T), coding_of<T, Stored>)))
    multiply_panels(const __grid_constant__ Product<T> product) {
  Multiplier<T, Stored, kOwnWindows>(product).run();
}

template <class T>
Kernel<T> kernel_for(ValueCoding coding, bool own_windows) {
  return with_stored_type<T>(coding, [&]<class Stored>() -> Kernel<T> {
    return own_windows ? multiply_panels<T, Stored, true> : multiply_panels<T, Stored, false>;
  });
}

}  // namespace upsweep::detail::tiles
