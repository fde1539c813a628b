// Seeded random numbers, the same on every back end.
#pragma once

#include <cstdint>

#include "upsweep/device.hpp"

namespace upsweep {

/// Fills `output` (4-byte integers) with the stream of CUDPP's `cudppRand`. The stream depends on
/// the seed and, up to 508 elements, on the length. It is not fit for cryptography.
UPSWEEP_API void random_md5(const Device& device, std::uint32_t seed, Span output);

}  // namespace upsweep
