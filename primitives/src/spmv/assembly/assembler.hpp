// From the arrays that callers have to canonical CSR, and back, in a device's memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/backend.hpp"
#include "spmv/csr.hpp"
#include "upsweep/array.hpp"

namespace upsweep::detail {

/// Which of the given values add up to each entry.
struct Sources {
  std::size_t given = 0;
  /// The given values in the order of their entries. Empty if they came so, without duplicates.
  Array order;
  /// Where each entry's part of `order` starts, and then the end. Empty without duplicates.
  Array starts;
};

/// A checked, canonical pattern.
struct Assembly {
  Outline outline;
  /// The memory of the outline's offsets.
  Array offsets;
  /// In `own_columns`, or in the caller's array if that could be used as it is.
  const std::uint32_t* column_indices = nullptr;
  Array own_columns;
  Sources sources;
};

/// Types and lengths are already checked; contents are checked here. Members are used in a Call.
class Assembler {
 public:
  static const Assembler* cpu(Queue& queue);
  static const Assembler* cuda(CudaQueue& queue);

  virtual ~Assembler() = default;

  [[nodiscard]] virtual Assembly from_csr(const Device& device, std::size_t rows,
                                          std::size_t columns, ConstSpan row_offsets,
                                          ConstSpan column_indices) const = 0;
  [[nodiscard]] virtual Assembly from_coordinates(const Device& device, std::size_t rows,
                                                  std::size_t columns, ConstSpan row_indices,
                                                  ConstSpan column_indices) const = 0;

  /// Adds the `given` values of each entry, in the order given. `sources` has an order.
  virtual void gather(Queue& queue, const Sources& sources, ConstSpan given, Span values) const = 0;

  /// Writes the row of each entry.
  virtual void row_indices(Queue& queue, const Outline& outline, std::uint32_t* output) const = 0;
  virtual void diagonal(Queue& queue, const Outline& outline, const std::uint32_t* column_indices,
                        const void* values, Span output) const = 0;
  /// Copies between 4- and 8-byte integers.
  virtual void convert(Queue& queue, ConstSpan input, Span output) const = 0;
};

}  // namespace upsweep::detail
