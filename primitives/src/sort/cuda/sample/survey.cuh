// The first phase of a level: cuts each split into tiles, and chooses its bins from a sample.
#pragma once

#include "sort/cuda/sample/classifier.cuh"
#include "sort/cuda/sample/gather.cuh"
#include "sort/cuda/sample/places.hpp"

namespace upsweep::detail::sample {

/// The task for a tile of the split's first `length` keys; for a stripe, without its runs.
inline __device__ Task tile_task(const Split& split, std::size_t id, std::uint64_t length,
                                 std::uint64_t tile_length, unsigned tile) {
  const std::uint64_t start = min(tile * tile_length, length);
  Task task{};
  task.source = task.destination = split.begin + start;
  task.subject = id;
  task.own_row = split.first_tile + tile;
  task.length = static_cast<std::uint16_t>(min(length - start, tile_length));
  task.first_bin = static_cast<std::uint16_t>(split.parent_bin);
  task.end_bin = task.first_bin + 1;
  return task;
}

template <class Tile>
class Survey {
  using Key = typename Tile::Key;

 public:
  /// Of a split in the block's current round and level.
  __device__ explicit Survey(unsigned id)
      : work_(Tile::shared().work),
        round_(Tile::shared().round),
        level_(Tile::shared().level),
        memory_(work_.levels[level_]),
        id_(id),
        // No input can be built to defeat the samples of every round. The result is the same.
        seed_(round_ == 0 ? 0 : scramble(static_cast<unsigned>(clock()))) {}

  /// A stripe's range is not known yet, and its `first_tile` is that of its parent's first stripe.
  __device__ void run(Split split) const {
    Classifier<Key>& classifier = Tile::shared().classifier;
    auto* vectors = reinterpret_cast<uint4*>(&classifier);
    constexpr unsigned kVectors = sizeof classifier / sizeof *vectors;
    if (threadIdx.x < kVectors) vectors[threadIdx.x] = {};

    const bool is_stripe = split.parent != Split::kNoParent;
    const unsigned slots = is_stripe ? locate_stripe(split) : tiles_in(split.length);
    const bool only_counted =
        !Tile::kPairs && is_stripe && is_constant(parent_classifier(split), split.parent_bin);
    // The tiles of the whole input are listed by the other blocks, which have nothing else to do.
    const bool is_whole = !is_stripe && round_ == 0 && work_.listed.counts == nullptr;
    for (unsigned tile = threadIdx.x; tile < slots && !is_whole; tile += kThreads) {
      memory_.tiles[split.first_tile + tile] =
          tile_task(split, id_, only_counted ? 0 : split.length, work_.tile_length, tile);
    }
    memory_.totals[(id_ * kMaxBins) + threadIdx.x] =
        only_counted && threadIdx.x == 0 ? split.length : 0;

    const unsigned bins = bins_for(split.length);
    if (only_counted) {
      if (threadIdx.x == 0) {
        classifier.bins = classifier.constant[0] = 1;
        classifier.tree[0] = lowest_in(parent_classifier(split), split.parent_bin);
      }
    } else if (split.length > 0) {
      const unsigned wanted = min(bins * (level_ == kCoarse ? 32 : 8), kMaxSamples);
      const unsigned samples = is_stripe ? walk_stripe(split, wanted) : sample_range(split, wanted);
      __syncthreads();
      fit_classifier<Tile>(samples, bins, harmless_samples(split, samples));
    }
    __syncthreads();
    if (threadIdx.x < kVectors)
      reinterpret_cast<uint4*>(memory_.classifiers + id_)[threadIdx.x] = vectors[threadIdx.x];
    if (threadIdx.x == 0) memory_.splits[round_ % 2][id_] = split;
    if (level_ == kCoarse) list_stripes(split, bins);
    __syncthreads();
  }

 private:
  __device__ const Split& parent(const Split& stripe) const {
    return work_.levels[kCoarse].splits[round_ % 2][stripe.parent];
  }

  __device__ const Classifier<Key>& parent_classifier(const Split& stripe) const {
    return work_.levels[kCoarse].classifiers[stripe.parent];
  }

  /// So many samples in a bin stand for keys that the next level takes with ease.
  __device__ unsigned harmless_samples(const Split& split, unsigned samples) const {
    const float keys =
        level_ == kCoarse ? Tile::kOneSplit / 2 : min(work_.job_length, Tile::kCapacity / 2);
    return static_cast<unsigned>(min(1.0F, keys / static_cast<float>(split.length)) *
                                 static_cast<float>(samples));
  }

  __device__ unsigned tiles_in(std::uint64_t length) const {
    return static_cast<unsigned>(ceil_div(length, work_.tile_length));
  }

  __device__ unsigned bins_for(std::uint64_t length) const {
    const float jobs = static_cast<float>(length) / static_cast<float>(work_.job_length);
    // Runs are longest if both levels fan out alike; but stripes must fit one split with ease.
    const float bins = level_ == kFine ? 4 * jobs : max(sqrtf(jobs), 3.5F * jobs / kMaxBins);
    return min(max(static_cast<unsigned>(bins), kMinBins), kMaxBins);
  }

  /// Finds the stripe's range and its share of the tiles that its parent reserved, which it
  /// returns. Neighbouring stripes get neighbouring tiles, so that their reads meet in the cache.
  __device__ unsigned locate_stripe(Split& stripe) const {
    const unsigned long long* totals = work_.levels[kCoarse].totals + (stripe.parent * kMaxBins);
    std::uint64_t before;
    sum_before<Tile>(std::uint64_t{threadIdx.x < stripe.parent_bin ? totals[threadIdx.x] : 0},
                     before);
    stripe.begin = parent(stripe).begin + before;
    stripe.length = totals[stripe.parent_bin];
    const auto first = static_cast<unsigned>(before / work_.tile_length);
    stripe.first_tile += first + stripe.parent_bin;
    __syncthreads();
    return static_cast<unsigned>((before + stripe.length) / work_.tile_length) + 1 - first;
  }

  __device__ void list_stripes(const Split& split, unsigned bins) const {
    std::uint32_t* reserved = Tile::shared().reserved;
    if (threadIdx.x == 0) {
      RoundCounts& counts = work_.counts[round_ % 2];
      const auto slots = static_cast<unsigned>(split.length / work_.tile_length) + bins;
      const unsigned first_split = atomicAdd(&counts.splits[kFine], bins);
      reserved[1] = atomicAdd(&counts.tiles[kFine], slots);
      reserved[0] = first_split;
    }
    __syncthreads();
    if (threadIdx.x >= bins) return;
    Split stripe{};
    stripe.parent = static_cast<std::uint32_t>(id_);
    stripe.parent_bin = threadIdx.x;
    stripe.first_tile = reserved[1];
    work_.levels[kFine].splits[round_ % 2][reserved[0] + threadIdx.x] = stripe;
  }

  /// Takes `wanted` keys, and returns their number.
  __device__ unsigned sample_range(const Split& split, unsigned wanted) const {
    constexpr unsigned kPerThread = kMaxSamples / kThreads;
    const Key* keys = (round_ == 0 ? work_.input.keys : work_.output.keys) + split.begin;
    __builtin_assume(__isGlobal(keys));
    const SamplePlaces places(split.length, wanted, seed_);
    Key own[kPerThread];
#pragma unroll
    for (unsigned k = 0; k < kPerThread; ++k) {
      const unsigned i = threadIdx.x + (k * kThreads);
      own[k] = i < wanted ? keys[places[i]] : 0;
    }
#pragma unroll
    for (unsigned k = 0; k < kPerThread; ++k)
      Tile::shared().keys[threadIdx.x + (k * kThreads)] = own[k];
    return wanted;
  }

  /// Goes through the stripe's runs: tells each tile which of them it takes, and takes up to
  /// `wanted` keys, from each run by its length. Returns their number.
  __device__ unsigned walk_stripe(const Split& stripe, unsigned wanted) const {
    constexpr unsigned kRunsPerThread = 8;
    const std::uint64_t parent_begin = parent(stripe).begin;
    const unsigned parent_row = parent(stripe).first_tile;
    const unsigned rows = tiles_in(parent(stripe).length);
    const unsigned tile_length = work_.tile_length;
    const std::uint64_t rate = (std::uint64_t{wanted} << 48) / stripe.length;
    const auto samples_before = [&](std::uint64_t position) {
      return static_cast<unsigned>((position * rate) >> 48);
    };
    Task* tiles = memory_.tiles + stripe.first_tile;

    std::uint64_t passed = 0;
    for (unsigned done = 0; done < rows; done += kThreads * kRunsPerThread) {
      const unsigned own_rows = min(kRunsPerThread, (rows - done + kThreads - 1) / kThreads);
      const unsigned first_row = done + (threadIdx.x * own_rows);
      Run runs[kRunsPerThread];
      unsigned own = 0;
#pragma unroll
      for (unsigned i = 0; i < kRunsPerThread; ++i) {
        if (i < own_rows && first_row + i < rows) {
          runs[i] = run_in(work_.levels[kCoarse].table, parent_row + first_row + i,
                           stripe.parent_bin, stripe.parent_bin + 1);
        }
        own += runs[i].length();
      }
      unsigned total;
      std::uint64_t position = passed + sum_before<Tile>(own, total);
      passed += total;
      unsigned tile = tiles_in(position);  // the first to begin here or later
#pragma unroll
      for (unsigned i = 0; i < kRunsPerThread; ++i) {
        if (runs[i].length() == 0) continue;
        const unsigned row = first_row + i;
        const std::uint64_t source = parent_begin + (std::uint64_t{row} * tile_length);
        const std::uint64_t end = position + runs[i].length();
        const std::uint64_t next_begin = std::uint64_t{tile} * tile_length;
        // Until all are known, `rows` is where a tile's rows end.
        if (next_begin <= end && next_begin > position) {
          tiles[tile - 1].rows = parent_row + row + 1;
          tiles[tile - 1].leave = static_cast<std::uint16_t>(end - next_begin);
        }
        if (next_begin < end) {
          tiles[tile].source = source;
          tiles[tile].skip = next_begin - position;
          tiles[tile].first_row = parent_row + row;
          ++tile;
        }
        if (end == min(stripe.length, std::uint64_t{tile} * tile_length))
          tiles[tile - 1].rows = parent_row + row + 1;

        const Key* keys = work_.output.keys + source + runs[i].begin();
#pragma unroll 1
        for (unsigned k = samples_before(position); k < samples_before(end); ++k) {
          request_one(Tile::shared().keys + k,
                      keys + __umulhi(scramble(seed_ + k), runs[i].length()));
        }
        position = end;
      }
      __syncthreads();
    }
    for (unsigned tile = threadIdx.x; tile < tiles_in(stripe.length); tile += kThreads) {
      tiles[tile].rows -= tiles[tile].first_row;
    }
    await_own_requests();
    return samples_before(stripe.length);
  }

  const typename Tile::Work& work_;
  unsigned round_;
  Level level_;
  const LevelMemory<Key>& memory_;
  std::size_t id_;
  unsigned seed_;
};

}  // namespace upsweep::detail::sample
