// Keys to codes and back, a vector at a time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "sort/backend.hpp"
#include "sort/key_order.hpp"

namespace upsweep::detail {

/// A key's code is KeyOrder's. Its rank is the part of the code that the sort compares.
template <class Key>
struct KeyCodec {
  KeyOrder<Key> order;
  Key rank_mask;

  static KeyCodec of(const SortSpec& spec) {
    return {KeyOrder<Key>::of(spec.key_type, spec.descending), static_cast<Key>(spec.rank_mask())};
  }

  /// The same for the other direction.
  [[nodiscard]] KeyCodec opposite() const {
    return {{static_cast<Key>(~order.flip), order.negative_flip, static_cast<Key>(-order.rotation)},
            rank_mask};
  }

  [[nodiscard]] Key rank_of(Key key) const { return order.encode(key) & rank_mask; }
  [[nodiscard]] bool whole_keys() const { return rank_mask == static_cast<Key>(~Key{0}); }

  void encode(const Key* keys, std::size_t length, Key* codes) const;
  void decode(const Key* codes, std::size_t length, Key* keys) const;

  /// How many keys lead up to the first whose rank is below the one before, or equal if `strictly`.
  [[nodiscard]] std::size_t run_length(const Key* keys, std::size_t length, bool strictly) const;

  [[nodiscard]] bool ascends(const Key* keys, std::size_t length, bool strictly) const {
    return run_length(keys, length, strictly) == length;
  }

  /// Whether 32 evenly spaced pairs of neighbours turn from ascending to descending or back at most
  /// so often. Each run or stray adds two turns; shuffled keys have about 40. Needs 64 keys or
  /// more.
  [[nodiscard]] bool turn_at_most(std::size_t most, const Key* keys, std::size_t length) const {
    constexpr std::size_t kPairs = 32;
    const auto probe = [&](std::size_t i) {
      return rank_of(keys[(i / 2 * (length / kPairs)) + (i % 2)]);
    };
    std::size_t turns = 0;
    for (std::size_t i = 2; i < 2 * kPairs && turns <= most; ++i) {
      turns += (probe(i - 2) > probe(i - 1)) != (probe(i - 1) > probe(i)) ? 1 : 0;
    }
    return turns <= most;
  }
};

}  // namespace upsweep::detail
