#pragma once

#include "runtime/call.hpp"
#include "runtime/checks.hpp"

namespace upsweep::detail {

/// Checks an output that must hold any number below `end`.
inline void check_index_output(const Call& call, std::string_view name, Span output,
                               std::size_t end) {
  call.writes(name, output);
  const Type type = output.type;
  require(!is_float(type) && size_of(type) >= 4, name, ": must be 4- or 8-byte integers, not ",
          type);
  require(size_of(type) == 8 || end <= std::size_t{1} << (is_unsigned(type) ? 32 : 31), name, ": ",
          type, " cannot hold ", end - 1);
}

}  // namespace upsweep::detail
