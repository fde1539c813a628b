// The sample sort as a back end: its scratch and its one launch.
#pragma once

#include <algorithm>

#include "runtime/scratch.hpp"
#include "sort/cuda/sample/kernels.cuh"
#include "sort/cuda/sorters.hpp"

namespace upsweep::detail::sample {

/// Below this, a block's fixed costs outweigh what more blocks gain.
inline constexpr std::size_t kShortestTile = 2048;

template <class Tile>
class Sorter final : public SortBackend {
  using Key = typename Tile::Key;
  using Value = typename Tile::Value;

 public:
  static constexpr std::size_t kSharedBytes = sizeof(typename Tile::Shared);

  static bool runs_on(const CudaQueue& queue) {
    return queue.gpu().shared_bytes_per_block >= 2 * kSharedBytes && has_code(rounds_kernel<Tile>);
  }

  Sorter(CudaQueue& queue, const SortSpec& spec)
      : queue_(queue), scratch_(queue), segments_(queue, spec) {
    work_.order = KeyOrder<Key>::of(spec.key_type, spec.descending);
    allow_shared_memory(one_tile_kernel<Tile>, kSharedBytes);
    allow_shared_memory(rounds_kernel<Tile>, kSharedBytes);
    blocks_ = resident_blocks(queue, rounds_kernel<Tile>, kThreads, kSharedBytes);
  }

  void reserve(std::size_t capacity) override {
    segments_.reserve(capacity);
    if (capacity <= capacity_) return;
    capacity_ = segments::kLongestShort;
    scratch_.reserve(lay_out(nullptr, capacity));
    lay_out(scratch_.data(), capacity);
    queue_.fill(work_.arrivals, 0, sizeof *work_.arrivals);
    capacity_ = capacity;
  }

  void sort(const SortArrays& arrays) override {
    describe(arrays, {});
    if (arrays.length <= Tile::kCapacity) {
      launch(queue_, one_tile_kernel<Tile>, {1, kThreads, kSharedBytes}, work_);
    } else if (arrays.length <= wave_blocks() * Tile::kCapacity * 9 / 10) {
      launch_wave(arrays.length);
    } else {
      launch_rounds(arrays);
    }
  }

  void sort_segments(const SortArrays& arrays, ConstSpan offsets) override {
    if (!segments_.sort_short(arrays, offsets)) return;
    describe(arrays, segments_.long_list());
    launch_rounds(arrays);
  }

 private:
  void describe(const SortArrays& arrays, segments::LongList listed) {
    work_.input = {static_cast<const Key*>(arrays.keys), static_cast<const Value*>(arrays.values)};
    work_.output = {static_cast<Key*>(arrays.sorted_keys),
                    static_cast<Value*>(arrays.sorted_values)};
    work_.length = arrays.length;
    work_.listed = listed;
    work_.wave = nullptr;
  }

  void cut(std::size_t tile_length, std::size_t per_block) {
    work_.tile_length = static_cast<std::uint32_t>(tile_length);
    work_.tile_reciprocal = (UINT64_MAX / tile_length) + 1;
    // Jobs come out shorter than their limit, and a second job for some blocks would double the
    // time.
    work_.job_length = static_cast<std::uint32_t>(
        std::clamp<std::size_t>(per_block * 3 / 2, kShortestTile, Tile::kCapacity));
  }

  [[nodiscard]] std::size_t wave_blocks() const {
    return std::min<std::size_t>(blocks_, kMaxBins / 2);
  }

  void launch_wave(std::size_t length) {
    // A second block on each multiprocessor pays only once the first has much to do.
    const std::size_t most =
        length <= wave_blocks() * kShortestTile ? wave_blocks() / 2 : wave_blocks();
    const std::size_t tile =
        std::max(round_up(ceil_div(length, most), kWarpSize), kShortestTile / 2);
    const auto blocks = static_cast<unsigned>(ceil_div(length, tile));
    cut(tile, tile);
    work_.wave = wave_;
    work_.wave_sample = {length, std::min(32 * blocks, kWaveSamples), 0};
    // The nearer that bins come to the capacity, the more even they must be.
    work_.wave_quantiles = {length, (tile * 5 > Tile::kCapacity * 3 ? 32 : 16) * blocks, 0};
    launch(queue_, rounds_kernel<Tile>, {blocks, kThreads, kSharedBytes, true}, work_);
  }

  void launch_rounds(const SortArrays& arrays) {
    // Tiles fill whole waves of blocks, with room for the short last tile of each stripe.
    const std::size_t stripes = arrays.length > Tile::kOneSplit ? blocks_ / 6 : 0;
    const std::size_t waves = ceil_div((arrays.length / Tile::kCapacity) + 1 + stripes, blocks_);
    const std::size_t per_block =
        round_up(ceil_div(arrays.length, (waves * blocks_) - stripes), kWarpSize);
    cut(std::clamp<std::size_t>(per_block, kShortestTile, Tile::kCapacity), per_block);
    const std::size_t blocks = std::min(blocks_, ceil_div(2 * arrays.length, work_.job_length));
    launch(queue_, rounds_kernel<Tile>, {blocks, kThreads, kSharedBytes, true}, work_);
  }

  /// Sizes every list for the worst that any input up to `capacity` can do. Returns their bytes.
  std::size_t lay_out(void* block, std::size_t capacity) {
    // A range is longer than a tile's capacity, and a coarse one has fewer stripes than tiles.
    const std::size_t splits[] = {capacity / Tile::kOneSplit, capacity / Tile::kCapacity};
    const std::size_t full_tiles = splits[kFine] + (2 * blocks_);
    Carver carver(block);
    work_.spare = {carver.take<Key>(capacity), carver.take<Value>(Tile::kPairs ? capacity : 0)};
    work_.arrivals = carver.take<std::uint32_t>(1);
    work_.counts = carver.take<RoundCounts>(2);
    for (const Level level : {kCoarse, kFine}) {
      const std::size_t tiles = full_tiles + splits[level];
      work_.levels[level] = {
          .splits = {carver.take<Split>(splits[level]), carver.take<Split>(splits[level])},
          .classifiers = carver.take<Classifier<Key>>(splits[level]),
          .totals = carver.take<unsigned long long>(splits[level] * kMaxBins),
          .tiles = carver.take<Task>(tiles),
          .table = carver.take<std::uint16_t>(tiles * kMaxBins)};
    }
    // At worst each bin is a job of its own, and long ones are cut into pieces.
    const std::size_t jobs = (7 * full_tiles) + (kMinBins * splits[kFine]);
    carver.take<Task>(jobs);
    work_.jobs = carver.take<Task>(std::max(jobs, capacity / segments::kLongestShort));
    work_.tallied = carver.take<bool>(blocks_);
    work_.tally = carver.take<Tally<Key, unsigned long long>>(1);
    wave_ = carver.take<Wave<Key>>(1);
    return carver.bytes();
  }

  CudaQueue& queue_;
  Scratch scratch_;
  segments::Sorter segments_;
  typename Tile::Work work_{};
  Wave<Key>* wave_ = nullptr;
  std::size_t blocks_ = 0;
  std::size_t capacity_ = segments::kLongestShort;
};

template <class Key, class Value>
std::unique_ptr<SortBackend> make_sort(CudaQueue& queue, const SortSpec& spec) {
  using Backend = Sorter<Tile<Key, Value>>;
  return Backend::runs_on(queue) ? std::make_unique<Backend>(queue, spec) : nullptr;
}

}  // namespace upsweep::detail::sample
