// CUB's two segmented sorts, with 32-bit offsets.
#pragma once

#include <vector>

#include "sort/peer.hpp"

namespace upsweep::bench {

/// `Value` is void for keys alone.
template <class Key, class Value>
std::vector<Peer> cub_segmented_sorts(const SortData& data, ConstSpan offsets);

}  // namespace upsweep::bench
