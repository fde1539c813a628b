// The operators of scan and reduce, in the sixteen forms that serve all forty types and operators.
//
// An operator encodes each Element as a Value, applies itself to values, and decodes the results.
// `kNeutral` leaves every value as it is, to the bit, so it can pad. `start` is what a scan starts
// from; applying it twice is the same as applying it once.
#pragma once

#include <cstdint>
#include <type_traits>

#include "runtime/dispatch.hpp"
#include "runtime/portable.hpp"
#include "sort/key_order.hpp"
#include "upsweep/scan.hpp"

namespace upsweep::detail {

/// Narrow integers are worked on in 32 bits.
template <class T>
using Widened = std::conditional_t<(sizeof(T) < 4), std::uint32_t, T>;

template <class T>
struct Arithmetic {
  using Element = T;
  using Value = Widened<T>;

  [[nodiscard]] UPSWEEP_HOST_DEVICE Value encode(T element) const { return element; }
  [[nodiscard]] UPSWEEP_HOST_DEVICE T decode(Value value) const { return static_cast<T>(value); }
};

template <class T>
struct Sum : Arithmetic<T> {
  using Value = Widened<T>;
  /// For floats this is -0.0: adding 0.0 would lose the sign of a negative zero.
  static constexpr Value kNeutral = static_cast<Value>(-0.0);
  Value start = kNeutral;

  UPSWEEP_HOST_DEVICE static Value apply(Value a, Value b) { return a + b; }
};

template <class T>
struct Product : Arithmetic<T> {
  using Value = Widened<T>;
  static constexpr Value kNeutral = 1;
  Value start = kNeutral;

  UPSWEEP_HOST_DEVICE static Value apply(Value a, Value b) { return a * b; }
};

/// Every min and max is an unsigned max, of codes that ascend towards the winner.
template <class T>
struct Greatest {
  using Element = T;
  using Value = Widened<T>;
  static constexpr Value kNeutral = 0;
  static constexpr bool kMayBeFloat = sizeof(T) >= 4;
  KeyOrder<T> order;
  Value start = kNeutral;

  static Greatest of(const ScanConfig& config) {
    KeyOrder<T> order = KeyOrder<T>::of(config.type, config.op == Op::min);
    // NaNs win in both directions, so they stay last, where an ascending sort has them.
    order.rotation = KeyOrder<T>::of(config.type, false).rotation;
    // The losing infinity has code 0, and the finite limit comes next.
    const bool finite = config.exclusive && config.finite_identity && is_float(config.type);
    return {.order = order, .start = finite ? Value{1} : kNeutral};
  }

  [[nodiscard]] UPSWEEP_HOST_DEVICE Value encode(T element) const {
    return kMayBeFloat ? order.encode(element) : Value{element} ^ order.flip;
  }

  [[nodiscard]] UPSWEEP_HOST_DEVICE T decode(Value value) const {
    return kMayBeFloat ? order.decode(static_cast<T>(value)) : static_cast<T>(value ^ order.flip);
  }

  UPSWEEP_HOST_DEVICE static Value apply(Value a, Value b) { return a < b ? b : a; }
};

/// Calls `visitor` with the operator object for `config`.
template <class Visitor>
auto with_operator(const ScanConfig& config, const Visitor& visitor) {
  return with_type(config.type, [&]<class T>() {
    using Unsigned = Bits<sizeof(T)>;
    using Wrapping = std::conditional_t<std::is_floating_point_v<T>, T, Unsigned>;
    if (config.op == Op::product) return visitor(Product<Wrapping>{});
    if (config.op != Op::sum) return visitor(Greatest<Unsigned>::of(config));
    Sum<Wrapping> sum;
    if (config.exclusive) sum.start = 0;
    return visitor(sum);
  });
}

}  // namespace upsweep::detail
