// A scan across all threads of a launch, in an order that does not depend on timing.
//
// Tiles form groups of 32. Each tile posts its total and joins those before it in its group by a
// fixed tree. A group's last tile posts the group's total, and later its prefix: the total of all
// groups so far. Groups are joined strictly left to right, so whichever prefix a tile finds first,
// it gets the same bits. As in CUB, a block waits only for blocks with lower numbers; and for
// none beyond the nearest restart.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "runtime/cuda/launch.cuh"
#include "runtime/scratch.hpp"
#include "scan/cuda/tiling.hpp"
#include "scan/cuda/warp_scan.cuh"

namespace upsweep::detail {

/// A Partial in global memory, read and written in one piece. Its tag holds the number of the run,
/// so slots need no clearing between runs; with 62 bits, that number never wraps around.
struct alignas(16) Slot {
  static constexpr std::uint64_t kRestarts = 1;
  static constexpr std::uint64_t kIsPrefix = 2;
  static constexpr std::uint64_t kRun = 4;

  std::uint64_t value;
  std::uint64_t tag;

  [[nodiscard]] __device__ Slot load() const {
    Slot slot;
    asm volatile("{ .reg .b128 s; ld.relaxed.gpu.global.b128 s, [%2]; mov.b128 {%0, %1}, s; }"
                 : "=l"(slot.value), "=l"(slot.tag)
                 : "l"(__cvta_generic_to_global(this))
                 : "memory");
    return slot;
  }

  __device__ void store(Slot slot) {
    asm volatile("{ .reg .b128 s; mov.b128 s, {%0, %1}; st.relaxed.gpu.global.b128 [%2], s; }"
                 :
                 : "l"(slot.value), "l"(slot.tag), "l"(__cvta_generic_to_global(this))
                 : "memory");
  }
};

/// All that changes from run to run. It is in device memory, so a CUDA graph can replay a launch.
struct Board {
  std::uint64_t* last_run;
  /// Of `last_run`, where they are counted. Back at 0 after every launch.
  unsigned* readers;
  Slot* tiles;
  Slot* groups;
};

/// Two boards, for kernels that look back for two things. They share the run's number.
class BoardMemory {
 public:
  explicit BoardMemory(CudaQueue& queue) : queue_(queue), scratch_(queue) {}

  void reserve(std::size_t tiles) {
    if (tiles <= tiles_) return;
    tiles_ = 0;
    scratch_.reserve(carve(nullptr, tiles));
    queue_.fill(scratch_.data(), 0, scratch_.bytes());
    carve(scratch_.data(), tiles);
    tiles_ = tiles;
  }

  [[nodiscard]] Board board() const { return boards_[0]; }
  [[nodiscard]] Board second_board() const { return boards_[1]; }

 private:
  /// Returns the bytes that the boards take.
  std::size_t carve(void* memory, std::size_t tiles) {
    Carver carver(memory);
    auto* const last_run = carver.take<std::uint64_t>(1);
    auto* const readers = carver.take<unsigned>(1);
    for (Board& each : boards_) {
      each = {.last_run = last_run,
              .readers = readers,
              .tiles = carver.take<Slot>(tiles),
              .groups = carver.take<Slot>(ceil_div(tiles, kWarpSize))};
    }
    return carver.bytes();
  }

  CudaQueue& queue_;
  Scratch scratch_;
  std::size_t tiles_ = 0;
  std::array<Board, 2> boards_{};
};

/// How a look-back learns that every tile has read the run's number, which may then advance.
enum class Closing : std::uint8_t {
  /// There are no restarts, so the last tile hears from all the others.
  by_last_tile,
  /// Tiles count themselves.
  by_count,
  /// On the second board: it leaves that to the first, which each tile reaches after a barrier.
  by_first_board,
};

/// The scan across tiles.
template <class Operator>
class LookBack {
 public:
  using Value = typename Operator::Value;
  using Total = Partial<Operator>;

  /// Construct it early, so that the run's number arrives while the tile loads. A long launch
  /// pauses before each look-back, since asking for totals that are on their way holds them up.
  __device__ LookBack(const Board& board, unsigned tiles, Closing closing, unsigned pause_nanos = 0)
      : board_(board),
        tiles_(tiles),
        closing_(closing),
        pause_nanos_(pause_nanos),
        last_run_(*board.last_run) {}

  /// Posts this tile's total, and returns that of all earlier tiles, if it `is_needed`, which
  /// for `by_last_tile` it must be. One whole warp of each tile calls it, once.
  __device__ Total exchange(Total tile, bool is_needed = true) const {
    if (tiles_ == 1) return Total::nothing();
    const bool ends_group = rank() == kLastLane;
    unsigned earlier_readers = closing_ == Closing::by_last_tile ? blockIdx.x : 0;
    __syncwarp();
    if (lane_id() == 0) {
      board_.tiles[blockIdx.x].store(to_slot(tile));
      if (ends_group && tile.restarts != 0) board_.groups[group()].store(to_slot(tile));
      if (closing_ == Closing::by_count) earlier_readers = atomicInc(board_.readers, tiles_ - 1);
    }
    const bool owes_group = ends_group && tile.restarts == 0;
    const bool looks = blockIdx.x > 0 && (is_needed || owes_group);
    const Total before = looks ? look(tile, owes_group && lane_id() == 0) : Total::nothing();
    if (lane_id() == 0 && earlier_readers == tiles_ - 1) *board_.last_run = run();
    return before;
  }

 private:
  static constexpr unsigned kLastLane = kWarpSize - 1;

  /// From here on the memory is saturated.
  static constexpr unsigned kSteadyTiles = 1024;

  __device__ static unsigned rank() { return blockIdx.x % kWarpSize; }
  __device__ static unsigned group() { return blockIdx.x / kWarpSize; }

  __device__ Total look(Total tile, bool posts_group) const {
    if (pause_nanos_ > 0 && blockIdx.x >= kSteadyTiles) __nanosleep(pause_nanos_);
    const Slot first_look = look_at_groups();
    const WarpScan<Operator> members(wait_for_members(tile));
    const Total through_tile = members.through(rank());
    if (posts_group) board_.groups[group()].store(to_slot(through_tile));
    const Total before_tile = members.before(rank());
    if (before_tile.restarts != 0) return before_tile;

    const Total before_group = group() == 0 ? Total::nothing() : join_groups(first_look);
    if (posts_group) {
      board_.groups[group()].store(to_slot(before_group.then(through_tile), Slot::kIsPrefix));
    }
    return before_group.then(before_tile);
  }

  /// Each lane gets the total of a tile of the group, up to this one. Before a restart it may be
  /// anything.
  __device__ Total wait_for_members(Total tile) const {
    const bool is_earlier = lane_id() < rank();
    const Slot* source = board_.tiles + (blockIdx.x - rank() + lane_id());
    Slot slot = is_earlier ? source->load() : to_slot(tile);
    while (true) {
      const bool posted = is_posted(slot);
      const unsigned missing = __ballot_sync(kFullWarp, !posted);
      const bool restarts = is_earlier && posted && (slot.tag & Slot::kRestarts) != 0;
      if (missing == 0 || __ballot_sync(kFullWarp, restarts) > missing) break;
      if (!posted) slot = source->load();
    }
    return from_slot(slot);
  }

  /// The lanes hold the 32 groups before this one, in order.
  __device__ Slot look_at_groups() const {
    if (group() + lane_id() < kWarpSize) return to_slot(Total::nothing(), Slot::kIsPrefix);
    return board_.groups[group() + lane_id() - kWarpSize].load();
  }

  /// Starts from the nearest group that has a prefix, or a restart, which is as good.
  __device__ Total join_groups(Slot slot) const {
    unsigned prefixes;
    while (true) {
      const bool posted = is_posted(slot);
      prefixes =
          __ballot_sync(kFullWarp, posted && (slot.tag & (Slot::kIsPrefix | Slot::kRestarts)) != 0);
      // True when there is a prefix nearer than every group that has yet to post.
      if (prefixes > __ballot_sync(kFullWarp, !posted)) break;
      if (!posted || prefixes == 0) slot = look_at_groups();
    }
    const Total own = from_slot(slot);
    const unsigned first = kLastLane - __clz(prefixes);
    if constexpr (std::is_integral_v<Value>) {
      // Integers come out the same in any order.
      return {WarpScan<Operator>({own.value, lane_id() == first}).through(kLastLane).value, 0};
    } else {
      Value total = __shfl_sync(kFullWarp, own.value, first);
#pragma unroll 4
      for (unsigned lane = first + 1; lane < kWarpSize; ++lane) {
        total = Operator::apply(total, __shfl_sync(kFullWarp, own.value, lane));
      }
      return {total, 0};
    }
  }

  __device__ std::uint64_t run() const { return last_run_ + Slot::kRun; }
  __device__ bool is_posted(Slot slot) const { return slot.tag >= run(); }

  __device__ Slot to_slot(Total total, std::uint64_t kind = 0) const {
    Slot slot{.value = 0, .tag = run() | kind | (total.restarts != 0 ? Slot::kRestarts : 0)};
    std::memcpy(&slot.value, &total.value, sizeof(Value));
    return slot;
  }

  __device__ static Total from_slot(Slot slot) {
    Total total{.value = {}, .restarts = static_cast<unsigned>(slot.tag & Slot::kRestarts)};
    std::memcpy(&total.value, &slot.value, sizeof(Value));
    return total;
  }

  Board board_;
  unsigned tiles_;
  Closing closing_;
  unsigned pause_nanos_;
  std::uint64_t last_run_;
};

/// Joins the totals of all earlier threads of the launch. Every thread makes every call.
template <class Operator>
class GridScan {
  using Total = Partial<Operator>;

 public:
  /// Has a barrier, after which the first warp looks back while the others go on. With
  /// `only_if_restarting`, the result is right only on the threads whose own total restarts.
  __device__ GridScan(const LookBack<Operator>& tiles, Total own, bool only_if_restarting = false) {
    const WarpScan<Operator> lanes(own);
    in_warp_ = lanes.before(lane_id());
    if (const Total warp = lanes.through(kWarpSize - 1); lane_id() == 0) warps()[warp_id()] = warp;
    __syncthreads();
    if (warp_id() != 0) return;

    const bool has_warp = lane_id() < kTileWarps;
    const WarpScan<Operator, kTileWarps> in_tile(has_warp ? warps()[lane_id()] : Total::nothing());
    const Total tile = in_tile.through(kTileWarps - 1);
    const Total before_warp = in_tile.before(lane_id());
    const Total before_tile = tiles.exchange(tile, !only_if_restarting || tile.restarts != 0);
    if (has_warp) warps()[lane_id()] = before_tile.then(before_warp);
  }

  /// Has a barrier too.
  [[nodiscard]] __device__ typename Operator::Value before() const {
    __syncthreads();
    return warps()[warp_id()].then(in_warp_).value;
  }

 private:
  /// First each warp's total, and then that of all before it.
  __device__ static Total* warps() {
    __shared__ Total totals[kTileWarps];
    return totals;
  }

  Total in_warp_;
};

}  // namespace upsweep::detail
