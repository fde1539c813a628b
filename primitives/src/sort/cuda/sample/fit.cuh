// Chooses a split's bins from a sample of its keys.
#pragma once

#include <cub/block/block_merge_sort.cuh>

#include "sort/cuda/sample/classifier.cuh"

namespace upsweep::detail::sample {

inline constexpr unsigned kMaxSamples = 8 * kMaxBins;

/// A barrier must follow.
template <class Tile>
__device__ void clear_classifier() {
  auto& classifier = Tile::shared().classifier;
  auto* vectors = reinterpret_cast<uint4*>(&classifier);
  if (threadIdx.x < sizeof classifier / sizeof *vectors) vectors[threadIdx.x] = {};
}

/// Tries bins of equal width, and then bends the line by the sample's histogram until no bin gets
/// more than its share of `sample(0)` up to `sample(samples)`, or than is `harmless`. Returns
/// whether that worked: it does for any smooth distribution.
template <class Tile, unsigned MaxSamples, class Sample>
__device__ bool fit_curves(Sample sample, unsigned samples, unsigned bins, unsigned harmless,
                           unsigned max_curves) {
  using Key = typename Tile::Key;
  constexpr unsigned kPerThread = MaxSamples / kThreads;
  Classifier<Key>& classifier = Tile::shared().classifier;
  std::uint32_t* per_bin = Tile::shared().counters;
  std::uint32_t* per_piece = per_bin + kMaxBins;
  const auto for_own_samples = [&](auto body) {
#pragma unroll
    for (unsigned k = 0; k < kPerThread; ++k) {
      if (k * kThreads >= samples) break;
      body(k, (k * kThreads) + threadIdx.x < samples);
    }
  };

  Key codes[kPerThread];
#pragma unroll
  for (unsigned k = 0; k < kPerThread; ++k)
    codes[k] = sample(min((k * kThreads) + threadIdx.x, samples - 1));
  per_bin[threadIdx.x] = per_piece[threadIdx.x] = 0;
  if (threadIdx.x == 0) classifier.bins = bins;
  const unsigned crowded = min(max(harmless, (3 * samples / (2 * bins)) + 10), samples / 2);
  Extent<Key> own;
  for_own_samples([&](unsigned k, bool) {
    codes[k] = Tile::shared().work.order.encode(codes[k]);
    own.include(codes[k]);
  });
  const auto [lowest, highest] = block_extent<Tile>(own);
  LinearMap<Key> line = make_linear_map<Key>(highest - lowest, bins);
  unsigned places[kPerThread] = {};
  for_own_samples([&](unsigned k, bool) { places[k] = place_of<Key>(line, codes[k] - lowest); });
  const auto count = [&](std::uint32_t* histogram, unsigned scale) {
    for_own_samples([&](unsigned k, bool has) {
      atomicAdd(has ? histogram + __umulhi(places[k], scale) : per_piece + kMaxBins, 1);
    });
    __syncthreads();
    const unsigned own_count = histogram[threadIdx.x];
    histogram[threadIdx.x] = 0;
    return own_count;
  };

  unsigned was_fullest = 2 * samples;
#pragma unroll 1
  for (unsigned curves = 0;; ++curves) {
    const unsigned fullest = block_max<Tile>(count(per_bin, curves == 0 ? line.scale : bins));
    if (fullest <= crowded) {
      if (threadIdx.x == 0) {
        classifier.lowest = lowest;
        classifier.line = line;
        classifier.curve_count = curves;
      }
      return true;
    }
    // No curve parts equal keys.
    if (curves == max_curves || lowest == highest || fullest > was_fullest * 3 / 4) return false;
    was_fullest = fullest;
    line = make_linear_map<Key>(highest - lowest, kMaxBins);
    const unsigned scale = curves == 0 ? line.scale : kMaxBins;
    const unsigned in_piece = count(per_piece, scale);
    const unsigned before = sum_before<Tile>(in_piece);
    const unsigned per_sample = 0xffff0000U / samples;
    const unsigned start = (before * per_sample) >> 16;
    const unsigned end = ((before + in_piece) * per_sample) >> 16;
    classifier.curves[curves][threadIdx.x] = ((end - start) << 16) | start;
    __syncthreads();
    for_own_samples(
        [&](unsigned k, bool) { places[k] = bend(classifier.curves[curves], places[k], scale); });
  }
}

/// Has the classifier search among `bins`, whose lowest keys the threads have just written.
template <class Tile, class Key = typename Tile::Key>
__device__ __noinline__ void fit_search(unsigned bins) {
  auto& shared = Tile::shared();
  Classifier<Key>& classifier = shared.classifier;
  const Key* lowest_keys = classifier.search.lowest_keys;
  const unsigned bin = threadIdx.x;
  shared.counters[threadIdx.x] = 0;
  __syncthreads();

  const Key lowest = lowest_keys[bin];
  const Key first = lowest_keys[1];
  const LinearMap<Key> line = make_linear_map<Key>(lowest_keys[bins - 1] - first, kCells);
  const bool is_border = bin > 0 && bin < bins;
  if (is_border)
    atomicAdd(shared.counters + __umulhi(nearest_place(line, first, lowest), line.scale), 1);
  const bool uneven = block_any(is_border && bin > 1 && lowest - lowest_keys[bin - 1] <= 1);
  const unsigned borders = shared.counters[threadIdx.x];
  const unsigned window = block_max<Tile>(borders);
  const unsigned before = sum_before<Tile>(borders);
  if (threadIdx.x < kCells) {
    classifier.search.cell_bins[threadIdx.x] =
        static_cast<std::uint16_t>(min(before, bins - 1 - window));
  }
  if (threadIdx.x == 0) {
    classifier.bins = bins;
    classifier.lowest = first;
    classifier.line = line;
    classifier.window = window;
    classifier.uneven = uneven;
  }
}

/// Makes the sample's quantiles the bins' borders, which suits any distribution. A key that is two
/// quantiles gets a bin to itself, which needs no sorting however full it is.
template <class Tile>
__device__ __noinline__ void fit_quantiles(unsigned samples, unsigned bins) {
  using Key = typename Tile::Key;
  auto& shared = Tile::shared();
  constexpr int kPerThread = kMaxSamples / kThreads;
  using Sort = cub::BlockMergeSort<Key, kThreads, kPerThread>;
  static_assert(sizeof(typename Sort::TempStorage) <= sizeof shared.counters);
  auto codes = own_adjacent<kPerThread>(shared.keys);
  const Key first = shared.keys[0];
  bool differ = false;
#pragma unroll
  for (unsigned k = 0; k < kPerThread; ++k) {
    differ |= (threadIdx.x * kPerThread) + k < samples && codes.at[k] != first;
    codes.at[k] = shared.work.order.encode(codes.at[k]);
  }
  if (block_any(differ)) {
    Sort(reinterpret_cast<typename Sort::TempStorage&>(shared.counters))
        .Sort(codes.at, cuda::std::less<>(), static_cast<int>(samples), ~Key{0});
  }
  own_adjacent<kPerThread>(shared.keys) = codes;
  __syncthreads();

  const auto quantile = [&](unsigned bin) { return shared.keys[bin * samples / bins]; };
  const auto lowest_of = [&](unsigned bin) -> Key {
    if (bin == 0 || bin >= bins) return 0;
    const Key key = quantile(bin);
    return bin > 1 && key != ~Key{0} && key == quantile(bin - 1) ? key + 1 : key;
  };
  const unsigned bin = threadIdx.x;
  const Key lowest = lowest_of(bin);
  const Key width = lowest_of(bin + 1) - lowest;
  // Bins that can hold nothing would only lengthen the search.
  const bool stays = bin == 0 || bin == bins - 1 || (bin < bins && width > 0);
  unsigned staying;
  const unsigned place = sum_before<Tile>(stays ? 1U : 0U, staying);
  if (stays) {
    shared.classifier.search.lowest_keys[place] = lowest;
    if (width == 1)
      atomicOr(shared.classifier.constant + (place / kWarpSize), 1U << (place % kWarpSize));
  }
  fit_search<Tile>(staying);
}

/// Fills the shared classifier from the first `samples` shared keys. The block must be past a
/// barrier since they were written, and since the classifier was cleared.
template <class Tile>
__device__ __noinline__ void fit_classifier(unsigned samples, unsigned bins, unsigned harmless) {
  const auto sample = [](unsigned i) { return Tile::shared().keys[i]; };
  if (fit_curves<Tile, kMaxSamples>(sample, samples, bins, harmless, kMaxCurves)) return;
  __syncthreads();
  fit_quantiles<Tile>(samples, bins);
}

}  // namespace upsweep::detail::sample
