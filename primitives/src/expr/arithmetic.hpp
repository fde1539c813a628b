// Java's arithmetic on single values.
#pragma once

#include <cmath>
#include <limits>
#include <type_traits>

#include "expr/node.hpp"
#include "runtime/dispatch.hpp"

namespace upsweep::detail {

/// As `with_type`, for the four types of registers.
template <class Visitor>
auto with_register_type(Type type, const Visitor& visitor) {
  if (type == Type::i32) return visitor.template operator()<std::int32_t>();
  if (type == Type::i64) return visitor.template operator()<std::int64_t>();
  if (type == Type::f32) return visitor.template operator()<float>();
  return visitor.template operator()<double>();
}

/// The C++ type of `register_type`.
template <class T>
using Register = std::conditional_t<
    std::is_floating_point_v<T>, T,
    std::conditional_t<register_type(type_of<T>) == Type::i32, std::int32_t, std::int64_t>>;

template <class T>
T from_bits(std::uint64_t bits) {
  return std::bit_cast<T>(static_cast<Bits<sizeof(T)>>(bits));
}

template <class To, class From>
To java_cast(From value) {
  if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    using Limits = std::numeric_limits<To>;
    constexpr auto kLowest = static_cast<From>(Limits::min());
    if (value >= -kLowest) return Limits::max();
    if (value <= kLowest) return Limits::min();
    if (std::isnan(value)) return 0;
  }
  return static_cast<To>(value);
}

template <class T>
T java_min(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isnan(a) || (a == b && std::signbit(a))) return a;
  }
  return a < b ? a : b;
}

template <class T>
T java_max(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isnan(a) || (a == b && !std::signbit(a))) return a;
  }
  return a > b ? a : b;
}

template <class T>
auto wrap(T value) {
  return static_cast<std::conditional_t<std::is_floating_point_v<T>, T, Bits<sizeof(T)>>>(value);
}

/// Calls `use` with the function of `op` on two `T`s.
template <class T, class Use>
void with_reducer(Op op, const Use& use) {
  if (op == Op::sum) return use([](T a, T b) -> T { return wrap(a) + wrap(b); });
  if (op == Op::product) return use([](T a, T b) -> T { return wrap(a) * wrap(b); });
  if (op == Op::min) return use([](T a, T b) -> T { return java_min(a, b); });
  return use([](T a, T b) -> T { return java_max(a, b); });
}

/// Calls `use` with the function of `opcode` on two `T`s. Unary functions ignore the second.
template <class T, class Use>
void with_function(Opcode opcode, const Use& use) {
  constexpr bool kIsFloat = std::is_floating_point_v<T>;
  // clang-format off
  switch (opcode) {
    case Opcode::add:           return with_reducer<T>(Op::sum, use);
    case Opcode::subtract:      return use([](T a, T b) -> T { return wrap(a) - wrap(b); });
    case Opcode::multiply:      return with_reducer<T>(Op::product, use);
    case Opcode::divide:        return use([](T a, T b) -> T { return a / b; });
    case Opcode::min:           return with_reducer<T>(Op::min, use);
    case Opcode::max:           return with_reducer<T>(Op::max, use);
    case Opcode::less:          return use([](T a, T b) -> int { return a < b; });
    case Opcode::less_equal:    return use([](T a, T b) -> int { return a <= b; });
    case Opcode::greater:       return use([](T a, T b) -> int { return a > b; });
    case Opcode::greater_equal: return use([](T a, T b) -> int { return a >= b; });
    case Opcode::equal:         return use([](T a, T b) -> int { return a == b; });
    case Opcode::not_equal:     return use([](T a, T b) -> int { return a != b; });
    case Opcode::negate:        return use([](T a, T) -> T { return -wrap(a); });
    default: break;
  }
  if constexpr (kIsFloat) {
    if (opcode == Opcode::abs)  return use([](T a, T) -> T { return std::abs(a); });
    if (opcode == Opcode::sqrt) return use([](T a, T) -> T { return std::sqrt(a); });
  } else {
    constexpr T kMask = (8 * sizeof(T)) - 1;
    switch (opcode) {
      case Opcode::abs:         return use([](T a, T) -> T { return a < 0 ? -wrap(a) : wrap(a); });
      case Opcode::remainder:   return use([](T a, T b) -> T { return a % b; });
      case Opcode::bit_and:     return use([](T a, T b) -> T { return a & b; });
      case Opcode::bit_or:      return use([](T a, T b) -> T { return a | b; });
      case Opcode::bit_xor:     return use([](T a, T b) -> T { return a ^ b; });
      case Opcode::shift_left:  return use([](T a, T b) -> T { return wrap(a) << (b & kMask); });
      case Opcode::shift_right: return use([](T a, T b) -> T { return a >> (b & kMask); });
      default:                  return use([](T a, T b) -> T { return wrap(a) >> (b & kMask); });
    }
  }
  // clang-format on
}

}  // namespace upsweep::detail
