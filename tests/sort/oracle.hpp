// What a sort must give, from plain comparisons that share nothing with the library's key map.
#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <span>
#include <vector>

#include "sort/column.hpp"
#include "upsweep/sort.hpp"

namespace upsweep::testing {

/// The index that each output element has in the input, by std::stable_sort.
std::vector<std::size_t> stable_order(const SortConfig& config, const Column& keys);

/// Whether `order` is `stable_order(config, keys)`, in linear time.
::testing::AssertionResult is_stable_order(const SortConfig& config, const Column& keys,
                                           std::span<const std::size_t> order);

}  // namespace upsweep::testing
