#include "kernel/prompt_wait.hpp"

#include <atomic>
#include <chrono>

#include "runtime/cuda/context.hpp"
#include "runtime/cuda/cuda_queue.hpp"
#include "runtime/cuda/driver.hpp"

namespace upsweep::detail {

bool ends_promptly(CudaQueue& queue, std::uint32_t& signal) {
  // Longer work gains nothing to speak of, and a kernel that crashes never signals.
  constexpr std::chrono::microseconds kPatience{200};
  using Clock = std::chrono::steady_clock;

  const ContextScope scope(queue.context());
  const std::atomic_ref word(signal);
  const std::uint32_t ticket = word.load() + 1;
  // By default, all that the stream wrote before is visible to whoever sees this write.
  if (UPSWEEP_DRIVER(cuStreamWriteValue32)(queue.stream(), reinterpret_cast<CUdeviceptr>(&signal),
                                           ticket, CU_STREAM_WRITE_VALUE_DEFAULT) != CUDA_SUCCESS) {
    return false;
  }
  for (const auto deadline = Clock::now() + kPatience; word.load() != ticket;) {
    if (Clock::now() > deadline) return false;
  }
  return std::atomic_ref(*queue.fault(nullptr).slot).load() == nullptr;
}

}  // namespace upsweep::detail
