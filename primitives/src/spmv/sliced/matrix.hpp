// A matrix in the sliced layout, with the memory that holds it.
#pragma once

#include "runtime/queue.hpp"
#include "spmv/csr.hpp"
#include "spmv/sliced/layout.hpp"

namespace upsweep::detail::sliced {

struct Options {
  /// Narrower slices are more, and so occupy more of a GPU.
  unsigned max_width = kMaxWidth;
  /// Whether `Values::coded` may be chosen.
  bool code_values = true;
};

class Matrix {
 public:
  /// Encodes on the host's threads, and leaves the result in the memory of `queue`.
  Matrix(Queue& queue, const Csr& source, const Options& options);

  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }

  /// Room for a sum per bundle of the split rows, valid during the current Call on `queue`.
  [[nodiscard]] void* bundle_sums(Queue& queue) const;

 private:
  template <class Word>
  void encode(Queue& host, const Csr& source, const Options& options);
  /// Points the layout, whose counts are set, into `block`. Returns the bytes that it takes.
  std::size_t place(void* block);

  Type type_;
  Layout layout_;
  Array block_;
  /// Only for the queue that owns the block, whose calls do not overlap.
  void* own_bundle_sums_ = nullptr;
};

}  // namespace upsweep::detail::sliced
