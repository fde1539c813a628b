// 8 GiB of longs in pageable memory, through a GPU with a budget of 1 GiB.
#include <algorithm>
#include <atomic>
#include <cstdint>
#include <limits>
#include <stdexcept>

#include "harness/bench.hpp"
#include "runtime/backend.hpp"
#include "runtime/cuda/cuda_queue.hpp"
#include "runtime/message.hpp"
#include "runtime/threads.hpp"
#include "upsweep/upsweep.hpp"

namespace upsweep::bench {
namespace {

using detail::kMiB;

constexpr std::size_t kLength = two_to(30);
constexpr std::size_t kBudget = 1024 * kMiB;

std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

/// The wrapping sum of `term(i)` over all indices.
template <class Term>
std::uint64_t sum_of(const Term& term) {
  std::atomic<std::uint64_t> total = 0;
  detail::parallel_ranges(kLength, kMiB, [&](std::size_t begin, std::size_t end) {
    std::uint64_t sum = 0;
    for (std::size_t i = begin; i < end; ++i) sum += term(i);
    total += sum;
  });
  return total;
}

/// Makes the input, times a run on it, and checks the result.
class Trial {
 public:
  /// Counts what is wrong, given the fingerprint of the input's elements.
  using Faults = std::uint64_t (*)(const std::int64_t* data, std::uint64_t fingerprint);

  explicit Trial(Faults faults) : faults_(faults) {}

  [[nodiscard]] std::int64_t* data() { return memory_.span().as<std::int64_t>(); }

  /// Each run takes long, so there are few: by default one to warm the plan's memory, and one more.
  template <class Plan>
  double best_time(const Plan& plan, int runs = 2) {
    std::int64_t* elements = data();
    double best = std::numeric_limits<double>::max();
    for (int run = 0; run < runs; ++run) {
      const std::uint64_t fingerprint = sum_of([&](std::size_t i) {
        elements[i] = static_cast<std::int64_t>(scramble(i));
        return scramble(elements[i]);
      });
      best = std::min(best, time_once([&] { plan.run(HostView(elements, kLength, Type::i64)); }));
      if (faults_(elements, fingerprint) != 0) throw std::runtime_error("the result is wrong");
    }
    return best;
  }

  /// Our side. The pool's own mark counts what was taken from the card, cached memory included.
  template <class Plan, class Config>
  Result within_budget(const Config& config) {
    cudaMemPool_t pool = detail::as_cuda(gpu().queue()).gpu().pool;
    std::uint64_t peak = 0;
    set_memory_budget(gpu(), kBudget);
    cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReservedMemHigh, &peak);
    Result result;
    result.ours_us = best_time(Plan(gpu(), config, 0));
    cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemHigh, &peak);
    set_memory_budget(gpu(), std::nullopt);
    result.note = detail::message("peak ", peak / kMiB, " MiB");
    if (peak == 0 || peak > kBudget) throw std::runtime_error(result.note);
    return result;
  }

 private:
  Faults faults_;
  Array memory_ = Device::cpu().allocate(Type::i64, kLength);
};

Result sort_case() {
  Trial trial([](const std::int64_t* data, std::uint64_t fingerprint) {
    return sum_of([&](std::size_t i) { return i > 0 && data[i - 1] > data[i]; }) |
           (sum_of([&](std::size_t i) { return scramble(data[i]); }) ^ fingerprint);
  });
  const SortConfig config{.key_type = Type::i64};
  Result result = trial.within_budget<SortPlan>(config);
  result.peer = "Upsweep's CPU back end";
  result.peer_us = trial.best_time(SortPlan(Device::cpu(), config, kLength));
  return result;
}

// The peer is that of other scans of host data, less its kernels. The CPU needs no bus, and wins.
Result scan_case() {
  Trial trial([](const std::int64_t* data, std::uint64_t /*fingerprint*/) {
    const auto* sums = reinterpret_cast<const std::uint64_t*>(data);
    return sum_of(
        [&](std::size_t i) { return sums[i] - (i > 0 ? sums[i - 1] : 0) != scramble(i); });
  });
  const ScanConfig config{.type = Type::i64};
  Result result = trial.within_budget<ScanPlan>(config);
  const double cpu_us = trial.best_time(ScanPlan(Device::cpu(), config, kLength), 1);
  result.note += detail::message("; the CPU takes ", static_cast<int>(cpu_us / 1000), " ms");

  Array piece = gpu().allocate(Type::i64, kBudget / sizeof(std::int64_t));
  const Span span = piece;
  gpu().synchronize();
  result.peer = "pageable copies alone";
  result.peer_us = time_once([&] {
    for (std::size_t at = 0; at < kLength; at += span.length) {
      cudaMemcpy(span.data, trial.data() + at, kBudget, cudaMemcpyHostToDevice);
      cudaMemcpy(trial.data() + at, span.data, kBudget, cudaMemcpyDeviceToHost);
    }
  });
  return result;
}

void add_cases() {
  add("streamed-sort", "long uniform 2^30 in 1 GiB", sort_case);
  add("floor", "streamed scan long 2^30 in 1 GiB", scan_case);
}

const Suite kSuite(add_cases);

}  // namespace
}  // namespace upsweep::bench
