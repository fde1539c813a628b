#include "pieces/cut.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <queue>
#include <tuple>

#include "runtime/dispatch.hpp"
#include "sort/key_order.hpp"

namespace upsweep::detail {
namespace {

int width_of(const SortConfig& config) { return static_cast<int>(8 * size_of(config.key_type)); }

bool compares_whole_keys(const SortConfig& config) {
  return config.key_bits.value_or(width_of(config)) == width_of(config);
}

/// A number that ascends as the keys do in the sorted order.
std::uint64_t code_of(const SortConfig& config, ElementBits key) {
  if (config.key_bits && !compares_whole_keys(config)) {
    return (config.descending ? ~key : key) & ((std::uint64_t{1} << *config.key_bits) - 1);
  }
  return with_bits(config.key_type, [&]<class T>() -> std::uint64_t {
    return KeyOrder<T>::of(config.key_type, config.descending).encode(static_cast<T>(key));
  });
}

}  // namespace

// Of the keys that lie `step` ahead in each run, take the least. Before it come at most `step - 1`
// further keys of each run, so while that many are still wanted its run may advance by `step`.
std::vector<std::size_t> cut_runs(const SortedRuns& runs, std::size_t rank, const KeyReader& read) {
  const std::vector<std::size_t>& lengths = runs.lengths;
  if (rank == std::reduce(lengths.begin(), lengths.end())) return lengths;

  std::vector<std::size_t> cut(lengths.size());
  while (rank > 0) {
    const std::size_t step = std::bit_floor(std::max<std::size_t>(rank / lengths.size(), 1));
    const auto end_of_step = [&](std::size_t run) {
      return std::min(cut[run] + step, lengths[run]);
    };

    using Candidate = std::tuple<std::uint64_t, std::size_t, std::size_t>;  // code, tie, run
    std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates;
    const auto nominate = [&](std::size_t run) {
      if (cut[run] == lengths[run]) return;
      const std::size_t position = end_of_step(run) - 1;
      candidates.emplace(code_of(runs.config, read(run, position)),
                         runs.ties == Ties::by_position ? position : 0, run);
    };
    for (std::size_t run = 0; run < lengths.size(); ++run) nominate(run);

    while (rank > lengths.size() * (step - 1)) {
      const std::size_t run = std::get<2>(candidates.top());
      candidates.pop();
      rank -= end_of_step(run) - cut[run];
      cut[run] = end_of_step(run);
      nominate(run);
    }
  }
  return cut;
}

void run_sort(const SortPlan& plan, const std::vector<Span>& input,
              const std::vector<Span>& output) {
  if (input.size() == 1) {
    plan.run(input[0], output[0]);
  } else {
    plan.run(input[0], input[1], output[0], output[1]);
  }
}

bool ties_matter(const SortConfig& config) {
  return config.value_bytes != 0 || !compares_whole_keys(config);
}

}  // namespace upsweep::detail
