#include "sort/segments.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "sort/check.hpp"
#include "sort/inputs.hpp"

namespace upsweep::testing {

Lengths random_lengths(std::size_t total, std::size_t longest, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  Lengths lengths;
  for (std::size_t left = total; left > 0; left -= lengths.back()) {
    const std::size_t length = random() % (longest + 1);
    lengths.push_back(std::min(left, length >> (random() % 6)));
  }
  return lengths;
}

void check_segments(const Device& device, const SortConfig& config, const Lengths& lengths,
                    std::size_t turn) {
  const std::size_t total = std::reduce(lengths.begin(), lengths.end());
  const std::string_view shape = key_shapes()[turn % key_shapes().size()];
  SCOPED_TRACE(shape);
  check_segmented_sort(device, SortPlan(device, config, total),
                       make_keys(shape, config.key_type, total, turn), lengths,
                       static_cast<Placement>(turn % 3), turn % 4);
}

}  // namespace upsweep::testing
