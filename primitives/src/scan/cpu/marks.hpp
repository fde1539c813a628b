// Turns the flags, keys or offsets of a block into marks, and picks the marked elements.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "runtime/offsets.hpp"
#include "scan/cpu/chain.hpp"
#include "scan/flags.hpp"

namespace upsweep::detail {

/// Sets `marks[i]` to 1 if flag `origin + i` is set, else to 0, for each `i` < `count`. The last
/// may be the flag past the end.
void mark_flags(const FlagSource& flags, std::size_t origin, std::size_t count,
                std::uint8_t* marks);

enum class Keep : std::uint8_t { flagged, others };

/// Copies elements to `kept` by their 1- or 4-byte flags, and returns how many. Writes up to a
/// vector past them.
std::size_t keep(Keep which, ConstSpan input, ConstSpan flags, void* kept);

/// As `keep`, for the positions of a block's flags that are set.
std::size_t list_flagged(ConstSpan flags, Position* positions);

/// Calls `visit(i, segment)`, in order, for each segment that is not empty and ends at `origin +
/// i`, for an `i` < `count`. The offsets are valid.
template <class Visit>
void for_each_end(Offsets offsets, std::size_t origin, std::size_t count, const Visit& visit) {
  constexpr std::size_t kFewEmpty = 64;
  const auto first_ending_from = [&](std::size_t position) {
    return offsets.first_from(std::max<std::size_t>(position, 1)) - 1;
  };
  if (offsets[offsets.segments()] == 0) return;
  std::size_t empty = 0;
  for (std::size_t s = first_ending_from(origin); s < offsets.segments(); ++s) {
    const std::size_t end = offsets[s + 1];
    if (end - origin >= count) return;
    if (offsets[s] < end) {
      visit(end - origin, s);
      empty = 0;
    } else if (++empty == kFewEmpty) {
      s = first_ending_from(end + 1) - 1;
    }
  }
}

}  // namespace upsweep::detail
