// Argsort as a user of CUB writes it.
#pragma once

#include "sort/peer.hpp"

namespace upsweep::bench {

/// Writes the 4-byte indices, and sorts them with the keys by `pair_sort`.
Peer cub_argsort(Peer (*pair_sort)(const SortData&), ConstSpan keys, Span sorted_keys,
                 Span indices);

}  // namespace upsweep::bench
