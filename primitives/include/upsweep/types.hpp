// Element types and operators.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "upsweep/export.hpp"

namespace upsweep {

enum class Type : std::uint8_t { i8, u8, i16, u16, i32, u32, i64, u64, f32, f64 };

/// Integer sums and products wrap. Float `min` and `max` are Java's: NaN wins, and -0.0 < 0.0.
enum class Op : std::uint8_t { sum, product, min, max };

constexpr bool is_float(Type type) { return type >= Type::f32; }

constexpr bool is_unsigned(Type type) { return !is_float(type) && static_cast<int>(type) % 2 == 1; }

/// Bytes per element.
constexpr std::size_t size_of(Type type) {
  if (is_float(type)) return type == Type::f32 ? 4 : 8;
  return std::size_t{1} << (static_cast<int>(type) / 2);
}

/// Signedness belongs to the operation: a `u32` plan accepts an `i32` array, and the reverse.
constexpr bool same_storage(Type a, Type b) {
  return size_of(a) == size_of(b) && is_float(a) == is_float(b);
}

UPSWEEP_API std::string_view name_of(Type type);
UPSWEEP_API std::string_view name_of(Op op);

template <class T>
concept Element =
    std::is_arithmetic_v<T> && !std::is_same_v<std::remove_cv_t<T>, bool> && sizeof(T) <= 8;

template <Element T>
inline constexpr Type type_of =
    std::is_floating_point_v<T>
        ? (sizeof(T) == 4 ? Type::f32 : Type::f64)
        : static_cast<Type>((2 * std::countr_zero(sizeof(T))) + (std::is_unsigned_v<T> ? 1 : 0));

}  // namespace upsweep
