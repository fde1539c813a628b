// The argument checks that plans share. Each throws InvalidArgument, naming the argument.
#pragma once

#include <cstddef>
#include <string_view>

#include "runtime/message.hpp"
#include "upsweep/errors.hpp"
#include "upsweep/span.hpp"

namespace upsweep::detail {

/// More than any device holds, and small enough that sizes computed from it cannot overflow.
inline constexpr std::size_t kMaxLength = std::size_t{1} << 48;

template <class... Parts>
void require(bool condition, const Parts&... parts) {
  if (!condition) [[unlikely]] {
    throw InvalidArgument(message(parts...));
  }
}

inline void check_valid(Type type) { require(type <= Type::f64, "type: not an element type"); }

inline void check_valid(Op op) { require(op <= Op::max, "op: not an operator"); }

/// Throws OutOfMemory, unlike the others.
inline void check_fits_memory(std::size_t length) {
  if (length > kMaxLength) throw OutOfMemory(message("no device holds ", length, " elements"));
}

inline void check_type(std::string_view name, Type actual, Type expected) {
  require(same_storage(actual, expected), name, ": holds ", actual, ", but ", expected,
          " is needed");
}

inline void check_length(std::string_view name, std::size_t actual, std::size_t expected) {
  require(actual == expected, name, ": has ", actual, " elements, but ", expected, " are needed");
}

inline void check_shape(std::string_view name, ConstSpan span, Type type, std::size_t length) {
  check_type(name, span.type, type);
  check_length(name, span.length, length);
}

inline void check_disjoint(std::string_view name, ConstSpan span, std::string_view other_name,
                           ConstSpan other) {
  const auto* first = span.as<std::byte>();
  const auto* second = other.as<std::byte>();
  const bool overlap = span.length > 0 && other.length > 0 && first < second + other.bytes() &&
                       second < first + span.bytes();
  require(!overlap, name, ": overlaps ", other_name);
}

/// For an output that may be its input.
inline void check_same_or_disjoint(std::string_view name, ConstSpan output,
                                   std::string_view input_name, ConstSpan input) {
  if (output.data != input.data) check_disjoint(name, output, input_name, input);
}

}  // namespace upsweep::detail
