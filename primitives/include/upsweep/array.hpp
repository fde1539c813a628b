// Memory that a Device hands out.
#pragma once

#include <cstddef>
#include <memory>

#include "upsweep/export.hpp"
#include "upsweep/span.hpp"

namespace upsweep {

/// Owns its elements, and frees them in the order of its device's calls.
class UPSWEEP_API Array {
 public:
  Array() = default;
  /// Programs call `Device::allocate` instead.
  Array(detail::Queue& queue, Type type, std::size_t length);
  /// Owns nothing. Programs call `Device::wrap` instead.
  explicit Array(Span borrowed) : span_(borrowed) {}
  Array(Array&& other) noexcept;
  Array& operator=(Array&& other) noexcept;
  ~Array();

  [[nodiscard]] Type type() const { return span_.type; }
  [[nodiscard]] std::size_t length() const { return span_.length; }

  [[nodiscard]] Span span() { return span_; }
  [[nodiscard]] ConstSpan span() const { return span_; }
  operator Span() { return span_; }
  operator ConstSpan() const { return span_; }

 private:
  std::shared_ptr<detail::Queue> queue_;
  Span span_;
};

}  // namespace upsweep
