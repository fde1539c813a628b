// One thread's stable sort of records that fit in its cache.
#pragma once

#include <cstddef>

#include "sort/cpu/columns.hpp"
#include "sort/cpu/record.hpp"

namespace upsweep::detail {

/// Sorts fewer than 2^32 records by `code & rank_mask`. `spare` has room for as many. Returns
/// `records` or `spare`, whichever holds the result. `Value` is void, std::uint32_t or uint64_t.
template <class Key, class Value>
struct RangeSort {
  using Item = Record<Key, Value>;

  [[nodiscard]] static Item* sort(Item* records, Item* spare, std::size_t length, Key rank_mask);
};

/// `buffer` has room for twice the records.
template <class Key, class Value>
void sort_on_one_thread(const KeyCodec<Key>& codec, const Columns& source, const Columns& target,
                        Record<Key, Value>* buffer) {
  const std::size_t length = source.length;
  {
    const ColumnWindow window(source, Access::read);
    load_records(codec, window.keys<Key>(), window.values<Value>(), length, buffer);
  }
  const auto* sorted =
      RangeSort<Key, Value>::sort(buffer, buffer + length, length, codec.rank_mask);
  const ColumnWindow window(target, Access::write);
  store_records(codec, sorted, length, window.keys<Key>(), window.values<Value>());
}

}  // namespace upsweep::detail
