// The order of the 16 entries of each lane, where it is not that of CSR.
#pragma once

#include <cstddef>
#include <cstdint>

namespace upsweep::detail {

struct LaneOrder {
  static constexpr unsigned kEntries = 16;
  static constexpr unsigned kBits = 4;
  static constexpr std::uint64_t kUnchanged = 0xfedcba9876543210;

  /// The entry, as CSR numbers it, that a layout has at `place`.
  [[nodiscard]] __device__ std::size_t entry_at(std::size_t place) const {
    const std::size_t lane = place / kEntries;
    const std::uint64_t word = lane < lanes ? words[lane] : kUnchanged;
    return (lane * kEntries) + (word >> (kBits * (place % kEntries)) & (kEntries - 1));
  }

  /// For each of the first `lanes`, which entry of its own it has first, second and so on.
  const std::uint64_t* words = nullptr;
  std::size_t lanes = 0;
};

}  // namespace upsweep::detail
