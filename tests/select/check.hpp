// Runs one selection and compares it with the sort's oracle.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "runtime/sample.hpp"
#include "sort/column.hpp"
#include "upsweep/top_k.hpp"

namespace upsweep::testing {

/// The values of 4- or 8-byte indices.
std::vector<std::size_t> to_indices(const Column& indices);

/// The indices of all the keys, the best first.
std::vector<std::size_t> ranking(const TopKConfig& config, const Column& keys);

/// Fails the test unless `plan` gives the start of `ranked` with its keys, and writes nothing else.
/// The keys start `offset` elements past an aligned address.
void check_top_k(const TopKPlan& plan, const Column& keys, std::span<const std::size_t> ranked,
                 std::size_t offset = 0);

/// Checks new plans, whose first sample is `sample`, on keys that make it hold only the best of
/// them or only the worst. The first leaves too few candidates, and the second too many.
void check_misleading_samples(const Device& device, const detail::Sample& sample, std::size_t k);

}  // namespace upsweep::testing
