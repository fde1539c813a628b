#include "runtime/offsets.hpp"

#include <atomic>
#include <span>

#include "runtime/call.hpp"
#include "runtime/checks.hpp"
#include "runtime/index_checks.hpp"
#include "runtime/threads.hpp"

namespace upsweep::detail {
namespace {

template <class Offset>
bool cover(std::span<const Offset> offsets, std::size_t length) {
  std::atomic<bool> valid = offsets.front() == 0 && offsets.back() == length;
  parallel_ranges(offsets.size() - 1, 128 * kKiB, [&](std::size_t begin, std::size_t end) {
    Offset decreases = 0;
    for (std::size_t i = begin; i < end; ++i) decreases |= offsets[i] > offsets[i + 1] ? 1 : 0;
    if (decreases != 0) valid = false;
  });
  return valid;
}

}  // namespace

void check_offsets(Call& call, ConstSpan offsets) {
  call.reads("offsets", offsets);
  check_index_type("offsets", offsets.type);
  require(offsets.length > 0, "offsets: are empty, but need one more element than segments");
}

bool offsets_cover(ConstSpan offsets, std::size_t length) {
  return size_of(offsets.type) == 4
             ? cover(std::span(offsets.as<std::uint32_t>(), offsets.length), length)
             : cover(std::span(offsets.as<std::uint64_t>(), offsets.length), length);
}

}  // namespace upsweep::detail
