// Where a range is sampled.
#pragma once

#include <cstdint>

#include "runtime/portable.hpp"

namespace upsweep::detail::sample {

UPSWEEP_HOST_DEVICE constexpr unsigned scramble(unsigned x) {
  x = (x ^ (x >> 16)) * 0x7feb352dU;
  x = (x ^ (x >> 15)) * 0x846ca68bU;
  return x ^ (x >> 16);
}

/// Two neighbours from a random place in each of equal parts: a sample costs by the memory sector.
class SamplePlaces {
 public:
  SamplePlaces() = default;
  UPSWEEP_HOST_DEVICE SamplePlaces(std::uint64_t length, unsigned samples, unsigned seed)
      : step_(((length / 2) * (~0U / (samples / 2))) >> 16), samples_(samples), seed_(seed) {}

  [[nodiscard]] UPSWEEP_HOST_DEVICE unsigned samples() const { return samples_; }

  UPSWEEP_HOST_DEVICE std::uint64_t operator[](unsigned sample) const {
    const unsigned part = sample / 2;
    const std::uint64_t jitter = (step_ >> 16) * (scramble(seed_ + part) >> 16);
    return (2 * (((part * step_) + jitter) >> 16)) + (sample % 2);
  }

 private:
  std::uint64_t step_;  // pairs to a part, with 16 bits of fraction
  unsigned samples_;
  unsigned seed_;
};

}  // namespace upsweep::detail::sample
