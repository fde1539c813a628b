// Choosing a split's bins from a sample of its keys, and finding the bin of a key.
#pragma once

#include "sort/cuda/sample/tile_sort.cuh"

namespace upsweep::detail::sample {

inline constexpr unsigned kMaxSamples = 8 * kMaxBins;

template <class Key>
__device__ bool is_constant(const Classifier<Key>& classifier, unsigned bin) {
  return (classifier.constant[bin / kWarpSize] >> (bin % kWarpSize) & 1) != 0;
}

/// Where a tree of `depth` levels keeps the lowest key of a bin. Bin 0 has the otherwise unused 0.
inline __device__ unsigned node_of(unsigned bin, unsigned depth) {
  return bin == 0 ? 0 : ((1U << depth) + bin) >> __ffs(bin);
}

template <class Key>
__device__ Key lowest_in(const Classifier<Key>& classifier, unsigned bin) {
  return classifier.tree[node_of(bin, classifier.depth)];
}

/// Takes a place, which `scale` turns into a piece and a fraction of it, through a curve.
inline __device__ unsigned bend(const std::uint32_t* curve, unsigned place, unsigned scale) {
  const unsigned piece = curve[__umulhi(place, scale)];
  return (piece << 16) + __umulhi(place * scale, piece & 0xffff0000U);
}

/// Calls `found(item, bin)`, in ascending order, for each item of the thread's groups.
template <class Tile, class Found>
__device__ void classify(const Share<Tile>& share, Found found) {
  using Key = typename Tile::Key;
  constexpr int kGroup = Tile::kGroup;
  auto& shared = Tile::shared();
  const Classifier<Key>& classifier = shared.classifier;
  const KeyOrder<Key> order = shared.work.order;
  const unsigned depth = classifier.depth;
  const unsigned curves = classifier.curve_count;
  const Key lowest = classifier.lowest;
  const LinearMap<Key> line = classifier.line;

  share.for_each_group([&](int first) {
    Key codes[kGroup];
    unsigned bins[kGroup];
    const auto for_group = [](auto body) {
#pragma unroll
      for (int i = 0; i < kGroup; ++i) body(i);
    };
    for_group([&](int i) { codes[i] = order.encode(shared.keys[share.position(first + i)]); });
    if (depth == 0) {
      for_group([&](int i) {
        bins[i] = place_of(line, min(max(codes[i], lowest) - lowest, line.range));
      });
      unsigned scale = line.scale;
#pragma unroll 1
      for (unsigned curve = 0; curve < curves; ++curve) {
        for_group([&](int i) { bins[i] = bend(classifier.curves[curve], bins[i], scale); });
        scale = curve + 1 < curves ? kMaxBins : classifier.bins;
      }
      for_group([&](int i) { bins[i] = __umulhi(bins[i], scale); });
    } else {
      for_group([&](int i) { bins[i] = codes[i] >= classifier.tree[1] ? 3 : 2; });
#pragma unroll 1
      for (unsigned step = 1; step < depth; ++step) {
        for_group([&](int i) {
          const Key splitter = classifier.tree[bins[i]];
          bins[i] *= 2;
          if (codes[i] >= splitter) ++bins[i];
        });
      }
      for_group([&](int i) { bins[i] = min(bins[i] - (1U << depth), classifier.bins - 1); });
    }
    for_group([&](int i) { found(first + i, bins[i]); });
  });
}

/// Tries bins of equal width, and then bends the line by the sample's histogram until no bin gets
/// more than `crowded` samples. Returns whether that worked: it does for any smooth distribution.
template <class Tile>
__device__ bool fit_curves(unsigned samples, unsigned bins, unsigned crowded) {
  using Key = typename Tile::Key;
  auto& shared = Tile::shared();
  Classifier<Key>& classifier = shared.classifier;
  const KeyOrder<Key> order = shared.work.order;
  std::uint32_t* per_bin = shared.counters;
  std::uint32_t* per_piece = per_bin + kMaxBins;
  std::uint32_t* places = per_piece + kMaxBins;

  per_bin[threadIdx.x] = per_piece[threadIdx.x] = 0;
  Extent<Key> own;
  for (unsigned i = threadIdx.x; i < samples; i += kThreads)
    own.include(order.encode(shared.keys[i]));
  const auto [lowest, highest] = block_extent<Tile>(own);
  const LinearMap<Key> to_bins = make_linear_map<Key>(highest - lowest, bins);
  const LinearMap<Key> to_pieces = make_linear_map<Key>(highest - lowest, kMaxBins);

  for (unsigned curves = 0;; ++curves) {
    for (unsigned i = threadIdx.x; i < samples; i += kThreads) {
      places[i] = curves == 0 ? place_of(to_bins, order.encode(shared.keys[i]) - lowest)
                              : bend(classifier.curves[curves - 1], places[i],
                                     curves == 1 ? to_pieces.scale : kMaxBins);
      atomicAdd(per_bin + __umulhi(places[i], curves == 0 ? to_bins.scale : bins), 1);
      atomicAdd(per_piece + __umulhi(places[i], curves == 0 ? to_pieces.scale : kMaxBins), 1);
    }
    __syncthreads();
    if (__syncthreads_or(per_bin[threadIdx.x] > crowded) == 0) {
      if (threadIdx.x == 0) {
        classifier.lowest = lowest;
        classifier.line = curves == 0 ? to_bins : to_pieces;
        classifier.curve_count = curves;
      }
      return true;
    }
    if (curves == kMaxCurves) return false;
    const unsigned count = per_piece[threadIdx.x];
    const unsigned before = sum_before<Tile>(count);
    const unsigned start = before * 0xffffU / samples;
    classifier.curves[curves][threadIdx.x] =
        ((before + count) * 0xffffU / samples - start) << 16 | start;
    per_bin[threadIdx.x] = per_piece[threadIdx.x] = 0;
    __syncthreads();
  }
}

/// Makes the sample's quantiles the bins' borders, which suits any distribution. A key that is two
/// quantiles gets a bin to itself, which needs no sorting however full it is.
template <class Tile>
__device__ void fit_tree(unsigned samples, unsigned bins) {
  using Key = typename Tile::Key;
  constexpr Key kHighest = ~Key{0};
  auto& shared = Tile::shared();
  sort_tile<Tile>(samples, true);
  const auto quantile = [&](unsigned bin) {
    return shared.base + shared.keys[bin * samples / bins];
  };
  const auto lowest_of = [&](unsigned bin) -> Key {
    if (bin == 0 || bin >= bins) return 0;
    const Key key = quantile(bin);
    return bin > 1 && key != kHighest && key == quantile(bin - 1) ? key + 1 : key;
  };

  const unsigned bin = threadIdx.x;
  const unsigned depth = bit_width(bins - 1);
  const Key lowest = lowest_of(bin);
  if (bin >> depth == 0)
    shared.classifier.tree[node_of(bin, depth)] = bin < bins ? lowest : kHighest;
  const unsigned constant =
      __ballot_sync(kFullWarp, bin < bins && lowest_of(bin + 1) - lowest == 1);
  if (lane_id() == 0) shared.classifier.constant[warp_id()] = constant;
  if (bin == 0) shared.classifier.depth = depth;
}

/// Fills the shared classifier from the first `samples` shared keys. The block must be past a
/// barrier since they were written, and since the classifier was cleared.
template <class Tile>
__device__ __noinline__ void fit_classifier(unsigned samples, unsigned bins, unsigned harmless) {
  if (threadIdx.x == 0) Tile::shared().classifier.bins = bins;
  const unsigned crowded = max(harmless, (3 * samples / (2 * bins)) + 10);
  if (!fit_curves<Tile>(samples, bins, min(crowded, samples / 2))) fit_tree<Tile>(samples, bins);
}

}  // namespace upsweep::detail::sample
