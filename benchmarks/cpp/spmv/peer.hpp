// cuSPARSE as the peer of a sparse matrix.
#pragma once

#include <vector>

#include "harness/bench.hpp"

namespace upsweep::bench {

/// y = A x on the GPU, for a CSR matrix with 4-byte offsets and indices.
struct CsrProduct {
  Span offsets;
  Span indices;
  Span values;
  Span x;
  Span y;
};

/// Each of its CSR algorithms, preprocessed.
std::vector<Peer> cusparse_peers(const CsrProduct& product);

}  // namespace upsweep::bench
