// Searches and merges on the CPU's threads.
#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "runtime/threads.hpp"
#include "search/backend.hpp"

namespace upsweep::detail {
namespace {

constexpr std::size_t kTaskLength = 1 << 16;
/// Keys whose searches are first narrowed to the range between their lowest and highest.
constexpr std::size_t kKeysPerRange = 2048;
/// Searches that go in step, so that their cache misses overlap.
constexpr std::size_t kSideBySide = 16;

template <class Bits>
void find_bounds(const BoundJob& job) {
  const bool upper = job.upper;
  const auto order = KeyOrder<Bits>::of(job.sorted.type, false);
  const Bits* sorted = job.sorted.as<Bits>();
  const Bits* keys = job.keys.as<Bits>();
  const auto precedes = [&](std::size_t i, Bits code) {
    const Bits element = order.encode(sorted[i]);
    return (element < code) | (upper & (element == code));
  };
  parallel_ranges(job.keys.length, kKeysPerRange, [&](std::size_t begin, std::size_t end) {
    std::array<Bits, kKeysPerRange> codes{};
    Bits lowest = std::numeric_limits<Bits>::max();
    Bits highest = 0;
    for (std::size_t i = begin; i < end; ++i) {
      codes[i - begin] = order.encode(keys[i]);
      lowest = std::min(lowest, codes[i - begin]);
      highest = std::max(highest, codes[i - begin]);
    }
    const std::size_t from = first_failing(std::size_t{0}, job.sorted.length,
                                           [&](std::size_t i) { return precedes(i, lowest); });
    const std::size_t to =
        first_failing(from, job.sorted.length, [&](std::size_t i) { return precedes(i, highest); });
    for (std::size_t first = begin; first < end; first += kSideBySide) {
      std::array<std::size_t, kSideBySide> found;
      found.fill(from);
      for (std::size_t left = to - from; left > 0; left /= 2) {
        for (std::size_t k = 0; k < kSideBySide; ++k) {
          found[k] += precedes(found[k] + (left / 2), codes[first - begin + k]) * ((left + 1) / 2);
        }
      }
      for (std::size_t k = 0; k < std::min(kSideBySide, end - first); ++k) {
        job.indices.set(first + k, found[k]);
        if (!job.ends) continue;
        job.ends->set(first + k, first_failing_nearby(found[k], job.sorted.length, [&](auto i) {
                        return sorted[i] == keys[first + k];
                      }));
      }
    }
  });
}

/// Writes the elements from `begin` up to `end` of the result. `Value` is void for keys alone.
template <class Bits, class Value>
void merge_range(const MergeJob& job, std::size_t begin, std::size_t end) {
  const MergePath<Bits> path(job);
  std::size_t i = path.split(begin);
  std::size_t j = begin - i;
  Bits previous = std::max(i > 0 ? path.order.encode(path.first[i - 1]) : Bits{0},
                           j > 0 ? path.order.encode(path.second[j - 1]) : Bits{0});
  bool ascends = true;
  for (std::size_t k = begin; k < end; ++k) {
    const bool from_first = j == path.second_length ||
                            (i < path.first_length &&
                             path.order.encode(path.first[i]) <= path.order.encode(path.second[j]));
    const Bits key = *(from_first ? path.first + i : path.second + j);
    job.keys.as<Bits>()[k] = key;
    if constexpr (!std::is_void_v<Value>) {
      job.values.as<Value>()[k] =
          *(from_first ? job.first_values.as<Value>() + i : job.second_values.as<Value>() + j);
    }
    ascends &= previous <= path.order.encode(key);
    previous = path.order.encode(key);
    i += from_first;
    j += !from_first;
  }
  if (!ascends || i != path.split(end)) throw BadIndex(MergeJob::kUnsorted);
}

template <class Bits>
Candidate best_of(const Bits* input, std::size_t begin, std::size_t end, Merit<Bits> merit) {
  Bits best = 0;
  for (std::size_t i = begin; i < end; ++i) best = std::max(best, merit(input[i]));
  return {best, begin};
}

}  // namespace

void BoundBackend::cpu(Queue& /*queue*/, const BoundJob& job) {
  with_bits(job.sorted.type, [&]<class Bits>() { find_bounds<Bits>(job); });
}

void MergeBackend::cpu(Queue& /*queue*/, const MergeJob& job) {
  with_bits(job.keys.type, [&]<class Bits>() {
    const auto merge = job.values.length == 0          ? merge_range<Bits, void>
                       : size_of(job.values.type) == 4 ? merge_range<Bits, std::uint32_t>
                                                       : merge_range<Bits, std::uint64_t>;
    parallel_ranges(job.keys.length, kTaskLength,
                    [&](std::size_t begin, std::size_t end) { merge(job, begin, end); });
  });
}

// Finds the first range with the best merit, and then the element in it.
void ExtremeBackend::cpu(Queue& /*queue*/, ConstSpan input, Op op, IndexWriter index) {
  with_bits(input.type, [&]<class Bits>() {
    const auto merit = Merit<Bits>::of(input.type, op);
    const Bits* elements = input.as<Bits>();
    std::vector<Candidate> ranges(ceil_div(input.length, kTaskLength));
    parallel_ranges(input.length, kTaskLength, [&](std::size_t begin, std::size_t end) {
      ranges[begin / kTaskLength] = best_of(elements, begin, end, merit);
    });
    const Candidate best =
        std::reduce(ranges.begin(), ranges.end(), Candidate{}, Candidate::better);
    const Bits* found = std::find_if(elements + best.index, elements + input.length,
                                     [&](Bits element) { return merit(element) == best.merit; });
    index.set(0, found - elements);
  });
}

}  // namespace upsweep::detail
