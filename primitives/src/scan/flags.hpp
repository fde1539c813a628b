// One flag per element, as a segmented scan and a compaction take them.
#pragma once

#include "runtime/call.hpp"
#include "runtime/checks.hpp"

namespace upsweep::detail {

inline void check_flags(Call& call, ConstSpan flags, std::size_t length, Span output) {
  call.reads("flags", flags);
  require(size_of(flags.type) == 1 || same_storage(flags.type, Type::i32), "flags: hold ",
          flags.type, ", but 1- or 4-byte integers are needed");
  check_length("flags", flags.length, length);
  check_disjoint("output", output, "flags", flags);
}

}  // namespace upsweep::detail
