// The counts become the ends of their runs, and threads then share out the output.
#include <algorithm>
#include <numeric>
#include <vector>

#include "expand/backend.hpp"
#include "runtime/threads.hpp"

namespace upsweep::detail {

void ExpandBackend::cpu(Queue& /*queue*/, const ExpandJob& job) {
  constexpr std::size_t kTaskLength = 1 << 16;
  const std::size_t length = job.taken();
  std::uint64_t* ends = job.counts;
  const auto add = [&](std::uint64_t a, std::uint64_t b) { return job.add(a, b); };

  std::vector<std::uint64_t> starts(ceil_div(length, kTaskLength) + 1);
  parallel_ranges(length, kTaskLength, [&](std::size_t begin, std::size_t end) {
    starts[(begin / kTaskLength) + 1] = std::accumulate(ends + begin, ends + end, starts[0], add);
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin(), add);
  const std::uint64_t total = starts.back();
  *job.total = total > job.room ? 0 : total;
  if (total > job.room) throw BadIndex(job.bad_counts);
  parallel_ranges(length, kTaskLength, [&](std::size_t begin, std::size_t end) {
    std::inclusive_scan(ends + begin, ends + end, ends + begin, std::plus(),
                        starts[begin / kTaskLength]);
  });

  parallel_ranges(total, kTaskLength, [&](std::size_t i, std::size_t end) {
    for (std::size_t owner = std::upper_bound(ends, ends + length, i) - ends; i < end; ++owner) {
      const std::uint64_t shift = job.rank_shift(owner);
      for (const std::size_t stop = std::min(end, ends[owner]); i < stop; ++i) {
        job.write(i, owner, shift);
      }
    }
  });
}

}  // namespace upsweep::detail
