#pragma once

#include <cub/device/device_radix_sort.cuh>

#include "harness/cub_peer.hpp"
#include "sort/peer.hpp"

namespace upsweep::bench {

template <class Key, class Value>
Peer cub_radix_sort(const SortData& data) {
  return cub_peer("CUB radix sort", [data, on = stream()](void* storage, std::size_t& bytes) {
    const auto length = static_cast<int>(data.keys.length);
    if constexpr (std::is_void_v<Value>) {
      return cub::DeviceRadixSort::SortKeys(storage, bytes, data.keys.as<Key>(),
                                            data.sorted_keys.as<Key>(), length, 0, data.key_bits,
                                            on);
    } else {
      return cub::DeviceRadixSort::SortPairs(
          storage, bytes, data.keys.as<Key>(), data.sorted_keys.as<Key>(), data.values.as<Value>(),
          data.sorted_values.as<Value>(), length, 0, data.key_bits, on);
    }
  });
}

}  // namespace upsweep::bench
