// CUB's radix sort. It orders ascending integers itself; other keys are encoded before it and
// decoded after it.
#pragma once

#include <cub/device/device_radix_sort.cuh>
#include <limits>

#include "runtime/cuda/launch.cuh"
#include "runtime/scratch.hpp"
#include "sort/cuda/one_block.cuh"
#include "sort/cuda/segments/sorter.hpp"
#include "sort/cuda/sorters.hpp"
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

template <class Key, class Value, class Count>
class CubSort {
  using Bits = std::make_unsigned_t<Key>;

 public:
  CubSort(CudaQueue& queue, const SortSpec& spec, Scratch& scratch)
      : queue_(queue),
        order_(KeyOrder<Bits>::of(spec.key_type, spec.descending)),
        key_bits_(spec.key_bits),
        scratch_(scratch) {
    order_.flip ^= KeyOrder<Bits>::of(type_of<Key>, false).flip;  // CUB flips the sign bit itself
  }

  std::size_t scratch_bytes(std::size_t capacity) {
    Carver sizes;
    sizes.take<Key>(capacity);
    sizes.take<Value>(kPairs ? capacity : 0);
    cub::DoubleBuffer<Key> keys;
    cub::DoubleBuffer<Value> values;
    std::size_t in_place = 0;
    std::size_t apart = 0;
    call_cub(nullptr, in_place, capacity, keys, values);
    call_cub(nullptr, apart, capacity, keys.Current(), keys.Current(), values.Current(),
             values.Current());
    return std::max(sizes.bytes() + in_place, apart);
  }

  void sort(const SortArrays& arrays) {
    const std::size_t length = arrays.length;
    const auto* keys = static_cast<const Key*>(arrays.keys);
    const auto* values = static_cast<const Value*>(arrays.values);
    auto* sorted_keys = static_cast<Key*>(arrays.sorted_keys);
    auto* sorted_values = static_cast<Value*>(arrays.sorted_values);
    queue_.count_launch();
    if (order_.is_identity() && keys != sorted_keys && (!kPairs || values != sorted_values)) {
      std::size_t bytes = scratch_.bytes();
      call_cub(scratch_.data(), bytes, length, keys, sorted_keys, values, sorted_values);
      return;
    }

    Carver carver(scratch_.data());
    cub::DoubleBuffer<Key> key_buffers(sorted_keys, carver.take<Key>(length));
    cub::DoubleBuffer<Value> value_buffers(sorted_values, carver.take<Value>(kPairs ? length : 0));
    std::size_t bytes = scratch_.bytes() - carver.bytes();
    recode<true>(keys, sorted_keys, length);
    move(values, sorted_values, length);
    call_cub(carver.take<std::byte>(bytes), bytes, length, key_buffers, value_buffers);
    recode<false>(key_buffers.Current(), sorted_keys, length);
    if constexpr (kPairs) move(value_buffers.Current(), sorted_values, length);
  }

 private:
  static constexpr bool kPairs = !std::is_same_v<Value, cub::NullType>;

  template <class T>
  void move(const T* from, T* to, std::size_t length) {
    if (from != to) queue_.copy(from, to, length * sizeof(T));
  }

  template <bool Encode>
  void recode(const Key* from, Key* to, std::size_t length) {
    if (order_.is_identity()) return move(from, to, length);
    launch(queue_, recode_keys<Bits, Encode>,
           {.blocks = ceil_div(length, kRecodeThreads * kRecodeItems), .threads = kRecodeThreads},
           reinterpret_cast<const Bits*>(from), reinterpret_cast<Bits*>(to), length, order_);
  }

  template <class... Buffers>
  void call_cub(void* storage, std::size_t& bytes, std::size_t length, Buffers&&... buffers) {
    check(cub::DeviceRadixSort::SortPairs(storage, bytes, buffers..., static_cast<Count>(length), 0,
                                          key_bits_, queue_.stream()),
          "sorting");
  }

  CudaQueue& queue_;
  KeyOrder<Bits> order_;
  int key_bits_;
  Scratch& scratch_;
};

/// CUB is a sixth faster with 32-bit counts. Longer inputs are rare enough to do without instances
/// for signed keys.
template <class Key, class Value>
class CubSortOfAnyLength final : public SortBackend {
 public:
  CubSortOfAnyLength(CudaQueue& queue, const SortSpec& spec)
      : one_block_(queue, spec),
        scratch_(queue),
        short_(queue, spec, scratch_),
        long_(queue, spec, scratch_),
        segments_(queue, spec) {}

  void reserve(std::size_t capacity) override {
    segments_.reserve(capacity);
    if (capacity <= capacity_) return;
    capacity_ = 0;
    scratch_.reserve(std::max(short_.scratch_bytes(std::min(capacity, kLongestShort)),
                              capacity > kLongestShort ? long_.scratch_bytes(capacity) : 0));
    capacity_ = capacity;
  }

  void sort(const SortArrays& arrays) override {
    if (arrays.length <= one_block_.kCapacity) return one_block_.sort(arrays);
    arrays.length <= kLongestShort ? short_.sort(arrays) : long_.sort(arrays);
  }

  void sort_segments(const SortArrays& arrays, ConstSpan offsets) override {
    if (!segments_.sort_short(arrays, offsets)) return;
    Carver carver(scratch_.data());
    Key* spare_keys = carver.take<Key>(arrays.length);
    segments_.merge_long(arrays, spare_keys, carver.take<Value>(arrays.length));
  }

 private:
  static constexpr std::size_t kLongestShort = std::numeric_limits<int>::max();

  OneBlockSort<std::make_unsigned_t<Key>, Value> one_block_;
  Scratch scratch_;
  CubSort<Key, Value, int> short_;
  CubSort<std::make_unsigned_t<Key>, Value, std::size_t> long_;
  segments::Sorter segments_;
  std::size_t capacity_ = 0;
};

template <class Key>
std::unique_ptr<SortBackend> make_cub_sort(CudaQueue& queue, const SortSpec& spec) {
  const auto make = [&]<class Value>() -> std::unique_ptr<SortBackend> {
    return std::make_unique<CubSortOfAnyLength<Key, Value>>(queue, spec);
  };
  if (spec.value_bytes == 0) return make.template operator()<cub::NullType>();
  if (spec.value_bytes == 4) return make.template operator()<std::uint32_t>();
  return make.template operator()<std::uint64_t>();
}

}  // namespace upsweep::detail
