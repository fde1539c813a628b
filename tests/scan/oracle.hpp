// Serial scans, and inputs on which every order of operations gives the same result.
//
// Elements of every type travel as 64-bit words, which keeps the tests free of templates.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "support/arrays.hpp"
#include "upsweep/scan.hpp"

namespace upsweep::testing {

/// The bits of each element, extended with zeros.
using Words = std::vector<std::uint64_t>;

inline constexpr std::array kAllOps{Op::sum, Op::product, Op::min, Op::max};

/// Around a vector, a pack and a round of packs; a lone tile and a CPU block of each width.
inline constexpr std::array<std::size_t, 24> kBoundaryLengths{
    0,    1,    2,    15,   16,   17,   255,   511,   512,   513,   1024,  1025,
    2560, 2561, 4096, 4097, 5120, 5121, 10241, 16384, 16385, 20480, 20481, 32767};

/// Every operator, direction and exclusivity for one type.
std::vector<ScanConfig> configs_of(Type type);
std::string describe(const ScanConfig& config);

Words words_of(Type type, const std::vector<double>& numbers);
double number_of(Type type, std::uint64_t word);

/// Results keep changing along the whole array, and floats never round.
Words exact_input(const ScanConfig& config, std::size_t length, std::uint64_t seed);

/// Floats in [0, 1), whose sums round at every step.
Words fractions(Type type, std::size_t length, std::uint64_t seed);

/// Segments of 0 to `2 * mean` elements.
Words random_offsets(std::size_t length, std::size_t mean, std::uint64_t seed);

/// One segment, single elements, ends at the edges of tiles, and crowds of empty segments.
std::vector<Words> odd_offsets();

/// Keys that change in one bit from each segment to the next that is not empty.
Words keys_of(Type type, const Words& offsets);

/// Scans the elements from `from` up to `to` in place.
void serial_scan(const ScanConfig& config, Words& words, std::size_t from, std::size_t to);

/// Scans the segments between consecutive `offsets`.
Words serial_scan(const ScanConfig& config, Words words, const Words& offsets);

/// Makes `call` and waits, so that a GPU too throws what went wrong in it.
inline std::function<void()> and_wait(const Device& device, const std::function<void()>& call) {
  return [=] {
    call();
    device.synchronize();
  };
}

/// A Guarded array that is written and read as words.
class WordArray : public Guarded {
 public:
  WordArray(const Device& device, Type type, std::size_t length, std::size_t offset = 0)
      : Guarded(device, type, length, offset) {}
  WordArray(const Device& device, Type type, const Words& words, std::size_t offset = 0);

  [[nodiscard]] Words words() const;

  /// What it would hold with `start` written over its first elements.
  [[nodiscard]] Words starting_with(const Words& start) const {
    Words all = words();
    std::ranges::copy(start, all.begin());
    return all;
  }
};

}  // namespace upsweep::testing
