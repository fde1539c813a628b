// How a plan's call on host data turns to streaming by itself.
#pragma once

#include <cstddef>

#include "upsweep/streaming.hpp"

namespace upsweep::detail {

/// Whether `bytes` are out of reach on the device, even if `held` of them are allocated already.
bool lacks_room(const Device& device, std::size_t bytes, std::size_t held);

/// Calls `whole()`, which needs about `bytes` on the device and changes nothing if it runs out of
/// memory; or, where they do not fit, `in_pieces(streaming)`.
template <class Whole, class InPieces>
void whole_or_in_pieces(const Device& device, std::size_t bytes, const Whole& whole,
                        const InPieces& in_pieces) {
  // What the device holds may be this very plan's scratch.
  if (!lacks_room(device, bytes, device.counters().bytes_live)) {
    try {
      whole();
      return;
    } catch (const OutOfMemory&) {
      if (!lacks_room(device, bytes, 0)) throw;
    }
  }
  in_pieces(Streaming({device}));
}

}  // namespace upsweep::detail
