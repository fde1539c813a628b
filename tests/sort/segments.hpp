// Segment lengths, and the configurations that between them reach every kernel.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "upsweep/sort.hpp"

namespace upsweep::testing {

using Lengths = std::vector<std::size_t>;

inline const std::array kSegmentedConfigs{SortConfig{Type::f32},
                                          SortConfig{Type::i64, 0, true},
                                          SortConfig{Type::i32, 4, true},
                                          SortConfig{Type::u32, 8},
                                          SortConfig{Type::f64, 4},
                                          SortConfig{Type::u64, 8},
                                          SortConfig{Type::i16, 0, true},
                                          SortConfig{Type::u8, 4},
                                          SortConfig{Type::i32, 0, false, 11},
                                          SortConfig{Type::u64, 8, true, 37}};

/// Lengths from 0 to `longest`, of every magnitude, that add up to `total`.
Lengths random_lengths(std::size_t total, std::size_t longest, std::uint64_t seed);

/// Checks a sort of segments. The turn picks the keys' shape, the placement and the alignment.
void check_segments(const Device& device, const SortConfig& config, const Lengths& lengths,
                    std::size_t turn);

}  // namespace upsweep::testing
