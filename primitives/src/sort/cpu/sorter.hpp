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
  void sort_segments(const SortArrays& arrays, ConstSpan offsets) final;
  bool sort_on_host(const HostArray& keys, const HostArray* values) final;

 protected:
  /// The reserved scratch lets so many threads each sort up to `longest` elements at once.
  struct Leaves {
    int threads;
    std::size_t longest;
  };

 private:
  [[nodiscard]] virtual Leaves leaves() const = 0;
  virtual void sort_leaf(const SortArrays& arrays, int thread) = 0;

  /// `target` is `source` itself, unless both are device memory.
  virtual void sort_columns(const Columns& source, const Columns& target) = 0;

  SortSpec spec_;
};

/// For any keys and values.
std::unique_ptr<SortBackend> make_sample_sort(Queue& queue, const SortSpec& spec);

/// For whole keys of 8 or 16 bits, without values.
std::unique_ptr<SortBackend> make_counting_sort(Queue& queue, const SortSpec& spec);

}  // namespace upsweep::detail
