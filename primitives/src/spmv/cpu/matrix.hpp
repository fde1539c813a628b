// A matrix in the sliced layout, with the memory that holds it.
#pragma once

#include <cstdint>

#include "runtime/queue.hpp"
#include "spmv/cpu/layout.hpp"
#include "spmv/csr.hpp"

namespace upsweep::detail::sliced {

class Matrix {
 public:
  Matrix(Queue& queue, const Csr& source);

  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }

  /// Room for a sum per bundle of the split rows, valid during the current Call on `queue`.
  [[nodiscard]] void* bundle_sums(Queue& queue) const;

  // In the order of CSR.
  void get_columns(std::uint32_t* columns) const;
  void get_values(void* values) const;
  void set_values(Queue& queue, const void* values);

 private:
  /// Points the layout, whose counts are set, into `block`. Returns the bytes that it takes.
  std::size_t place(void* block);
  /// Moves the slices to a payload with room for values.
  void widen(Queue& queue);
  /// Calls `visit(entry, slice, step, place)` for each entry, on several threads. A place counts
  /// the slice's lanes, step by step.
  template <class Visit>
  void for_each_entry(const Visit& visit) const;

  Type type_;
  Outline outline_;
  Layout layout_;
  /// All but the payload.
  Array block_;
  Array payload_;
  /// The first entry of each slice of the bundles.
  std::uint64_t* bundled_entries_ = nullptr;
  /// Only for the queue that owns the block, whose calls do not overlap.
  void* own_bundle_sums_ = nullptr;
};

}  // namespace upsweep::detail::sliced
