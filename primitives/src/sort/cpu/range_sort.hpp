// One thread's stable sort of records that fit in its cache.
#pragma once

#include <cstddef>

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
  static constexpr std::size_t buffer_bytes(std::size_t length) {
    return 2 * length * sizeof(Item);
  }

  /// Sorts the first `length` records of `buffer`, fewer than 2^32, and returns where they then
  /// are.
  [[nodiscard]] Item* sort(Item* buffer, std::size_t length) const;

 private:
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

/// The same for device memory.
template <class Key, class Value>
void sort_on_one_thread(const KeyCodec<Key>& codec, const SortArrays& arrays,
                        Record<Key, Value>* buffer) {
  load_records(codec, static_cast<const Key*>(arrays.keys),
               static_cast<const Value*>(arrays.values), arrays.length, buffer);
  store_records(codec, RangeSort<Key, Value>(codec.rank_mask).sort(buffer, arrays.length),
                arrays.length, static_cast<Key*>(arrays.sorted_keys),
                static_cast<Value*>(arrays.sorted_values));
}

}  // namespace upsweep::detail
