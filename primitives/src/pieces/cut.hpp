// Where to cut sorted runs, wherever they lie, so that the smallest keys of all come before the
// cut.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "pieces/carry.hpp"
#include "upsweep/sort.hpp"

namespace upsweep::detail {

/// Which of equal keys come first.
enum class Ties : std::uint8_t {
  /// Those of the earlier run, as a stable sort has them.
  by_run,
  /// Those nearer the start of their run, which cuts runs that are alike at like places.
  by_position
};

struct SortedRuns {
  SortConfig config;
  std::vector<std::size_t> lengths;
  Ties ties;
};

using KeyReader = std::function<ElementBits(std::size_t run, std::size_t position)>;

/// Returns how many keys of each run are among the first `rank` of all. The cut is exact whatever
/// the duplicates, so a piece gets just as many keys as it has room for. Reads about
/// `2 log2(rank / runs)` keys of each run.
std::vector<std::size_t> cut_runs(const SortedRuns& runs, std::size_t rank, const KeyReader& read);

/// `cuts[piece][run]` keys of the run belong before that piece; the last row has the lengths.
using Cuts = std::vector<std::vector<std::size_t>>;

/// Sorts one column of keys, or that and one of values.
void run_sort(const SortPlan& plan, const std::vector<Span>& input,
              const std::vector<Span>& output);

/// Whether the order of equal keys shows in the result.
bool ties_matter(const SortConfig& config);

}  // namespace upsweep::detail
