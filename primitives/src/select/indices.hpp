// What the plans that give indices have in common.
#pragma once

#include <cstddef>
#include <memory>

#include "runtime/checks.hpp"
#include "runtime/index_checks.hpp"
#include "sort/backend.hpp"

namespace upsweep::detail {

inline void check_index_plan(Type key_type, Type index_type, std::size_t capacity) {
  check_valid(key_type);
  check_valid(index_type);
  check_fits_memory(capacity);
  check_index_range("indices", index_type, capacity);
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
