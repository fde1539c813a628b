#include "harness/segments.hpp"

#include <map>
#include <random>
#include <utility>
#include <vector>

namespace upsweep::bench {

Array segment_offsets(std::size_t length, std::size_t mean) {
  static std::map<std::pair<std::size_t, std::size_t>, std::vector<int>> made;
  std::vector<int>& offsets = made[{length, mean}];
  if (offsets.empty()) {
    std::mt19937_64 random(mean);
    std::uniform_real_distribution<double> unit(0x1p-20, 1);
    for (std::size_t at = 0; at < length;) {
      offsets.push_back(static_cast<int>(at));
      at += mean == kPowerLaw ? static_cast<std::size_t>(1 / unit(random))
                              : 1 + (random() % (2 * mean));
    }
    offsets.push_back(static_cast<int>(length));
  }
  return gpu().copy_of(offsets);
}

std::string mean_label(std::size_t mean) {
  return mean == kPowerLaw ? "power law" : "mean " + size_label(mean);
}

}  // namespace upsweep::bench
