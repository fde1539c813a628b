#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include "harness/cub_peer.hpp"
#include "sort/segmented_peer.hpp"

namespace upsweep::bench {

template <class Key, class Value>
std::vector<Peer> cub_segmented_sorts(const SortData& data, ConstSpan offsets) {
  const auto length = static_cast<int>(data.keys.length);
  const auto segments = static_cast<int>(offsets.length - 1);
  const int* starts = offsets.as<int>();
  const Key* keys = data.keys.as<Key>();
  Key* sorted = data.sorted_keys.as<Key>();
  const auto adaptive = [=, on = stream()](void* storage, std::size_t& bytes) {
    if constexpr (std::is_void_v<Value>) {
      return cub::DeviceSegmentedSort::SortKeys(storage, bytes, keys, sorted, length, segments,
                                                starts, starts + 1, on);
    } else {
      return cub::DeviceSegmentedSort::StableSortPairs(
          storage, bytes, keys, sorted, data.values.as<Value>(), data.sorted_values.as<Value>(),
          length, segments, starts, starts + 1, on);
    }
  };
  const auto radix = [=, on = stream()](void* storage, std::size_t& bytes) {
    if constexpr (std::is_void_v<Value>) {
      return cub::DeviceSegmentedRadixSort::SortKeys(storage, bytes, keys, sorted, length, segments,
                                                     starts, starts + 1, 0, data.key_bits, on);
    } else {
      return cub::DeviceSegmentedRadixSort::SortPairs(
          storage, bytes, keys, sorted, data.values.as<Value>(), data.sorted_values.as<Value>(),
          length, segments, starts, starts + 1, 0, data.key_bits, on);
    }
  };
  return {cub_peer("CUB segmented sort", adaptive), cub_peer("CUB segmented radix sort", radix)};
}

template std::vector<Peer> cub_segmented_sorts<std::int32_t, void>(const SortData&, ConstSpan);
template std::vector<Peer> cub_segmented_sorts<std::int64_t, void>(const SortData&, ConstSpan);
template std::vector<Peer> cub_segmented_sorts<std::int32_t, std::uint32_t>(const SortData&,
                                                                            ConstSpan);
template std::vector<Peer> cub_segmented_sorts<std::int64_t, std::uint32_t>(const SortData&,
                                                                            ConstSpan);

}  // namespace upsweep::bench
