#include "kernel/prompt_wait.hpp"

#include "runtime/backend.hpp"
#include "runtime/call.hpp"

namespace upsweep::detail {

void wait_promptly(const Device& device, [[maybe_unused]] std::uint32_t& signal) {
  refuse_while_recording("a wait");
  if constexpr (kHasCuda) {
    if (device.is_gpu() && ends_promptly(as_cuda(device.queue()), signal)) return;
  }
  device.synchronize();
}

}  // namespace upsweep::detail
