// CUB's scan, select, reduce and their relatives, with 32-bit counts and the operators it is tuned
// for.
#pragma once

#include <vector>

#include "harness/bench.hpp"
#include "upsweep/scan.hpp"

namespace upsweep::bench {

/// Inclusive sums. Narrow integers are added both in their own width and in 32 bits.
std::vector<Peer> cub_scan(ConstSpan input, Span output, bool backward);

/// Inclusive sums of ints or doubles, over runs of equal 1- or 4-byte keys.
Peer cub_scan_by_key(ConstSpan keys, ConstSpan input, Span output);

/// The same, with keys that are computed and not read. Rows with gaps hold ints.
Peer cub_scan_rows(ConstSpan input, const Rows& rows, Span output);

template <class T, class Flag>
Peer cub_select(ConstSpan input, ConstSpan flags, Span output, Span count);

template <class T, Op kOp>
Peer cub_reduce(ConstSpan input, Span result);

/// The offsets are ints.
template <class T, Op kOp>
Peer cub_reduce_segments(ConstSpan input, ConstSpan offsets, Span results);

/// Exclusive sums of ints, as longs.
Peer cub_widening_scan(ConstSpan input, Span output);

Peer cub_select_less(ConstSpan floats, float bound, Span output, Span count);

// These two take byte flags.
Peer cub_indices(ConstSpan flags, Span ints, Span count);
template <class T>
Peer cub_partition(ConstSpan input, ConstSpan flags, Span output, Span count);

template <class T>
Peer cub_unique(ConstSpan input, Span output, Span count);

/// The lengths are ints.
template <class T>
Peer cub_encode(ConstSpan input, Span values, Span lengths, Span count);

template <class Key, class T>
Peer cub_reduce_by_key(ConstSpan keys, ConstSpan input, Span unique_keys, Span sums, Span count);

}  // namespace upsweep::bench
