// The offsets that cut an array into segments.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/portable.hpp"
#include "upsweep/span.hpp"

namespace upsweep::detail {

class Call;

/// Checks all that needs no look at the offsets' values.
void check_offsets(Call& call, ConstSpan offsets);

/// Whether offsets in host memory start at 0, never decrease and end at `length`.
bool offsets_cover(ConstSpan offsets, std::size_t length);

/// Reads offsets of either width as unsigned. There is at least one.
class Offsets {
 public:
  explicit Offsets(ConstSpan span)
      : data_(span.data), segments_(span.length - 1), wide_(size_of(span.type) == 8) {}

  [[nodiscard]] UPSWEEP_HOST_DEVICE std::size_t segments() const { return segments_; }

  UPSWEEP_HOST_DEVICE std::uint64_t operator[](std::size_t i) const {
    return wide_ ? static_cast<const std::uint64_t*>(data_)[i]
                 : static_cast<const std::uint32_t*>(data_)[i];
  }

  /// The first segment that starts at `position` or later, or else `segments()`. Whatever the
  /// offsets hold, it reads none but them.
  [[nodiscard]] UPSWEEP_HOST_DEVICE std::size_t first_from(std::uint64_t position) const {
    return first_failing(std::size_t{0}, segments_,
                         [&](std::size_t i) { return (*this)[i] < position; });
  }

  /// The segment of the element at `position`, if the offsets are valid.
  [[nodiscard]] UPSWEEP_HOST_DEVICE std::size_t segment_of(std::uint64_t position) const {
    return first_from(position + 1) - 1;
  }

 private:
  const void* data_;
  std::size_t segments_;
  bool wide_;
};

}  // namespace upsweep::detail
