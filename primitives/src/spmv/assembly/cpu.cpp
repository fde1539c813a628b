#include <numeric>
#include <vector>

#include "runtime/threads.hpp"
#include "spmv/assembly/steps.hpp"

namespace upsweep::detail {
namespace {

struct CpuLoops {
  static constexpr std::size_t kPerTask = 1 << 15;

  template <class Body>
  static void for_each(Queue& /*queue*/, std::size_t length, const Body& body) {
    parallel_ranges(length, kPerTask, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) body(i);
    });
  }

  template <class Body>
  static Findings sum(Queue& /*queue*/, std::size_t length, const Body& body) {
    std::vector<Findings> parts(ceil_div(length, kPerTask));
    parallel_ranges(length, kPerTask, [&](std::size_t begin, std::size_t end) {
      Findings part;
      for (std::size_t i = begin; i < end; ++i) part = part + body(i);
      parts[begin / kPerTask] = part;
    });
    return std::accumulate(parts.begin(), parts.end(), Findings{});
  }
};

}  // namespace

const Assembler* Assembler::cpu(Queue& /*queue*/) {
  static const assembly::Steps<CpuLoops> steps;
  return &steps;
}

}  // namespace upsweep::detail
