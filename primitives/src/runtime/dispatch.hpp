// The one switch from run-time element types to templates.
#pragma once

#include <cstddef>
#include <cstdint>

#include "upsweep/errors.hpp"
#include "upsweep/types.hpp"

namespace upsweep::detail {

template <std::size_t Bytes>
using Bits = std::conditional_t<
    Bytes == 1, std::uint8_t,
    std::conditional_t<Bytes == 2, std::uint16_t,
                       std::conditional_t<Bytes == 4, std::uint32_t, std::uint64_t>>>;

/// Calls `visitor`, a lambda of the form `[&]<class T>() { ... }`, with the C++ type of `type`.
template <class Visitor>
decltype(auto) with_type(Type type, Visitor&& visitor) {
  // clang-format off
  switch (type) {
    case Type::i8:  return visitor.template operator()<std::int8_t>();
    case Type::u8:  return visitor.template operator()<std::uint8_t>();
    case Type::i16: return visitor.template operator()<std::int16_t>();
    case Type::u16: return visitor.template operator()<std::uint16_t>();
    case Type::i32: return visitor.template operator()<std::int32_t>();
    case Type::u32: return visitor.template operator()<std::uint32_t>();
    case Type::i64: return visitor.template operator()<std::int64_t>();
    case Type::u64: return visitor.template operator()<std::uint64_t>();
    case Type::f32: return visitor.template operator()<float>();
    case Type::f64: return visitor.template operator()<double>();
  }
  // clang-format on
  throw InvalidArgument("type: not an element type");
}

/// As `with_type`, with the unsigned integer of the same width: four instances instead of ten.
template <class Visitor>
decltype(auto) with_bits(Type type, Visitor&& visitor) {
  return with_type(type, [&]<class T>() -> decltype(auto) {
    return visitor.template operator()<Bits<sizeof(T)>>();
  });
}

}  // namespace upsweep::detail
