// Views of device memory: what plans read and write.
#pragma once

#include <cstddef>
#include <type_traits>

#include "upsweep/errors.hpp"
#include "upsweep/types.hpp"

namespace upsweep {

namespace detail {
class Queue;
}

/// `length` elements of `type` in a device's memory. A span owns nothing.
template <class Void>
struct BasicSpan {
  Void* data = nullptr;
  std::size_t length = 0;
  Type type = Type::u8;
  /// The device that handed the memory out, or null for memory that the caller allocated.
  detail::Queue* owner = nullptr;

  BasicSpan() = default;

  BasicSpan(Void* address, std::size_t elements, Type element_type, detail::Queue* from = nullptr)
      : data(address), length(elements), type(element_type), owner(from) {}

  /// Views the caller's own memory: from `cudaMalloc` for a GPU, any memory for the CPU.
  template <Element T>
  BasicSpan(T* address, std::size_t elements) : BasicSpan(address, elements, type_of<T>) {}

  /// A writable span converts to a read-only one.
  template <class Other>
    requires(std::is_const_v<Void> && !std::is_const_v<Other>)
  BasicSpan(const BasicSpan<Other>& other)
      : BasicSpan(other.data, other.length, other.type, other.owner) {}

  [[nodiscard]] std::size_t bytes() const { return length * size_of(type); }

  /// The elements from `from` up to, but without, `to`.
  [[nodiscard]] BasicSpan slice(std::size_t from, std::size_t to) const {
    if (from > to || to > length) throw InvalidArgument("slice: the range is outside the array");
    return {as<std::byte>() + (from * size_of(type)), to - from, type, owner};
  }

  template <class T>
  [[nodiscard]] auto* as() const {
    return static_cast<std::conditional_t<std::is_const_v<Void>, const T, T>*>(data);
  }
};

using Span = BasicSpan<void>;
using ConstSpan = BasicSpan<const void>;

}  // namespace upsweep
