// Where the entries of the benchmark's matrices are.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "upsweep/array.hpp"

namespace upsweep::bench {

/// CSR in host memory, with 4-byte offsets and ascending columns, as cuSPARSE does best on.
struct Pattern {
  std::size_t columns = 0;
  Array offsets;
  Array indices;
  /// A file's own values; empty for a generated matrix.
  std::vector<double> values;

  [[nodiscard]] std::size_t rows() const { return offsets.length() - 1; }
  [[nodiscard]] std::size_t entries() const { return indices.length(); }
};

struct NamedPattern {
  std::string name;
  std::function<Pattern()> make;
};

/// Generated matrices; and each file in $UPSWEEP_DATA/matrices, as it is and repeated.
std::vector<NamedPattern> patterns();

}  // namespace upsweep::bench
