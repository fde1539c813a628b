// One thread's stable sort of records that fit in its cache.
#pragma once

#include <cstddef>
#include <limits>
#include <type_traits>

#include "sort/cpu/columns.hpp"
#include "sort/cpu/record.hpp"

namespace upsweep::detail {

/// `Value` is void, std::uint32_t or std::uint64_t.
template <class Key, class Value>
class RangeSort {
 public:
  using Item = Record<Key, Value>;

  /// Compares `code & rank_mask`.
  explicit RangeSort(Key rank_mask) : rank_mask_(rank_mask) {}

  /// The size of the buffer that `length` records need.
  [[nodiscard]] std::size_t buffer_bytes(std::size_t length) const {
    return (uses_vqsort() ? 1 : 2) * length * sizeof(Item);
  }

  /// Sorts the first `length` records of `buffer`, fewer than 2^32, and returns where they then
  /// are.
  [[nodiscard]] Item* sort(Item* buffer, std::size_t length) const;

 private:
  static constexpr bool kVqsortType = std::is_void_v<Value> && sizeof(Key) > 1;

  /// It is not stable, which does not matter where ties are alike.
  [[nodiscard]] bool uses_vqsort() const {
    return kVqsortType && rank_mask_ == std::numeric_limits<Key>::max();
  }

  Key rank_mask_;
};

/// `buffer` has RangeSort's `buffer_bytes`.
template <class Key, class Value>
void sort_on_one_thread(const KeyCodec<Key>& codec, const Columns& source, const Columns& target,
                        Record<Key, Value>* buffer) {
  const std::size_t length = source.length;
  {
    const ColumnWindow window(source, Access::read);
    load_records(codec, window.keys<Key>(), window.values<Value>(), length, buffer);
  }
  const auto* sorted = RangeSort<Key, Value>(codec.rank_mask).sort(buffer, length);
  const ColumnWindow window(target, Access::write);
  store_records(codec, sorted, length, window.keys<Key>(), window.values<Value>());
}

}  // namespace upsweep::detail
