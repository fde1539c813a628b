// Finds the bin of a key.
#pragma once

#include "sort/cuda/sample/counting.cuh"
#include "sort/cuda/sample/linear_map.cuh"

namespace upsweep::detail::sample {

template <class Key>
__device__ bool is_constant(const Classifier<Key>& classifier, unsigned bin) {
  return (classifier.constant[bin / kWarpSize] >> (bin % kWarpSize) & 1) != 0;
}

template <class Key>
__device__ Key lowest_in(const Classifier<Key>& classifier, unsigned bin) {
  return classifier.search.lowest_keys[bin];
}

/// As place_of, for a line that begins at `lowest` and that the key may be beyond.
template <class Key>
__device__ unsigned nearest_place(const LinearMap<Key>& line, Key lowest, Key code) {
  return place_of(line, min(max(code, lowest) - lowest, line.range));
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
  auto& shared = Tile::shared();
  const Classifier<Key>& classifier = shared.classifier;
  const KeyOrder<Key> order = shared.work.order;
  const auto code = [&](int i) { return order.encode(shared.keys[share.position(i)]); };
  const Key lowest = classifier.lowest;
  const LinearMap<Key> line = classifier.line;
  const unsigned curves = classifier.curve_count;
  const unsigned window = classifier.window;

  unsigned places[Tile::kItems] = {};
  unsigned scale = line.scale;
  share.for_each([&](int i) { places[i] = nearest_place(line, lowest, code(i)); });
#pragma unroll 1
  for (unsigned curve = 0; curve < curves; ++curve) {
    share.for_each([&](int i) { places[i] = bend(classifier.curves[curve], places[i], scale); });
    scale = curve + 1 < curves ? kMaxBins : classifier.bins;
  }
  if (__builtin_expect(window > 0, 0)) {
    const Key* lowest_keys = classifier.search.lowest_keys;
    share.for_each_group([&](auto group) {
      Key codes[decltype(group)::kCount];
      group.for_each([&](int i, int k) {
        codes[k] = code(i);
        places[i] = classifier.search.cell_bins[__umulhi(places[i], scale)] * sizeof(Key);
      });
#pragma unroll 1
      for (unsigned left = window; left > 0; left /= 2) {
        const unsigned step = (left + 1) / 2 * sizeof(Key);
        group.for_each([&](int i, int k) {
          if (codes[k] >= at_byte(lowest_keys, places[i] + step)) places[i] += step;
        });
      }
    });
    scale = (1ULL << 32) / sizeof(Key);
  }
  share.for_each([&](int i) { found(i, __umulhi(places[i], scale)); });
}

}  // namespace upsweep::detail::sample
