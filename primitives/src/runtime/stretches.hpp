// Scattered parts of a host array, which one copy to or from a device takes as a whole.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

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
      : HostArray(whole.type(), joint_length(stretches)), whole_(whole), stretches_(stretches) {
    std::size_t end = 0;
    for (const Stretch stretch : stretches)
      ends_.push_back(end += stretch.length() * size_of(type()));
  }

  [[nodiscard]] void* acquire() const override { throw Error("stretches have no one address"); }
  void release(bool /*written*/) const noexcept override {}

  static std::size_t joint_length(std::span<const Stretch> stretches) {
    return std::transform_reduce(stretches.begin(), stretches.end(), std::size_t{0}, std::plus(),
                                 [](Stretch stretch) { return stretch.length(); });
  }

  /// The array that holds the elements of any host array.
  static const HostArray& whole_of(const HostArray& array) {
    const auto* scattered = dynamic_cast<const HostStretches*>(&array);
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): stretches refer to it no less
    return scattered == nullptr ? array : scattered->whole_;
  }

  /// Calls `copy(first, done, bytes)` for each contiguous part of so many bytes of any host array,
  /// from byte `offset` on. The part starts at byte `first` of `whole_of(array)`, and `done` counts
  /// the bytes of the parts before.
  template <class Copy>
  static void for_each_part(const HostArray& array, std::size_t offset, std::size_t bytes,
                            const Copy& copy) {
    const auto* scattered = dynamic_cast<const HostStretches*>(&array);
    if (scattered == nullptr) {
      copy(offset, 0, bytes);
      return;
    }
    const std::vector<std::size_t>& ends = scattered->ends_;
    std::size_t part = std::ranges::upper_bound(ends, offset) - ends.begin();
    for (std::size_t done = 0; done < bytes; ++part) {
      const std::size_t left = ends[part] - (offset + done);
      const std::size_t size = std::min(left, bytes - done);
      copy((scattered->stretches_[part].to * size_of(array.type())) - left, done, size);
      done += size;
    }
  }

 private:
  const HostArray& whole_;
  std::span<const Stretch> stretches_;
  /// The bytes up to the end of each stretch.
  std::vector<std::size_t> ends_;
};

}  // namespace upsweep::detail
