// Runs one sort and compares it with the oracle.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "sort/column.hpp"
#include "upsweep/sort.hpp"

namespace upsweep::testing {

enum class Placement : std::uint8_t {
  separate,
  in_place,
  /// The keys are sorted in place, and the values are not.
  keys_in_place,
  /// Host arrays that move between windows.
  host,
};

/// Sorts `keys` with `plan`, along with `make_values` if it moves values, and fails the test unless
/// the outputs are the oracle's and nothing else was written. Device arrays start `offset` elements
/// (inputs) and 3 * `offset` elements (outputs) past an aligned address.
void check_sort(const Device& device, const SortPlan& plan, const Column& keys,
                Placement placement = Placement::separate, std::size_t offset = 0);

/// The same, with a plan made for these keys.
void check_sort(const Device& device, const SortConfig& config, const Column& keys,
                Placement placement = Placement::separate, std::size_t offset = 0);

/// As `check_sort`, for segments of the given lengths. A non-zero `offset` also makes the segments'
/// offsets 8 bytes wide.
void check_segmented_sort(const Device& device, const SortPlan& plan, const Column& keys,
                          const std::vector<std::size_t>& lengths,
                          Placement placement = Placement::separate, std::size_t offset = 0);

}  // namespace upsweep::testing
