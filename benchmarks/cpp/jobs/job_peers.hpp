// The jobs of samples/, on Thrust and cuSPARSE. Their work arrays are allocated beforehand.
#pragma once

#include <limits>
#include <vector>

#include "harness/bench.hpp"

namespace upsweep::bench {

/// Square, with int offsets and columns, and double values.
struct Csr {
  Array offsets;
  Array columns;
  Array values;
};

namespace peer {

/// One for each algorithm of cuSPARSE.
std::vector<Peer> conjugate_gradient(Csr& a, ConstSpan diagonal, ConstSpan b, Span x, int steps);
std::vector<Peer> page_rank(Csr& incoming, ConstSpan link_counts, Span ranks, int steps);

Peer breadth_first_search(const Csr& graph, Span distances);
Peer group_by(Span keys, Span values, Span group_keys, Span sizes, Span largest);
Peer join(Span left, Span right, Span left_rows, Span right_rows);

}  // namespace peer

inline constexpr int kUnreached = std::numeric_limits<int>::max();
inline constexpr double kDamping = 0.85;
inline constexpr int kLargestPerGroup = 3;

}  // namespace upsweep::bench
