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
std::vector<Peer> conjugate_gradient(Csr& a, ConstSpan diagonal, ConstSpan b_span, Span x_span,
                                     int steps);
std::vector<Peer> page_rank(Csr& incoming, ConstSpan link_counts, Span rank_span, int steps);

/// One compacts the next frontier, and one appends to it atomically.
std::vector<Peer> breadth_first_search(const Csr& graph, Span distance_span);

Peer group_by(Span key_span, Span value_span, Span group_keys, Span size_span, Span largest_span);
Peer join(Span left_span, Span right_span, Span left_row_span, Span right_row_span);

}  // namespace peer

inline constexpr int kUnreached = std::numeric_limits<int>::max();
inline constexpr double kDamping = 0.85;
inline constexpr int kLargestPerGroup = 3;

}  // namespace upsweep::bench
