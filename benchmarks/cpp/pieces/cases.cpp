// 8 GiB of longs in pageable memory, through a GPU with a budget of 1 GiB, beside the CPU back end.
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

/// Any element that is lost, out of order or wrong counts as a fault.
std::uint64_t sort_faults(const std::int64_t* data, std::uint64_t fingerprint) {
  return sum_of([&](std::size_t i) { return i > 0 && data[i - 1] > data[i]; }) |
         (sum_of([&](std::size_t i) { return scramble(data[i]); }) ^ fingerprint);
}

std::uint64_t scan_faults(const std::int64_t* data, std::uint64_t /*fingerprint*/) {
  const auto* sums = reinterpret_cast<const std::uint64_t*>(data);
  return sum_of([&](std::size_t i) { return sums[i] - (i > 0 ? sums[i - 1] : 0) != scramble(i); });
}

/// Each run takes long, so a side's time is the better of two, the first of which warms its memory.
template <class Plan, class Config>
Result beside_the_cpu(const Config& config,
                      std::uint64_t (*faults)(const std::int64_t*, std::uint64_t)) {
  const Device cpu = Device::cpu();
  Array memory = cpu.allocate(Type::i64, kLength);
  auto* data = memory.span().as<std::int64_t>();
  const auto best_time = [&](const Plan& plan) {
    double best = std::numeric_limits<double>::max();
    for (int run = 0; run < 2; ++run) {
      const std::uint64_t fingerprint = sum_of([&](std::size_t i) {
        data[i] = static_cast<std::int64_t>(scramble(i));
        return scramble(data[i]);
      });
      best = std::min(best, time_once([&] { plan.run(HostView(data, kLength, Type::i64)); }));
      if (faults(data, fingerprint) != 0) throw std::runtime_error("the result is wrong");
    }
    return best;
  };
  const double cpu_us = best_time(Plan(cpu, config, kLength));

  // The pool's own mark counts what was really taken from the card, cached memory included.
  cudaMemPool_t pool = detail::as_cuda(gpu().queue()).gpu().pool;
  std::uint64_t peak = 0;
  set_memory_budget(gpu(), kBudget);
  cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReservedMemHigh, &peak);
  const double gpu_us = best_time(Plan(gpu(), config, 0));
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemHigh, &peak);
  set_memory_budget(gpu(), std::nullopt);
  if (peak == 0 || peak > kBudget) {
    throw std::runtime_error(detail::message("the GPU's peak was ", peak, " bytes"));
  }
  return {.peer = "Upsweep's CPU back end",
          .peer_us = cpu_us,
          .ours_us = gpu_us,
          .floor_us = 0,
          .note = detail::message("peak ", peak / kMiB, " MiB")};
}

const Suite suite([] {
  add("streamed-sort", "long uniform 2^30 in 1 GiB",
      [] { return beside_the_cpu<SortPlan>(SortConfig{.key_type = Type::i64}, sort_faults); });
  add("floor", "streamed scan long 2^30 in 1 GiB",
      [] { return beside_the_cpu<ScanPlan>(ScanConfig{.type = Type::i64}, scan_faults); });
});

}  // namespace
}  // namespace upsweep::bench
