// A stable sort in two passes over memory. The first copies the input to scratch in tiles, each
// ordered by bucket. The second gathers one bucket at a time into a thread's cache, sorts it there
// and writes it out. A bucket too long for that is written out as it is, and sorted in its turn.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/dispatch.hpp"
#include "runtime/sample.hpp"
#include "runtime/scratch.hpp"
#include "sort/cpu/geometry.hpp"
#include "sort/cpu/heavy_keys.hpp"
#include "sort/cpu/partition.hpp"
#include "sort/cpu/presorted.hpp"
#include "sort/cpu/range_sort.hpp"
#include "sort/cpu/sorter.hpp"
#include "sort/cpu/tiles.hpp"
#include "upsweep/device.hpp"

namespace upsweep::detail {
namespace {

template <class Key, class Value>
class SampleSort final : public CpuSorter {
 public:
  SampleSort(Queue& queue, const SortSpec& spec)
      : CpuSorter(spec),
        codec_(KeyCodec<Key>::of(spec)),
        leaf_sort_(codec_.rank_mask),
        scratch_(queue) {}

  void reserve(std::size_t capacity) override {
    if (capacity <= capacity_) return;
    capacity_ = 0;  // until all that follows has succeeded
    std::size_t bytes = std::max(
        records_for(capacity) * sizeof(Item),
        LeafSort::buffer_bytes(std::min(capacity, Geometry::solo_length(sizeof(Item), 1))));
    const std::size_t min_leaf = Geometry::min_leaf_length(sizeof(Item));
    if (capacity > min_leaf) {
      const Geometry geometry = Geometry::of(capacity, sizeof(Item));
      parcels_.reserve(geometry.buckets,
                       std::max(Geometry::kMinLeaves, ceil_div(capacity, geometry.leaf_length)));
      oversized_.reserve(capacity / min_leaf);
      bytes = std::max(bytes, carve(nullptr, capacity));
    }
    scratch_.reserve(bytes);
    carve(scratch_.data(), capacity);
    capacity_ = capacity;
  }

 private:
  using Item = Record<Key, Value>;
  using Rank = RankOf<Key>;
  using LeafSort = RangeSort<Key, Value>;
  using Partitioner = TilePartitioner<Key, Value>;

  /// Enough to set half of the keys aside from the heavy ones and sort those, or all if they are
  /// few.
  static std::size_t records_for(std::size_t capacity) {
    if (!Partitioner::kWideKeysAlone) return capacity;
    const std::size_t to_sort_solo = 2 * Geometry::solo_length(sizeof(Item), 1);
    return std::clamp((capacity / 2) + to_sort_solo, capacity, 3 * capacity);
  }

  /// Lays out what a partition needs, and returns its size.
  std::size_t carve(void* block, std::size_t capacity) {
    const Geometry geometry = Geometry::of(capacity, sizeof(Item));
    Carver carver(block);
    records_ = carver.take<Item>(records_for(capacity));
    bounds_ = carver.take<std::uint32_t>(geometry.max_tiles * (geometry.buckets + 1));
    sample_ = carver.take<Rank>(geometry.sample_length);
    buffer_bytes_ = round_up(std::max(LeafSort::buffer_bytes(geometry.leaf_length),
                                      Partitioner::buffer_bytes(geometry.tile_length)),
                             Queue::kAlignment);
    // With very many cores, the promised bound on scratch limits how many take part.
    const std::size_t budget = (2 * capacity * sizeof(Item)) + (16 * kMiB) - carver.bytes();
    threads_ = static_cast<int>(std::min<std::size_t>(pool_threads(), budget / buffer_bytes_));
    buffers_ = carver.take<std::byte>(threads_ * buffer_bytes_);
    return carver.bytes();
  }

  [[nodiscard]] Item* buffer(int thread) const {
    return reinterpret_cast<Item*>(buffers_ + (thread * buffer_bytes_));
  }

  [[nodiscard]] bool has_buffers() const {
    return capacity_ > Geometry::min_leaf_length(sizeof(Item));
  }

  [[nodiscard]] Leaves leaves() const override {
    if (!has_buffers()) return {1, capacity_};
    return {threads_, Geometry::of(capacity_, sizeof(Item)).leaf_length};
  }

  void sort_leaf(const SortArrays& arrays, int thread) override {
    sort_on_one_thread(codec_, arrays, has_buffers() ? buffer(thread) : scratch_.data<Item>());
  }

  void sort_columns(const Columns& source, const Columns& target) override {
    if (finish_if_presorted(codec_, source, target)) return;
    if constexpr (Partitioner::kWideKeysAlone) {
      if (sort_around_heavy_keys(source, target)) return;
    }
    sort_all(source, target);
  }

  bool sort_around_heavy_keys(const Columns& source, const Columns& target)
    requires Partitioner::kWideKeysAlone
  {
    // Sorting the others takes as many records again, or twice as many on one thread.
    const std::size_t records = records_for(source.length);
    const std::size_t room = std::max(records / 3, source.length / 2);
    return codec_.whole_keys() && HeavyKeys<Key>(codec_, source)
                                      .try_sort(target, {&records_[records - room].code, room},
                                                [&](const Columns& others) {
                                                  if (!finish_if_presorted(codec_, others, others))
                                                    sort_all(others, others);
                                                });
  }

  /// Whether one thread is through before others could be of help.
  [[nodiscard]] bool is_solo(const Columns& source) const {
    const int threads = max_threads();
    if (source.length <= Geometry::solo_length(sizeof(Item), threads)) return true;
    if (!Partitioner::kWideKeysAlone || !codec_.whole_keys() ||
        source.length > Geometry::solo_length_in_runs(sizeof(Item), threads)) {
      return false;
    }
    // The fewer threads could help, the more runs one may as well merge.
    return codec_.turn_at_most(std::clamp(64 / threads, 8, 28),
                               ColumnWindow(source, Access::read).keys<Key>(), source.length);
  }

  /// For keys that are not all equal.
  void sort_all(const Columns& source, const Columns& target) {
    oversized_.clear();
    sort_once(source, target);
    while (!oversized_.empty()) {
      const Columns rest = target.slice(oversized_.back().begin, oversized_.back().length);
      oversized_.pop_back();
      if (!finish_if_presorted(codec_, rest, rest)) sort_once(rest, rest);
    }
  }

  /// Sorts all but the ranges that it adds to `oversized_`.
  void sort_once(const Columns& source, const Columns& target) {
    if (is_solo(source)) {
      sort_on_one_thread(codec_, source, target, scratch_.data<Item>());
      return;
    }
    const Geometry geometry = Geometry::of(source.length, sizeof(Item));
    const BucketMap<Rank> map(draw_sample(source, geometry.sample_length), geometry.buckets);
    const Tiles tiles = partition(source, map, geometry.tile_length);
    parcels_.plan(tiles, geometry.leaf_length, target.begin, oversized_);
    sort_buckets(tiles, target);
  }

  std::span<Rank> draw_sample(const Columns& source, std::size_t count) {
    const Sample places{.length = source.length, .stretch = source.length / count, .seed = seed_++};
    const ColumnWindow window(source, Access::read);
    for (std::size_t i = 0; i < count; ++i) {
      sample_[i] = codec_.rank_of(*window.keys<Key>(places.position(i)));
    }
    return {sample_, count};
  }

  Tiles partition(const Columns& source, const BucketMap<Rank>& map, std::size_t tile_length) {
    const Tiles tiles{.records = reinterpret_cast<std::byte*>(records_),
                      .record_bytes = sizeof(Item),
                      .bounds = bounds_,
                      .count = ceil_div(source.length, tile_length),
                      .tile_length = tile_length,
                      .buckets = map.buckets()};
    for_ranges_in_windows(
        source, Access::read, source.length, tile_length, threads_,
        [&](const ColumnWindow& window, std::size_t begin, std::size_t end, int thread) {
          Partitioner(codec_, map, buffer(thread))
              .partition(window.keys<Key>(begin), window.values<Value>(begin),
                         {records_ + begin, records_ + end}, tiles.bounds_of(begin / tile_length));
        });
    return tiles;
  }

  void sort_buckets(const Tiles& tiles, const Columns& target) {
    for_each_in_windows(target, Access::write, parcels_.all().size(), threads_,
                        [&](const ColumnWindow& window, std::size_t task, int thread) {
                          const Parcel& parcel = parcels_.all()[task];
                          Item* records = buffer(thread);
                          tiles.gather(parcel, records);
                          if (parcel.whole) records = leaf_sort_.sort(records, parcel.length);
                          store_records(codec_, records, parcel.length,
                                        window.keys<Key>(parcel.position),
                                        window.values<Value>(parcel.position));
                        });
  }

  KeyCodec<Key> codec_;
  LeafSort leaf_sort_;
  // Only the time of a sort depends on it.
  std::uint64_t seed_ = std::chrono::steady_clock::now().time_since_epoch().count();
  Parcels parcels_;
  std::vector<Range> oversized_;

  Scratch scratch_;
  std::size_t capacity_ = 0;
  Item* records_ = nullptr;
  std::uint32_t* bounds_ = nullptr;
  Rank* sample_ = nullptr;
  // A buffer for each of `threads_`, which serves first to partition and then to sort.
  std::byte* buffers_ = nullptr;
  std::size_t buffer_bytes_ = 0;
  int threads_ = 1;
};

}  // namespace

std::unique_ptr<SortBackend> make_sample_sort(Queue& queue, const SortSpec& spec) {
  return with_bits(spec.key_type, [&]<class Key>() -> std::unique_ptr<SortBackend> {
    if (spec.value_bytes == 0) return std::make_unique<SampleSort<Key, void>>(queue, spec);
    if (spec.value_bytes == 4) return std::make_unique<SampleSort<Key, std::uint32_t>>(queue, spec);
    return std::make_unique<SampleSort<Key, std::uint64_t>>(queue, spec);
  });
}

}  // namespace upsweep::detail
