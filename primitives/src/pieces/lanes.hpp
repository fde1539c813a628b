// The buffers on the devices that a streamed call sends its pieces through.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "pieces/crew.hpp"
#include "upsweep/streaming.hpp"

namespace upsweep::detail {

/// A device's lanes take turns at each direction of the bus. Left alone they can fall into step,
/// and leave one direction idle.
struct Turns {
  std::mutex up;
  std::mutex down;
};

/// What one thread works with.
struct Lane {
  /// Which of the call's devices this is a fork of.
  std::size_t member;
  Device device;
  std::shared_ptr<Turns> turns;
  /// One piece of each array.
  std::vector<Array> buffers;

  void upload(const HostArray& source, Span destination) const;
  void download(ConstSpan source, const HostArray& destination) const;
};

/// A GPU has two, one for each direction of the bus; a third gains nothing.
std::size_t lanes_on(const Device& device);

/// `types` has the element type of each buffer.
std::vector<Lane> open_lanes(const std::vector<Device>& devices, const std::vector<Type>& types,
                             std::size_t length);

/// Returns `allocate(length)`, for a shorter length each time that it runs out of memory.
template <class Allocate>
auto shrinking_to_fit(std::size_t length, std::size_t shortest, const Allocate& allocate) {
  for (;; length = std::max(shortest, length / 2)) {
    try {
      return allocate(length);
    } catch (const OutOfMemory&) {
      if (length <= shortest) throw;
    }
  }
}

/// Two arrays that may move are the caller's to compare, who alone knows what lies behind them.
void check_apart(std::string_view name, const HostArray& array, std::string_view other_name,
                 const HostArray& other);

/// Runs `overwrite`, and reports a device's failure in it as having spoiled the host array.
void spoiling_on_failure(const std::function<void()>& overwrite);

}  // namespace upsweep::detail
