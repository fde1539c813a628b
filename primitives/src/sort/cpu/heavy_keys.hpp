// Where many keys are copies of a few, those are counted and written anew, and only the others are
// sorted.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>

#include "sort/cpu/columns.hpp"
#include "sort/cpu/key_codec.hpp"

namespace upsweep::detail {

/// For whole keys of 16 to 64 bits, without values.
template <class Key>
class HeavyKeys {
 public:
  static constexpr std::size_t kMaxCount = 32;
  /// Fewer keys are sorted in little more time than it takes to look for heavy ones.
  static constexpr std::size_t kLeastLength = 512;

  /// With more than `most` heavy keys, the caller's own sort is quicker.
  HeavyKeys(const KeyCodec<Key>& codec, const Columns& source, std::size_t most = kMaxCount)
      : codec_(codec), source_(source), most_(most) {}

  /// Copies the other keys to the start of `room`, calls `sort_in_place` with their Columns, and
  /// writes all to `target`. Returns false if they are too many, usually having read little.
  template <class Sort>
  bool try_sort(const Columns& target, std::span<Key> room, const Sort& sort_in_place) {
    const std::optional<std::span<Key>> others = count(room);
    if (!others) return false;
    const HostView view(others->data(), others->size(), source_.keys->type());
    if (others->size() > 1) sort_in_place(Columns{&view, nullptr, 0, others->size()});
    write(*others, target);
    return true;
  }

 private:
  /// Fills `keys_`, and returns whether counting them will pay, and leave at most `room` others.
  bool find(std::size_t room);

  /// Counts the heavy keys, and returns the others unless they exceed `room`.
  std::optional<std::span<Key>> count(std::span<Key> room);

  /// Writes the counted keys in their places among the others.
  void write(std::span<const Key> sorted_others, const Columns& target) const;

  KeyCodec<Key> codec_;
  Columns source_;
  std::size_t most_;
  /// In sorted order.
  std::array<Key, kMaxCount> keys_;
  std::array<std::size_t, kMaxCount> copies_;
  std::size_t size_ = 0;
};

}  // namespace upsweep::detail
