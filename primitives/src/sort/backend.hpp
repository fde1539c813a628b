// What a sort plan asks of a back end. Arguments are already checked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "runtime/backend.hpp"
#include "upsweep/host_array.hpp"
#include "upsweep/span.hpp"

namespace upsweep::detail {

inline constexpr const char* kBadSortOffsets =
    "sort: the offsets must start at 0, never decrease and end at the number of keys";

/// A SortConfig with nothing left open.
struct SortSpec {
  /// Unsigned whenever `key_bits` is less than its width.
  Type key_type;
  std::size_t value_bytes;
  bool descending;
  /// Up to the key's width. With 0, only `sort_segments` is called.
  int key_bits;

  [[nodiscard]] constexpr bool whole_keys() const {
    return static_cast<std::size_t>(key_bits) == 8 * size_of(key_type);
  }

  /// The bits of a key's code that are compared.
  [[nodiscard]] constexpr std::uint64_t rank_mask() const {
    return key_bits == 0 ? 0 : ~std::uint64_t{0} >> (64 - key_bits);
  }
};

/// Each output is its input or overlaps nothing. The values are null when keys are sorted alone.
struct SortArrays {
  const void* keys;
  const void* values;
  void* sorted_keys;
  void* sorted_values;
  /// At least 2, except for `sort_segments`.
  std::size_t length;
};

class SortBackend {
 public:
  static std::unique_ptr<SortBackend> cpu(Queue& queue, const SortSpec& spec);
  static std::unique_ptr<SortBackend> cuda(CudaQueue& queue, const SortSpec& spec);

  virtual ~SortBackend() = default;

  /// After this, `sort` allocates nothing for any length up to `capacity`. Precedes every sort.
  virtual void reserve(std::size_t capacity) = 0;

  virtual void sort(const SortArrays& arrays) = 0;

  /// There is at least one offset, but their values are not checked yet.
  virtual void sort_segments(const SortArrays& arrays, ConstSpan offsets) = 0;

  /// Sorts host arrays in place, allocating all that it needs before its first write; or returns
  /// false, and the plan sends them through device arrays. `values` may be null.
  virtual bool sort_on_host(const HostArray& /*keys*/, const HostArray* /*values*/) {
    return false;
  }
};

}  // namespace upsweep::detail
