// A comparison with a constant, in the one form that serves every type and operator.
#pragma once

#include <cstdint>
#include <cstring>

#include "runtime/dispatch.hpp"
#include "sort/key_order.hpp"
#include "upsweep/compact.hpp"

namespace upsweep::detail {

/// Holds for the elements whose codes in sorting order lie in an interval, or else outside it.
template <class T>
struct Condition {
  KeyOrder<T> order;
  T low;
  T width;
  bool outside;

  /// `value` points to an element of `type`.
  static Condition of(Type type, Comparison comparison, const void* value) {
    constexpr T kAll = static_cast<T>(~T{0});
    constexpr T kMagnitude = kAll >> 1;
    const auto order = KeyOrder<T>::of(type, false);
    T bits;
    std::memcpy(&bits, value, sizeof(T));

    // The codes of the NaNs come after `top`, the code of infinity; 0.0 follows -0.0.
    const T top = static_cast<T>(kAll + (2 * order.rotation));
    const bool is_zero = is_float(type) && (bits & kMagnitude) == 0;
    const T last = order.encode(is_zero ? T{0} : bits);
    const T first = static_cast<T>(last - (is_zero ? 1 : 0));
    const auto between = [&](T from, T to) {
      return Condition{order, from, static_cast<T>(to - from), false};
    };
    const Condition never{order, 0, kAll, true};
    Condition equal = last > top ? never : between(first, last);
    if (comparison == Comparison::not_equal) equal.outside = !equal.outside;
    if (last > top) return equal;
    switch (comparison) {
      case Comparison::less:
        return first == 0 ? never : between(0, first - 1);
      case Comparison::less_equal:
        return between(0, last);
      case Comparison::greater:
        return last == top ? never : between(last + 1, top);
      case Comparison::greater_equal:
        return between(first, top);
      default:
        return equal;
    }
  }

  UPSWEEP_HOST_DEVICE bool operator()(T element) const {
    const T code = sizeof(T) >= 4 ? order.encode(element) : static_cast<T>(element ^ order.flip);
    return (static_cast<T>(code - low) <= width) != outside;
  }
};

}  // namespace upsweep::detail
