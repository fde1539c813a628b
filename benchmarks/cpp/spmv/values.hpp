// The values of the benchmark's matrices.
#pragma once

#include <cstddef>

#include "upsweep/array.hpp"

namespace upsweep::bench {

/// On the GPU: random ones among `distinct` equal steps of (0, 1]. That is a power of two.
Array random_values(Type type, std::size_t length, std::size_t distinct);

}  // namespace upsweep::bench
