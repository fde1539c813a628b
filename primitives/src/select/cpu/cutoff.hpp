// The line between the keys that a selection keeps and the others.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include "sort/key_order.hpp"

namespace upsweep::detail::selection {

inline constexpr std::size_t kAnyIndex = std::numeric_limits<std::size_t>::max();

/// One bit for each key, the lowest first.
using Marks = std::uint64_t;
inline constexpr std::size_t kKeysPerWord = std::numeric_limits<Marks>::digits;

/// A key passes if its code is less, or if it is equal and the key's index is not greater.
template <class Key>
struct Cutoff {
  Key code;
  std::size_t index;

  /// Sets the bits of the keys that pass, clears the others, and returns how many pass. The first
  /// key has the index `begin`.
  std::size_t mark(KeyOrder<Key> order, std::span<const Key> keys, std::size_t begin,
                   Marks* words) const;
};

}  // namespace upsweep::detail::selection
