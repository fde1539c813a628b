#pragma once

#include <cstddef>
#include <cstdint>

namespace upsweep::detail {

/// Starts moving memory to the L2 cache, on GPUs that have one instruction for that.
__device__ inline void prefetch([[maybe_unused]] const void* array,
                                [[maybe_unused]] std::size_t from,
                                [[maybe_unused]] unsigned bytes) {
#if __CUDA_ARCH__ >= 900
  constexpr unsigned kAlignment = 16;
  if (bytes < 2 * kAlignment) return;
  const char* start = static_cast<const char*>(array) + from;
  const unsigned skipped = -reinterpret_cast<std::uintptr_t>(start) % kAlignment;
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;"
               :
               : "l"(__cvta_generic_to_global(start + skipped)),
                 "r"((bytes - skipped) / kAlignment * kAlignment));
#endif
}

}  // namespace upsweep::detail
