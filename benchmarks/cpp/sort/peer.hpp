// CUB's radix sort, on the keys' own type and with 32-bit counts.
#pragma once

#include "harness/bench.hpp"

namespace upsweep::bench {

struct SortData {
  ConstSpan keys;
  ConstSpan values;
  Span sorted_keys;
  Span sorted_values;
  int key_bits = 0;
};

/// `Value` is void for keys alone.
template <class Key, class Value>
Peer cub_radix_sort(const SortData& data);

}  // namespace upsweep::bench
