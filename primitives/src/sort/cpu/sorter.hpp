// What the CPU's sort algorithms have in common.
#pragma once

#include <cstddef>
#include <memory>

#include "sort/backend.hpp"
#include "sort/cpu/columns.hpp"

namespace upsweep::detail {

/// Treats device arrays as host arrays that never move.
class CpuSorter : public SortBackend {
 public:
  explicit CpuSorter(const SortSpec& spec) : spec_(spec) {}

  void sort(const SortArrays& arrays) final;
  bool sort_on_host(const HostArray& keys, const HostArray* values) final;

 private:
  /// `target` is `source` itself, unless both are device memory.
  virtual void sort_columns(const Columns& source, const Columns& target) = 0;

  SortSpec spec_;
};

/// For any keys and values.
std::unique_ptr<SortBackend> make_sample_sort(Queue& queue, const SortSpec& spec);

/// For whole keys of 8 or 16 bits, without values.
std::unique_ptr<SortBackend> make_counting_sort(Queue& queue, const SortSpec& spec);

}  // namespace upsweep::detail
