// The counterparts in Thrust and CUB of expressions, searches, merges and expand.
#pragma once

#include "harness/bench.hpp"

namespace upsweep::bench::peer {

Peer fill(float value, Span floats);
Peer iota(Span ints);
Peer cast(ConstSpan ints, Span doubles);
Peer axpby(float a, ConstSpan x, float b, ConstSpan y, Span floats);
Peer less(ConstSpan x, ConstSpan y, Span bytes);
Peer uniform(Span floats);
Peer normal(Span doubles);
Peer gather(ConstSpan floats, ConstSpan ints, Span output);
Peer scatter(ConstSpan floats, ConstSpan ints, Span output);

Peer dot(ConstSpan x, ConstSpan y, Span result);
/// Leaves out the root, which would take a second launch.
Peer squared_norm(ConstSpan doubles, Span result);
Peer argmax(ConstSpan floats, Span index);
/// Of floats or ints.
Peer histogram(ConstSpan values, int low, int high, Span counts);

// All of ints.
Peer lower_bound(ConstSpan sorted, ConstSpan keys, Span indices);
Peer upper_bound(ConstSpan sorted, ConstSpan keys, Span indices);
Peer merge(ConstSpan first, ConstSpan second, Span merged);
/// The keys are their own values.
Peer merge_pairs(ConstSpan first, ConstSpan second, Span keys, Span values);
Peer expand(ConstSpan counts, Span owners, Span ranks);

}  // namespace upsweep::bench::peer
