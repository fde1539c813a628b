// Where nearly all keys are copies of a few, those are counted and written anew, and only the
// others are sorted.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>

#include "sort/cpu/columns.hpp"
#include "sort/cpu/key_codec.hpp"

namespace upsweep::detail {

/// For whole keys of 32 or 64 bits, without values.
template <class Key>
class HeavyKeys {
 public:
  static constexpr std::size_t kMaxCount = 32;
  static constexpr std::size_t kSampleLength = 4 * kMaxCount;

  /// Finds them in a sample of `kSampleLength` codes, which it reorders.
  HeavyKeys(const KeyCodec<Key>& codec, std::span<Key> sample);

  /// Counts them, and returns the other keys, copied in any order to the start of `room`. Returns
  /// nothing if those are too many.
  std::optional<std::span<Key>> count(const Columns& source, std::span<Key> room);

  /// Writes the counted keys in their places among the others.
  void write(std::span<const Key> sorted_others, const Columns& target) const;

 private:
  KeyCodec<Key> codec_;
  /// In sorted order. There are none unless they make up most of the sample.
  std::array<Key, kMaxCount> keys_{};
  std::array<std::size_t, kMaxCount> copies_{};
  std::size_t size_ = 0;
};

}  // namespace upsweep::detail
