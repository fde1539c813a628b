// Each member sorts its share into a run, takes its part of every run, and sorts that.
#include <algorithm>

#include "pieces/cut.hpp"
#include "pieces/members.hpp"
#include "sort/checks.hpp"

namespace upsweep {

using namespace detail;

namespace {

/// A member's keys, and its values if there are any.
using Columns = std::vector<Span>;

/// Fills each share with its part of every run. All copies come before the sorts that follow, since
/// one from a GPU would wait behind that GPU's sort.
void exchange(const std::vector<Device>& members, const Cuts& cuts,
              const std::vector<Columns>& runs, const std::vector<Columns>& shares) {
  on_each(members, [&](std::size_t to) {
    std::size_t at = 0;
    for (std::size_t from = 0; from < members.size(); ++from) {
      const std::size_t first = cuts[to][from];
      const std::size_t length = cuts[to + 1][from] - first;
      for (std::size_t column = 0; column < shares[to].size(); ++column) {
        copy_across(members[from], runs[from][column].slice(first, first + length), members[to],
                    shares[to][column].slice(at, at + length));
      }
      at += length;
    }
    members[to].synchronize();
  });
}

void sort_shares(const std::vector<Device>& members, const SortConfig& config,
                 const std::vector<PartitionedArray*>& arrays) {
  std::vector<SortPlan> plans;
  std::vector<Columns> shares(members.size());
  SortedRuns sorted{config, {}, Ties::by_run};
  for (std::size_t member = 0; member < members.size(); ++member) {
    for (PartitionedArray* array : arrays) shares[member].push_back(array->shares[member]);
    sorted.lengths.push_back(shares[member][0].length);
    plans.emplace_back(members[member], config, sorted.lengths.back());
  }
  const auto sort_share = [&](std::size_t member) {
    run_sort(plans[member], shares[member], shares[member]);
  };
  if (std::ranges::count_if(sorted.lengths, [](std::size_t length) { return length > 0; }) <= 1) {
    on_each(members, sort_share);
    return;
  }

  std::vector<Array> memory;
  std::vector<Columns> runs(members.size());
  for (std::size_t member = 0; member < members.size(); ++member) {
    for (const Span share : shares[member]) {
      runs[member].push_back(
          memory.emplace_back(members[member].allocate(share.type, share.length)));
    }
  }
  on_each(members, [&](std::size_t member) {
    run_sort(plans[member], shares[member], runs[member]);
    members[member].synchronize();
  });

  Cuts cuts{std::vector<std::size_t>(members.size())};
  std::size_t rank = 0;
  for (const std::size_t length : sorted.lengths) {
    cuts.push_back(cut_runs(sorted, rank += length, [&](std::size_t run, std::size_t position) {
      return read_element(members[run], runs[run][0], position);
    }));
  }

  try {
    exchange(members, cuts, runs, shares);
    on_each(members, sort_share);
  } catch (...) {
    // The shares may be half overwritten, but the runs still hold every element.
    for (std::size_t member = 0; member < members.size(); ++member) {
      for (std::size_t column = 0; column < arrays.size(); ++column) {
        members[member].copy(runs[member][column], shares[member][column]);
      }
    }
    throw;
  }
}

}  // namespace

void DeviceGroup::sort(const SortConfig& config, PartitionedArray& keys) const {
  check_keys_alone(config);
  check_parts("keys", keys.shares, members_, config.key_type);
  sort_shares(members_, config, {&keys});
}

void DeviceGroup::sort(const SortConfig& config, PartitionedArray& keys,
                       PartitionedArray& values) const {
  check_parts("keys", keys.shares, members_, config.key_type);
  check_parts("values", values.shares, members_, type_of_parts(values.shares));
  check_values(config, type_of_parts(values.shares));
  for (std::size_t member = 0; member < members_.size(); ++member) {
    require(values.shares[member].length() == keys.shares[member].length(),
            "values: are not shared out as the keys are");
    check_disjoint("values", values.shares[member], "keys", keys.shares[member]);
  }
  sort_shares(members_, config, {&keys, &values});
}

}  // namespace upsweep
