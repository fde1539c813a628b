#include "pieces/fitting.hpp"

#include "runtime/budget.hpp"
#include "runtime/portable.hpp"

namespace upsweep::detail {

bool lacks_room(const Device& device, std::size_t bytes, std::size_t held) {
  if (bytes <= held) return false;
  const Budget& budget = Budget::of(device.queue());
  if (budget.live() + (bytes - held) > budget.limit()) return true;
  // Asking the system would slow short calls, and pieces would hardly be smaller than they are.
  constexpr std::size_t kWorthAsking = 256 * kMiB;
  return bytes >= kWorthAsking && bytes - held > room_on(device);
}

}  // namespace upsweep::detail
