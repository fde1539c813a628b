// Orders one tile of the input by bucket.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <type_traits>

#include "runtime/portable.hpp"
#include "sort/cpu/bucket_map.hpp"
#include "sort/cpu/geometry.hpp"
#include "sort/cpu/record.hpp"

namespace upsweep::detail {

/// The type in which a BucketMap sees keys of this type.
template <class Key>
using RankOf = std::conditional_t<sizeof(Key) == 8, std::uint64_t, std::uint32_t>;

/// One thread's means to partition tiles.
template <class Key, class Value>
class TilePartitioner {
 public:
  using Rank = RankOf<Key>;
  using Item = Record<Key, Value>;

  static constexpr bool kWideKeysAlone = std::is_void_v<Value> && std::is_same_v<Key, Rank>;

  static constexpr std::size_t buffer_bytes(std::size_t tile_length) {
    return padded(tile_length) * (sizeof(Rank) + sizeof(BucketId));
  }

  TilePartitioner(const KeyCodec<Key>& codec, const BucketMap<Rank>& map, void* buffer)
      : codec_(codec), map_(map), buffer_(buffer) {}

  /// Fills `tile` stably, and `bounds` with where each bucket starts and where the last one ends.
  void partition(const Key* keys, const Value* values, std::span<Item> tile,
                 std::span<std::uint32_t> bounds) const {
    // A run would hit one counter again and again, each time waiting for the last.
    if constexpr (kWideKeysAlone) {
      if (codec_.whole_keys() && copy_if_one_run(keys, {&tile[0].code, tile.size()})) {
        find_bounds({&tile[0].code, tile.size()}, bounds);
        return;
      }
    }
    scatter(keys, values, tile, bounds);
  }

 private:
  static constexpr std::size_t kBatch = BucketMap<Rank>::kBatch;
  static constexpr std::size_t kBlock = 4 * kBatch;
  static constexpr std::size_t kLookAhead = 2 * kBlock;
  /// At most a cache line of records.
  static constexpr std::size_t kStep = sizeof(Item) <= 8 ? 8 : 4;

  [[nodiscard]] bool copy_if_one_run(const Key* keys, std::span<Rank> tile) const {
    const bool ascends = codec_.ascends(keys, tile.size(), false);
    if (!ascends && !codec_.opposite().ascends(keys, tile.size(), false)) return false;
    encode(keys, tile.size(), tile.data());
    if (!ascends) std::ranges::reverse(tile);
    return true;
  }

  /// A binary search for each bucket's end, a batch of buckets at a time. The ends never decrease,
  /// even if another thread has spoiled the tile's order.
  void find_bounds(std::span<const Rank> tile, std::span<std::uint32_t> bounds) const {
    bounds[0] = 0;
    for (std::size_t first = 0; first < map_.buckets(); first += kBatch) {
      std::array<std::uint32_t, kBatch> ends{};
      std::array<Rank, kBatch> probes;
      std::array<BucketId, kBatch> ids;
      for (std::size_t step = std::bit_floor(tile.size()); step > 0; step /= 2) {
        for (std::size_t i = 0; i < kBatch; ++i) {
          probes[i] = tile[std::min(ends[i] + step, tile.size()) - 1];
        }
        map_.classify(probes.data(), codec_.rank_mask, kBatch, ids.data());
        for (std::size_t i = 0; i < kBatch; ++i) {
          ends[i] = std::min(ends[i] + (ids[i] <= first + i ? step : 0), tile.size());
        }
      }
      std::copy_n(ends.begin(), std::min(kBatch, map_.buckets() - first), &bounds[first + 1]);
    }
  }

  void scatter(const Key* keys, const Value* values, std::span<Item> tile,
               std::span<std::uint32_t> bounds) const {
    const std::size_t length = tile.size();
    auto* codes = static_cast<Rank*>(buffer_);
    auto* ids = reinterpret_cast<BucketId*>(codes + padded(length));
    // Not in `bounds`, which shares cache lines with the bounds of other threads' tiles.
    std::array<std::uint32_t, Geometry::kMaxBuckets> next;
    std::fill_n(next.begin(), map_.buckets(), 0);

    // Block by block, so that memory delivers what comes next while this block is counted.
    for (std::size_t begin = 0; begin < length; begin += kBlock) {
      const std::size_t count = std::min(kBlock, length - begin);
      encode(keys + begin, count, codes + begin);
      map_.classify(codes + begin, codec_.rank_mask, count, ids + begin);
      std::size_t i = begin;
      for (; i + kStep <= begin + count; i += kStep) {
        if (i + kLookAhead < length) __builtin_prefetch(keys + i + kLookAhead);
        if constexpr (!std::is_void_v<Value>) __builtin_prefetch(values + i, 0, 2);
        prefetch_to_write(&tile[i]);
        for (std::size_t k = 0; k < kStep; ++k) ++next[ids[i + k]];
      }
      for (; i < begin + count; ++i) ++next[ids[i]];
    }
    bounds[0] = 0;
    std::inclusive_scan(next.begin(), next.begin() + map_.buckets(), &bounds[1]);
    std::copy_n(bounds.begin(), map_.buckets(), next.begin());
#pragma GCC unroll 4
    for (std::size_t i = 0; i < length; ++i) {
      tile[next[ids[i]]++] = Item::of(static_cast<Key>(codes[i]), values, i);
    }
  }

  /// Also takes the line away from the threads that gathered from it in the last sort.
  static void prefetch_to_write(const void* address) {
#ifdef __x86_64__
    asm("prefetchw (%0)" : : "r"(address));  // which compilers emit only for newer baselines
#else
    __builtin_prefetch(address, 1);
#endif
  }

  static constexpr std::size_t padded(std::size_t length) { return round_up(length, kBatch); }

  void encode(const Key* keys, std::size_t length, Rank* codes) const {
    if constexpr (std::is_same_v<Key, Rank>) {
      codec_.encode(keys, length, codes);
    } else {
      std::transform(keys, keys + length, codes,
                     [order = codec_.order](Key key) { return order.encode(key); });
    }
  }

  KeyCodec<Key> codec_;
  const BucketMap<Rank>& map_;
  void* buffer_;
};

}  // namespace upsweep::detail
