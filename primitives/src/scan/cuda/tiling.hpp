// How an array is cut into tiles, one for each block of a launch.
#pragma once

#include <algorithm>
#include <cstddef>

#include "runtime/cuda/gpu.hpp"
#include "runtime/portable.hpp"

namespace upsweep::detail {

inline constexpr unsigned kTileThreads = 256;
inline constexpr unsigned kTileWarps = kTileThreads / 32;

/// A pack is what one thread moves with one instruction.
inline constexpr unsigned kPackBytes = 16;

/// Per thread, in one tile.
inline constexpr unsigned kMostPacks = 9;

/// The bytes that a kernel needs for each element.
struct Footprint {
  std::size_t element;
  /// Those that it reads from global memory.
  std::size_t read = element;
  /// Those of a key that it holds in shared memory too.
  std::size_t key = 0;
};

/// Tiles are cut from element 0 on, whatever the direction and the addresses, so the order of float
/// operations depends only on the length and the GPU.
struct Tiling {
  std::size_t length = 0;
  /// Per thread. Odd, so that threads that each walk their own packs meet no bank conflicts.
  unsigned packs;
  /// Per tile.
  unsigned elements;
  /// An empty array has one, which is empty.
  unsigned tiles = 1;
  /// Each block asks the L2 cache to fetch the tile of the block this much later.
  unsigned lead;
  /// Block 0 takes the last tile, and walks it from its end.
  bool backward;

  static Tiling of(const Gpu& gpu, std::size_t length, const Footprint& bytes, bool backward) {
    const std::size_t rounds = ceil_div(length * bytes.element, kRoundBytes);
    const std::size_t wanted = rounds <= kLoneTilePacks ? rounds : ceil_div(rounds, spread(gpu));
    const std::size_t packs = std::min(wanted | 1U, most_packs(gpu, bytes));
    const std::size_t elements = packs * kRoundBytes / bytes.element;
    Tiling tiling{.packs = static_cast<unsigned>(packs),
                  .elements = static_cast<unsigned>(elements),
                  .lead = static_cast<unsigned>(lead_bytes(gpu) / (elements * bytes.read)),
                  .backward = backward};
    tiling.cover(length);
    return tiling;
  }

  UPSWEEP_HOST_DEVICE void cover(std::size_t array_length) {
    length = array_length;
    tiles = length == 0 ? 1 : static_cast<unsigned>(ceil_div(length, elements));
  }

  /// No array of up to `length` has more tiles.
  static std::size_t most_tiles(const Gpu& gpu, std::size_t length, const Footprint& bytes) {
    return std::max(spread(gpu),
                    ceil_div(length * bytes.element, most_packs(gpu, bytes) * kRoundBytes));
  }

  [[nodiscard]] UPSWEEP_HOST_DEVICE unsigned tile_bytes() const { return packs * kRoundBytes; }

  /// For a bit per element.
  [[nodiscard]] unsigned mark_bytes() const { return elements / 8; }

 private:
  static constexpr unsigned kRoundBytes = kTileThreads * kPackBytes;

  /// For tiles and marks. With what kernels declare, it stays within the 48 KiB that need no
  /// request.
  static constexpr std::size_t kRoomBytes = 41 * kKiB;

  /// Up to here one block is faster than several that must wait for one another.
  static constexpr std::size_t kLoneTilePacks = 5;

  /// Tiles grow only once there are this many.
  static std::size_t spread(const Gpu& gpu) { return 3 * std::size_t(gpu.multiprocessors); }

  /// Twice as much, and the cache starts to drop prefetched data before it is used.
  static std::size_t lead_bytes(const Gpu& gpu) { return gpu.l2_bytes / 10; }

  /// Large tiles hide the look-back, as long as several fit in a multiprocessor.
  static std::size_t most_packs(const Gpu& gpu, const Footprint& bytes) {
    const std::size_t room = gpu.shared_bytes_per_block >= 128 * kKiB ? kRoomBytes : 23 * kKiB;
    const std::size_t elements = kRoundBytes / bytes.element;
    const std::size_t fit = room / ((elements * (bytes.element + bytes.key)) + (elements / 8));
    return std::clamp<std::size_t>(fit % 2 == 0 && fit > 0 ? fit - 1 : fit, 1, kMostPacks);
  }
};

}  // namespace upsweep::detail
