// The counts become the ends of their runs, and threads then share out the ranks.
#include <algorithm>
#include <atomic>
#include <numeric>
#include <vector>

#include "expand/backend.hpp"
#include "runtime/atomics.hpp"
#include "runtime/threads.hpp"

namespace upsweep::detail {
namespace {

constexpr std::size_t kTaskLength = 1 << 16;

class SummedRuns {
 public:
  explicit SummedRuns(const Runs& runs) : runs_(runs), length_(runs.taken()) {
    std::uint64_t* ends = runs.counts;
    const auto add = [&](std::uint64_t sum, std::uint64_t count) {
      return runs.capped(sum + runs.capped(count));
    };
    std::vector<std::uint64_t> starts(ceil_div(length_, kTaskLength) + 1);
    parallel_ranges(length_, kTaskLength, [&](std::size_t begin, std::size_t end) {
      starts[(begin / kTaskLength) + 1] = std::accumulate(ends + begin, ends + end, starts[0], add);
    });
    std::partial_sum(starts.begin(), starts.end(), starts.begin(), add);
    total_ = starts.back();
    parallel_ranges(length_, kTaskLength, [&](std::size_t begin, std::size_t end) {
      std::inclusive_scan(ends + begin, ends + end, ends + begin, std::plus(),
                          starts[begin / kTaskLength]);
    });
  }

  /// Throws if the counts are bad.
  [[nodiscard]] std::uint64_t total() const {
    if (total_ > runs_.room) throw BadIndex(runs_.bad_counts);
    return total_;
  }

  /// Calls `visit(place, owner, rank)` for the places from `place` up to `end`.
  template <class Visit>
  void for_each(std::size_t place, std::size_t end, Visit visit) const {
    const std::uint64_t* ends = runs_.counts;
    std::size_t owner = std::upper_bound(ends, ends + length_, place) - ends;
    for (; place < end; ++owner) {
      const std::uint64_t shift = runs_.first_rank(owner) - (owner > 0 ? ends[owner - 1] : 0);
      for (const std::size_t stop = std::min(end, ends[owner]); place < stop; ++place) {
        visit(place, owner, place + shift);
      }
    }
  }

 private:
  const Runs& runs_;
  std::size_t length_;
  std::uint64_t total_;
};

template <class T>
void relax_ranks(const NeighborJob& job, const SummedRuns& runs, std::size_t begin,
                 std::size_t end) {
  std::vector<std::uint64_t> lowered;
  runs.for_each(begin, end, [&](std::size_t /*place*/, std::size_t owner, std::uint64_t rank) {
    const std::uint64_t target = size_of(job.targets.type) == 8
                                     ? job.targets.as<std::uint64_t>()[rank]
                                     : job.targets.as<std::uint32_t>()[rank];
    if (target >= job.table.length) throw BadIndex(NeighborJob::kBadTarget);
    const T value = static_cast<const T*>(job.values)[owner];
    if (combine_atomically(job.table.as<T>()[target], value, Op::min)) lowered.push_back(target);
  });
  const std::uint64_t first = std::atomic_ref(*job.count).fetch_add(lowered.size());
  if (first + lowered.size() > job.room) throw BadIndex(NeighborJob::kTooShort);
  for (std::size_t i = 0; i < lowered.size(); ++i) job.lowered.set(first + i, lowered[i]);
}

}  // namespace

void ExpandBackend::cpu(Queue& /*queue*/, const ExpandJob& job) {
  const SummedRuns runs(job.runs);
  *job.total = 0;
  *job.total = runs.total();
  parallel_ranges(runs.total(), kTaskLength, [&](std::size_t begin, std::size_t end) {
    runs.for_each(begin, end, [&](auto... arguments) { job.write(arguments...); });
  });
}

void ExpandBackend::cpu(Queue& /*queue*/, const NeighborJob& job) {
  const SummedRuns runs(job.runs);
  *job.count = 0;
  const auto relax =
      job.table.type == Type::i32 ? relax_ranks<std::int32_t> : relax_ranks<std::int64_t>;
  // Each rank may miss the cache, so tasks are shorter than those that only write.
  parallel_ranges(runs.total(), kTaskLength / 4,
                  [&](std::size_t begin, std::size_t end) { relax(job, runs, begin, end); });
}

}  // namespace upsweep::detail
