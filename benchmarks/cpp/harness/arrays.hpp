// Inputs and checks, made on the GPU. They enqueue on `stream()`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "upsweep/array.hpp"

namespace upsweep::bench {

/// No input has NaN or -0.0, on whose order the peers differ from Java.
enum class Input : std::uint8_t {
  /// Random bits. Such floats have every magnitude: sum `unit` or `normal` ones instead.
  uniform,
  /// Floats only: standard normal, and uniform in [0, 1).
  normal,
  unit,
  /// Zipf(1) over as many random keys as there are elements.
  zipf,
  /// Shuffled instants of one year: seconds in 4 bytes, milliseconds in 8.
  timestamps,
  /// 1,000 random keys.
  distinct,
  sorted,
  reversed,
  /// Sorted, but one element in a hundred is a random other one.
  nearly_sorted,
  equal,
};

std::string input_label(Input input);

Array generate(Type type, std::size_t length, Input input, std::uint64_t seed = 1);

/// Each element is 1 with the given probability, else 0.
Array random_flags(Type type, std::size_t length, double probability);

/// An output filled with `byte`. Give each side its own, so that unwritten elements differ.
Array poisoned(Type type, std::size_t length, std::uint8_t byte);

bool same_bits(ConstSpan ours, ConstSpan theirs);

/// Whether floats differ by at most `tolerance` times the largest magnitude in `theirs`.
/// Integers must be equal.
bool close(ConstSpan ours, ConstSpan theirs, double tolerance);

}  // namespace upsweep::bench
