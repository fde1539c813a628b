// Seeded keys of the shapes that adaptive sorts get wrong.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "sort/column.hpp"

namespace upsweep::testing {

/// Every shape's name, such as "uniform", "zipf" or "one outlier". "mixed" joins pieces of others.
std::span<const std::string_view> key_shapes();

/// The seed also picks the shape's parameters, such as its period or how many keys are distinct.
Column make_keys(std::string_view shape, Type type, std::size_t length, std::uint64_t seed);

/// Distinct values of 4 or 8 bytes, whose low 32 bits are their own index.
Column make_values(std::size_t value_bytes, std::size_t length);

}  // namespace upsweep::testing
