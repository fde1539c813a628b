#include "runtime/budget.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <fstream>
#include <string>

#include "runtime/call.hpp"
#include "runtime/checks.hpp"
#include "runtime/portable.hpp"

namespace upsweep {
namespace detail {
namespace {

/// Unlike free memory, this counts the file cache, which a mapped file fills.
std::size_t available_host_bytes() {
  std::ifstream table("/proc/meminfo");
  std::size_t kibibytes = 0;
  for (std::string word; table >> word;) {
    if (word == "MemAvailable:" && table >> kibibytes) return kibibytes * kKiB;
  }
  return Budget::kUnlimited;
}

std::size_t free_bytes(Queue& queue) {
  if constexpr (kHasCuda) {
    if (queue.is_gpu()) {
      const Call call(queue);
      return free_gpu_bytes(as_cuda(queue));
    }
  }
  return available_host_bytes();
}

}  // namespace

Budget& Budget::of(Queue& queue) {
  if constexpr (kHasCuda) {
    if (queue.is_gpu()) return gpu_budget(as_cuda(queue));
  }
  return of_host();
}

Budget& Budget::of_host() {
  static Budget host(kUnlimited);
  return host;
}

void Budget::take(std::size_t bytes) {
  const std::size_t limit = limit_;
  std::size_t live = live_;
  do {
    if (live > limit || bytes > limit - live) {
      throw OutOfMemory(message("allocating ", bytes, " bytes would exceed the memory budget of ",
                                limit, " bytes, of which ", live, " are in use"));
    }
  } while (!live_.compare_exchange_weak(live, live + bytes));
  std::size_t peak = peak_;
  while (peak < live + bytes && !peak_.compare_exchange_weak(peak, live + bytes)) {
  }
}

void Budget::set_limit(std::optional<std::size_t> bytes) {
  limit_ = bytes.value_or(default_limit_);
  peak_ = live_.load();
}

std::size_t room_on(const Device& device) {
  const MemoryUse use = memory_use(device);
  return use.budget - std::min(use.live, use.budget);
}

std::size_t parse_gpu_memory(std::string_view text) {
  constexpr std::string_view kUnits = "kmgt";
  std::string_view digits = text;
  std::size_t shift = 0;
  const std::size_t unit = text.empty()
                               ? std::string_view::npos
                               : kUnits.find(static_cast<char>(std::tolower(text.back() & 0x7f)));
  if (unit != std::string_view::npos) {
    shift = 10 * (unit + 1);
    digits.remove_suffix(1);
  }
  std::size_t number = 0;
  const char* end = std::from_chars(digits.begin(), digits.end(), number).ptr;
  require(end == digits.end() && number > 0 && number <= Budget::kUnlimited >> shift,
          "UPSWEEP_GPU_MEMORY: '", text, "' is not a size, such as 512m or 4g");
  return number << shift;
}

}  // namespace detail

using namespace detail;

MemoryUse memory_use(const Device& device) {
  const Budget& budget = Budget::of(device.queue());
  const std::size_t live = budget.live();
  const std::size_t free = std::min(free_bytes(device.queue()), Budget::kUnlimited - live);
  return {.budget = std::min(budget.limit(), live + free), .live = live, .peak = budget.peak()};
}

void set_memory_budget(const Device& device, std::optional<std::size_t> bytes) {
  Budget::of(device.queue()).set_limit(bytes);
  if constexpr (kHasCuda) {
    if (device.is_gpu()) {
      const Call call(device);
      fit_pool_to_budget(as_cuda(device.queue()), 0);
    }
  }
}

}  // namespace upsweep
