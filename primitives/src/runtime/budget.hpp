// The account of what the process holds in one memory: a GPU's, or the host's.
#pragma once

#include <atomic>
#include <cstddef>
#include <limits>
#include <optional>
#include <string_view>

#include "runtime/backend.hpp"
#include "upsweep/memory.hpp"

namespace upsweep::detail {

/// Lasts as long as the process, and needs no Call.
class Budget {
 public:
  static constexpr std::size_t kUnlimited = std::numeric_limits<std::size_t>::max();

  static Budget& of(Queue& queue);
  static Budget& of_host();

  explicit Budget(std::size_t default_limit) : default_limit_(default_limit) {}

  /// Throws OutOfMemory beyond the limit.
  void take(std::size_t bytes);
  void give_back(std::size_t bytes) noexcept { live_ -= bytes; }

  void set_limit(std::optional<std::size_t> bytes);
  [[nodiscard]] std::size_t limit() const { return limit_; }
  [[nodiscard]] std::size_t live() const { return live_; }
  [[nodiscard]] std::size_t peak() const { return peak_; }

 private:
  const std::size_t default_limit_;
  std::atomic<std::size_t> limit_ = default_limit_;
  std::atomic<std::size_t> live_ = 0;
  std::atomic<std::size_t> peak_ = 0;
};

/// The bytes that could be allocated now. Asks the system, which takes tens of microseconds.
std::size_t room_on(const Device& device);

/// Reads UPSWEEP_GPU_MEMORY's value: a number, with k, m, g or t after it as in Java's -Xmx.
std::size_t parse_gpu_memory(std::string_view text);

// The GPU's side. All but the first are used inside a Call.
Budget& gpu_budget(const CudaQueue& queue);
/// What the card has free, with what the pool has cached.
std::size_t free_gpu_bytes(const CudaQueue& queue);
/// Keeps the pool, which caches freed memory, within the limit once `coming_bytes` are allocated.
void fit_pool_to_budget(const CudaQueue& queue, std::size_t coming_bytes);

}  // namespace upsweep::detail
