// The argument checks that scan, reduce and compact share.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <string_view>

#include "runtime/call.hpp"
#include "runtime/checks.hpp"
#include "runtime/index_checks.hpp"

namespace upsweep::detail {

inline void check_flags(Call& call, ConstSpan flags, std::size_t length) {
  call.reads("flags", flags);
  require(size_of(flags.type) == 1 || same_storage(flags.type, Type::i32), "flags: hold ",
          flags.type, ", but 1- or 4-byte integers are needed");
  check_length("flags", flags.length, length);
}

inline void check_keys(Call& call, ConstSpan keys, std::size_t length) {
  call.reads("keys", keys);
  check_length("keys", keys.length, length);
}

struct Argument {
  std::string_view name;
  ConstSpan span;
};

/// Checks that the call may write `output`, and that it overlaps none of `others`.
inline void check_output(const Call& call, const Argument& output,
                         std::initializer_list<Argument> others) {
  call.writes(output.name, output.span);
  for (const Argument& other : others) {
    check_disjoint(output.name, output.span, other.name, other.span);
  }
}

inline void check_count(const Call& call, Span count, std::initializer_list<Argument> others) {
  check_shape("count", count, Type::i64, 1);
  check_output(call, {"count", count}, others);
}

/// For an output of indices or lengths, which go up to `largest`.
inline void check_holds(std::string_view name, Type type, std::size_t largest) {
  check_index_type(name, type);
  require(size_of(type) == 8 || largest <= std::numeric_limits<std::int32_t>::max(), name,
          ": hold ", type, ", but may reach ", largest);
}

}  // namespace upsweep::detail
