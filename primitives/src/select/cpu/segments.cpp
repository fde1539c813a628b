// Each thread takes whole segments, and inserts into a sorted list the few keys that beat its last.
#include "select/segments.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "runtime/dispatch.hpp"
#include "runtime/offsets.hpp"
#include "runtime/threads.hpp"

namespace upsweep::detail {
namespace {

constexpr std::size_t kTaskLength = 1 << 15;

template <class Bits>
void select_from(const SegmentTopK& job, std::size_t segment, std::size_t begin, std::size_t end) {
  const KeyOrder<Bits> order = job.order<Bits>();
  const Bits* keys = job.keys.as<Bits>();
  std::array<std::size_t, SegmentTopK::kMaxK> best;
  std::size_t size = 0;
  // No key below all of the last k can win. Ascending keys would otherwise each go to the top.
  Bits least = std::numeric_limits<Bits>::max();
  for (std::size_t i = end - std::min<std::size_t>(end - begin, job.k); i < end; ++i) {
    least = std::min(least, order.encode(keys[i]));
  }
  Bits floor = 0;
  for (std::size_t i = begin; i < end; ++i) {
    const Bits code = order.encode(keys[i]);
    if (size == job.k ? code <= floor : code < least) continue;
    size = std::min<std::size_t>(size + 1, job.k);
    std::size_t place = size - 1;
    for (; place > 0 && order.encode(keys[best[place - 1]]) < code; --place) {
      best[place] = best[place - 1];
    }
    best[place] = i;
    floor = order.encode(keys[best[size - 1]]);
  }
  for (std::size_t rank = 0; rank < job.k; ++rank) {
    const std::size_t place = (segment * job.k) + rank;
    if (rank < size) static_cast<Bits*>(job.top_keys)[place] = keys[best[rank]];
    job.indices.set(place, rank < size ? best[rank] : -1);
  }
}

}  // namespace

void SegmentTopK::cpu(Queue& /*queue*/, const SegmentTopK& job) {
  if (!offsets_cover(job.offsets, job.keys.length)) throw BadIndex(kBadOffsets);
  const Offsets offsets(job.offsets);
  // A task's work is its keys and its outputs.
  const auto work_before = [&](std::size_t segment) {
    return offsets[segment] + (segment * job.k);
  };
  const auto first_from = [&](std::size_t work) {
    return first_failing(std::size_t{0}, offsets.segments(),
                         [&](std::size_t segment) { return work_before(segment) < work; });
  };
  const auto select = with_bits(job.keys.type, []<class Bits>() { return &select_from<Bits>; });
  parallel_ranges(work_before(offsets.segments()), kTaskLength,
                  [&](std::size_t begin, std::size_t end) {
                    for (std::size_t s = first_from(begin), last = first_from(end); s < last; ++s) {
                      select(job, s, offsets[s], offsets[s + 1]);
                    }
                  });
}

}  // namespace upsweep::detail
