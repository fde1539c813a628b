// The segment lengths that segmented sorts and reductions are timed on.
#pragma once

#include <array>
#include <cstddef>
#include <string>

#include "harness/bench.hpp"

namespace upsweep::bench {

/// In place of a mean: one segment in `n` is longer than `n`, up to 2^20.
inline constexpr std::size_t kPowerLaw = 0;

inline constexpr std::array<std::size_t, 7> kSegmentMeans{8,          32,         256,      2048,
                                                          two_to(14), two_to(20), kPowerLaw};

/// Int offsets. With a mean, all lengths from 1 to twice that are equally likely.
Array segment_offsets(std::size_t length, std::size_t mean);

std::string mean_label(std::size_t mean);

}  // namespace upsweep::bench
