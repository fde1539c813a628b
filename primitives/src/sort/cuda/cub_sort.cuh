#pragma once

#include <cub/device/device_radix_sort.cuh>

#include "runtime/cuda/launch.cuh"
#include "runtime/scratch.hpp"
#include "sort/cuda/cub_sort.hpp"
#include "sort/key_order.hpp"

namespace upsweep::detail {

inline constexpr unsigned kRecodeThreads = 256;
inline constexpr unsigned kRecodeItems = 8;

template <class Key, bool Encode>
__global__ void recode_keys(const Key* in, Key* out, std::size_t length, KeyOrder<Key> order) {
  const std::size_t first = std::size_t{blockIdx.x} * kRecodeThreads * kRecodeItems + threadIdx.x;
  Key keys[kRecodeItems];
#pragma unroll
  for (unsigned i = 0; i < kRecodeItems; ++i) {
    if (first + i * kRecodeThreads < length) keys[i] = in[first + i * kRecodeThreads];
  }
#pragma unroll
  for (unsigned i = 0; i < kRecodeItems; ++i) {
    if (first + i * kRecodeThreads < length) {
      out[first + i * kRecodeThreads] = Encode ? order.encode(keys[i]) : order.decode(keys[i]);
    }
  }
}

template <class Key, class Value>
class CubSort final : public SortBackend {
 public:
  CubSort(CudaQueue& queue, const SortSpec& spec)
      : queue_(queue),
        order_(KeyOrder<Key>::of(spec.key_type, spec.descending)),
        key_bits_(spec.key_bits),
        scratch_(queue) {}

  void reserve(std::size_t capacity) override {
    if (capacity <= capacity_) return;
    capacity_ = 0;
    Carver sizes;
    sizes.take<Key>(capacity);
    sizes.take<Value>(kPairs ? capacity : 0);
    cub::DoubleBuffer<Key> keys;
    cub::DoubleBuffer<Value> values;
    std::size_t cub_bytes = 0;
    call_cub(nullptr, cub_bytes, keys, values, capacity);
    scratch_.reserve(sizes.bytes() + cub_bytes);
    capacity_ = capacity;
  }

  void sort(const SortArrays& arrays) override {
    const std::size_t length = arrays.length;
    auto* sorted_keys = static_cast<Key*>(arrays.sorted_keys);
    auto* sorted_values = static_cast<Value*>(arrays.sorted_values);
    Carver carver(scratch_.data());
    cub::DoubleBuffer<Key> keys(sorted_keys, carver.take<Key>(length));
    cub::DoubleBuffer<Value> values(sorted_values, carver.take<Value>(kPairs ? length : 0));
    std::size_t cub_bytes = scratch_.bytes() - carver.bytes();

    recode<true>(static_cast<const Key*>(arrays.keys), sorted_keys, length);
    if (arrays.values != sorted_values) {
      queue_.copy(arrays.values, sorted_values, length * sizeof(Value));
    }
    call_cub(carver.take<std::byte>(cub_bytes), cub_bytes, keys, values, length);
    queue_.count_launch();
    recode<false>(keys.Current(), sorted_keys, length);
    if (kPairs && values.Current() != sorted_values) {
      queue_.copy(values.Current(), sorted_values, length * sizeof(Value));
    }
  }

 private:
  static constexpr bool kPairs = !std::is_same_v<Value, cub::NullType>;

  template <bool Encode>
  void recode(const Key* in, Key* out, std::size_t length) {
    if (order_.is_identity() && in == out) return;
    launch(queue_, recode_keys<Key, Encode>,
           {.blocks = ceil_div(length, kRecodeThreads * kRecodeItems), .threads = kRecodeThreads},
           in, out, length, order_);
  }

  void call_cub(void* storage, std::size_t& bytes, cub::DoubleBuffer<Key>& keys,
                cub::DoubleBuffer<Value>& values, std::size_t length) {
    check(cub::DeviceRadixSort::SortPairs(storage, bytes, keys, values, length, 0, key_bits_,
                                          queue_.stream()),
          "sorting");
  }

  CudaQueue& queue_;
  KeyOrder<Key> order_;
  int key_bits_;
  Scratch scratch_;
  std::size_t capacity_ = 0;
};

template <class Key>
std::unique_ptr<SortBackend> make_cub_sort(CudaQueue& queue, const SortSpec& spec) {
  if (spec.value_bytes == 0) return std::make_unique<CubSort<Key, cub::NullType>>(queue, spec);
  if (spec.value_bytes == 4) return std::make_unique<CubSort<Key, std::uint32_t>>(queue, spec);
  return std::make_unique<CubSort<Key, std::uint64_t>>(queue, spec);
}

}  // namespace upsweep::detail
