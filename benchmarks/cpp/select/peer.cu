#include <cub/device/device_for.cuh>
#include <memory>

#include "runtime/cuda/status.hpp"
#include "select/peer.hpp"

namespace upsweep::bench {

Peer cub_argsort(Peer (*pair_sort)(const SortData&), ConstSpan keys, Span sorted_keys,
                 Span indices) {
  const auto unsorted = std::make_shared<Array>(gpu().allocate(Type::u32, keys.length));
  const Peer sort = pair_sort({.keys = keys,
                               .values = *unsorted,
                               .sorted_keys = sorted_keys,
                               .sorted_values = indices,
                               .key_bits = static_cast<int>(8 * size_of(keys.type))});
  int* const out = unsorted->span().as<int>();
  const auto number = [out] __device__(int i) { out[i] = i; };
  return {.name = "CUB iota and pair sort", .run = [=, on = stream()] {
            detail::check(cub::DeviceFor::Bulk(static_cast<int>(unsorted->length()), number, on),
                          "calling CUB");
            sort.run();
          }};
}

}  // namespace upsweep::bench
