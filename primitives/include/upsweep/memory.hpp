// How much memory the process may take on a GPU, or for the CPU's arrays and scratch.
#pragma once

#include <cstddef>
#include <optional>

#include "upsweep/device.hpp"

namespace upsweep {

/// In bytes, for all the streams of this process on one GPU, or for all its CPU devices.
struct MemoryUse {
  /// The most that arrays, plans and matrices may hold: what they hold now and what is free, but no
  /// more than was set.
  std::size_t budget = 0;
  std::size_t live = 0;
  /// The most that was live since the budget was last set.
  std::size_t peak = 0;
};

[[nodiscard]] UPSWEEP_API MemoryUse memory_use(const Device& device);

/// Beyond the budget, allocations throw OutOfMemory and calls on host data work in pieces. What is
/// live already stays. Without `bytes` the default returns: on a GPU UPSWEEP_GPU_MEMORY (such as
/// "512m" or "4g") if that is set, and otherwise whatever is free.
UPSWEEP_API void set_memory_budget(const Device& device, std::optional<std::size_t> bytes);

}  // namespace upsweep
