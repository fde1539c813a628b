// The checks of arrays that hold indices, offsets or lengths.
#pragma once

#include "runtime/call.hpp"
#include "runtime/checks.hpp"

namespace upsweep::detail {

inline void check_index_type(std::string_view name, Type type) {
  require(!is_float(type) && size_of(type) >= 4, name, ": must be 4- or 8-byte integers, not ",
          type);
}

/// How many elements an index of `type` can tell apart.
constexpr std::size_t indices_in(Type type) {
  return std::size_t{1} << (size_of(type) == 8 ? 63 : is_unsigned(type) ? 32 : 31);
}

/// Checks that `type` has a value for every number below `end`.
inline void check_index_range(std::string_view name, Type type, std::size_t end) {
  check_index_type(name, type);
  require(end <= indices_in(type), name, ": ", type, " cannot hold ", end - 1,
          "; 8-byte integers can");
}

/// For an output that must hold any number below `end`.
inline void check_index_output(const Call& call, std::string_view name, Span output,
                               std::size_t end) {
  call.writes(name, output);
  check_index_range(name, output.type, end);
}

}  // namespace upsweep::detail
