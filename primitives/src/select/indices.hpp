// What the plans that give indices have in common.
#pragma once

#include <cstddef>
#include <memory>

#include "runtime/checks.hpp"
#include "sort/backend.hpp"

namespace upsweep::detail {

/// Checks that every index of `length` keys has a value of `type`.
inline void check_index_range(Type type, std::size_t length) {
  const std::size_t most = std::size_t{1} << (is_unsigned(type) ? 32 : 31);
  require(size_of(type) == 8 || length <= most, "indices: ", type, " cannot index ", length,
          " keys; plan for 8-byte indices");
}

inline void check_index_plan(Type key_type, Type index_type, std::size_t capacity) {
  check_valid(key_type);
  check_valid(index_type);
  require(!is_float(index_type) && size_of(index_type) >= 4,
          "indices: must be 4- or 8-byte integers, not ", index_type);
  check_fits_memory(capacity);
  check_index_range(index_type, capacity);
}

/// The stable sort of keys with their indices.
inline std::unique_ptr<SortBackend> make_index_sort(Queue& queue, Type key_type, Type index_type,
                                                    bool descending) {
  return on_backend<SortBackend>(queue,
                                 SortSpec{.key_type = key_type,
                                          .value_bytes = size_of(index_type),
                                          .descending = descending,
                                          .key_bits = static_cast<int>(8 * size_of(key_type))});
}

}  // namespace upsweep::detail
