// Scattered parts of a host array, which one copy to or from a device takes as a whole.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <numeric>
#include <span>

#include "upsweep/errors.hpp"
#include "upsweep/host_array.hpp"

namespace upsweep::detail {

/// The elements from `from` up to, but without, `to`.
struct Stretch {
  std::size_t from;
  std::size_t to;

  [[nodiscard]] std::size_t length() const { return to - from; }
};

/// Stretches of an array, one after another. One copy of them all keeps the bus busy, where a copy
/// for each would let it drain. They have no one address, so only copies take this array.
class HostStretches final : public HostArray {
 public:
  HostStretches(const HostArray& whole, std::span<const Stretch> stretches)
      : HostArray(whole.type(), joint_length(stretches)), whole_(whole), stretches_(stretches) {}

  [[nodiscard]] void* acquire() const override { throw Error("stretches have no one address"); }
  void release(bool /*written*/) const noexcept override {}

  static std::size_t joint_length(std::span<const Stretch> stretches) {
    return std::transform_reduce(stretches.begin(), stretches.end(), std::size_t{0}, std::plus(),
                                 [](Stretch stretch) { return stretch.length(); });
  }

  /// Calls `copy(array, offset, done, bytes)` for each contiguous part of so many bytes of any host
  /// array, from byte `offset` on. `done` counts the bytes of the parts before.
  template <class Copy>
  static void for_each_part(const HostArray& array, std::size_t offset, std::size_t bytes,
                            const Copy& copy) {
    const auto* scattered = dynamic_cast<const HostStretches*>(&array);
    if (scattered == nullptr) {
      copy(array, offset, 0, bytes);
      return;
    }
    const std::size_t width = size_of(array.type());
    std::size_t start = 0;
    for (const Stretch stretch : scattered->stretches_) {
      const std::size_t from = std::max(start, offset);
      const std::size_t to = std::min(start + (stretch.length() * width), offset + bytes);
      if (from < to) {
        copy(scattered->whole_, (stretch.from * width) + (from - start), from - offset, to - from);
      }
      start += stretch.length() * width;
    }
  }

 private:
  const HostArray& whole_;
  std::span<const Stretch> stretches_;
};

}  // namespace upsweep::detail
