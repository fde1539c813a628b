// CUB's radix sort within one block. Unlike its sort of a whole array, that can work in place and
// encode the keys on the way, so a short input takes one launch instead of two or three.
#pragma once

#include <algorithm>
#include <cub/block/block_radix_sort.cuh>

#include "runtime/cuda/launch.cuh"
#include "sort/backend.hpp"
#include "sort/key_order.hpp"

namespace upsweep::detail {

inline constexpr unsigned kOneBlockThreads = 256;

template <class Key, class Value, int Items>
__global__ void __launch_bounds__(kOneBlockThreads, 1)
    sort_in_one_block(SortArrays arrays, KeyOrder<Key> order, int key_bits) {
  constexpr bool kPairs = !std::is_same_v<Value, cub::NullType>;
  constexpr int kDigitBits = 6;
  using Sort = cub::BlockRadixSort<Key, kOneBlockThreads, Items, Value, kDigitBits>;
  __shared__ typename Sort::TempStorage storage;
  const auto length = static_cast<unsigned>(arrays.length);

  Key keys[Items];
  Value values[Items] = {};
#pragma unroll
  for (unsigned k = 0; k < Items; ++k) {
    const unsigned i = (threadIdx.x * Items) + k;
    // The sort is stable, so the filler stays behind the highest keys.
    keys[k] = i < length ? order.encode(static_cast<const Key*>(arrays.keys)[i])
                         : static_cast<Key>(~Key{0});
    if (kPairs && i < length) values[k] = static_cast<const Value*>(arrays.values)[i];
  }
  Sort(storage).SortBlockedToStriped(keys, values, 0, key_bits);
#pragma unroll
  for (unsigned k = 0; k < Items; ++k) {
    const unsigned i = (k * kOneBlockThreads) + threadIdx.x;
    if (i < length) static_cast<Key*>(arrays.sorted_keys)[i] = order.decode(keys[k]);
    if (kPairs && i < length) static_cast<Value*>(arrays.sorted_values)[i] = values[k];
  }
}

/// `Key` is unsigned, and stands for every type of its width.
template <class Key, class Value>
class OneBlockSort {
  /// Odd, which avoids bank conflicts.
  static constexpr int kItems = std::max(sizeof(Key), sizeof(Value)) == 8 ? 9 : 17;

 public:
  static constexpr std::size_t kCapacity = kOneBlockThreads * kItems;

  OneBlockSort(CudaQueue& queue, const SortSpec& spec)
      : queue_(queue),
        order_(KeyOrder<Key>::of(spec.key_type, spec.descending)),
        key_bits_(spec.key_bits) {}

  void sort(const SortArrays& arrays) const {
    launch(queue_, sort_in_one_block<Key, Value, kItems>, {1, kOneBlockThreads}, arrays, order_,
           key_bits_);
  }

 private:
  CudaQueue& queue_;
  KeyOrder<Key> order_;
  int key_bits_;
};

}  // namespace upsweep::detail
