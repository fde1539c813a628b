// A data argument of a CUDPP call, as a span that a plan can take.
#pragma once

#include <cstdint>
#include <string_view>

#include "cudart/pointer.hpp"
#include "upsweep/device.hpp"

namespace upsweep::cudpp {

enum class Use : std::uint8_t {
  read,
  /// Every element is written, and none is read.
  overwrite,
  update,
  /// As `update`, and the memory may be shorter than the length.
  update_prefix,
};

/// Checks the pointer, and stages a host array through device memory. Lives inside a Call.
class Operand {
 public:
  Operand(const Device& device, std::string_view name, const cudart::Pointer& pointer, Type type,
          std::size_t length, Use use);

  [[nodiscard]] Span span() const { return span_; }

  /// Ends the use of an output: a host array gets its elements.
  void deliver() const;

 private:
  const Device& device_;
  cudart::Pointer pointer_;
  cudart::Extent extent_;
  Array staged_;
  Span span_;
};

/// Throws InvalidArgument for a count that no memory holds, as a negative one becomes.
std::size_t bytes_of(std::size_t length, Type type);

}  // namespace upsweep::cudpp
