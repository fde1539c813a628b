#include "spmv/cpu/cutter.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <span>

namespace upsweep::detail::sliced {
namespace {

/// Rows change places only within a window, so a byte can name one, and x and y stay in cache.
constexpr std::size_t kWindowRows = 256;
constexpr std::size_t kBundleEntries = std::size_t{kBundleSlices} * kLanes * kMaxWidth;

struct Row {
  std::uint16_t length;
  /// Within the window.
  std::uint8_t index;
};
using Rows = std::span<const Row>;
using Counts = std::array<unsigned, kLanes>;

/// What a slice costs beyond its steps, in steps.
constexpr unsigned kSliceCost = 1;

/// A slice without its contents: of the first 1, 2, 4 ... 32 rows, whichever gets most done a step.
Slice next_slice(Rows rows) {
  Slice best{};
  unsigned best_work = 0;
  unsigned taken = 0;
  unsigned longest = 0;
  unsigned work = 0;
  for (int shift = kMaxLaneShift; shift >= 0 && taken < rows.size(); --shift) {
    for (; taken < std::min<std::size_t>(kLanes >> shift, rows.size()); ++taken) {
      longest = std::max<unsigned>(longest, rows[taken].length);
      work += rows[taken].length + 1U;
    }
    const unsigned width = (longest + (1U << shift) - 1) >> shift;
    if (width > kMaxWidth) break;
    if (work * (best.width + kSliceCost) < best_work * (width + kSliceCost)) continue;
    best.width = static_cast<std::uint8_t>(width);
    best.rows = static_cast<std::uint8_t>(taken);
    best.lane_shift = shift;
    best_work = work;
  }
  return best;
}

/// The time that `rows` take in this order, in steps.
std::size_t cost(Rows rows) {
  std::size_t steps = 0;
  while (!rows.empty()) {
    const Slice slice = next_slice(rows);
    steps += slice.width + kSliceCost;
    rows = rows.subspan(slice.rows);
  }
  return steps;
}

/// Rows of like length waste fewer lanes, but neighbours read like columns: sorting must earn it.
void sort_if_worthwhile(std::span<Row> rows) {
  const auto worthwhile = [as_given = cost(rows)](std::size_t sorted) {
    return 6 * sorted < 5 * as_given;
  };
  std::size_t entries = 0;
  for (const Row& row : rows) entries += row.length;
  if (!worthwhile((entries + rows.size()) / kLanes)) return;
  std::vector<Row> sorted(rows.begin(), rows.end());
  std::ranges::stable_sort(sorted, std::greater(), &Row::length);
  if (worthwhile(cost(sorted))) std::ranges::copy(sorted, rows.begin());
}

/// Gives a row's entries to the lanes of the slice's row `index`, in turn.
void deal(std::size_t begin, std::size_t length, unsigned index, Draft& draft, Counts& counts) {
  const unsigned shift = draft.slice.lane_shift;
  const unsigned lanes = 1U << shift;
  for (unsigned lane = 0; lane < lanes; ++lane) {
    draft.first_entry[(index << shift) + lane] = begin + lane;
    counts[(index << shift) + lane] = static_cast<unsigned>((length + lanes - 1 - lane) >> shift);
  }
}

/// Makes each step one diagonal, if the entries lie on few of them, as a stencil's do.
bool try_diagonals(const Csr& matrix, const Counts& counts, Draft& draft) {
  constexpr std::int64_t kNone = std::numeric_limits<std::int64_t>::max();
  const unsigned limit = std::min(kMaxWidth, draft.slice.width + (draft.slice.width / 4U));
  Counts taken{};
  const auto next_base = [&](unsigned lane) {
    if (taken[lane] == counts[lane]) return kNone;
    return std::int64_t{matrix.column_indices[draft.first_entry[lane] + taken[lane]]} - lane;
  };
  std::array<std::int64_t, kLanes> bases{};
  for (unsigned lane = 0; lane < kLanes; ++lane) bases[lane] = next_base(lane);

  unsigned width = 0;
  for (std::int64_t base = 0; (base = std::ranges::min(bases)) != kNone; ++width) {
    if (width == limit || base < 0 || base + kLanes > static_cast<std::int64_t>(matrix.columns)) {
      return false;
    }
    draft.steps[width] = {.base = static_cast<std::uint32_t>(base), .active = 0};
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      if (bases[lane] != base) continue;
      draft.steps[width].active |= 1U << lane;
      ++taken[lane];
      bases[lane] = next_base(lane);
    }
  }
  draft.slice.width = static_cast<std::uint8_t>(width);
  draft.slice.offset_bytes = 0;
  return true;
}

/// Makes step k take each lane's k-th entry, with the narrowest offsets that serve every step.
void use_offsets(const Csr& matrix, const Counts& counts, Draft& draft) {
  const unsigned shift = draft.slice.lane_shift;
  std::uint32_t spread = 0;
  for (unsigned k = 0; k < draft.slice.width; ++k) {
    const std::uint32_t* columns = matrix.column_indices + (k << shift);
    Step step{.base = std::numeric_limits<std::uint32_t>::max(), .active = 0};
    std::uint32_t highest = 0;
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      if (k >= counts[lane]) continue;
      const std::uint32_t column = columns[draft.first_entry[lane]];
      step.base = std::min(step.base, column);
      highest = std::max(highest, column);
      step.active |= 1U << lane;
    }
    draft.steps[k] = step;
    spread = std::max(spread, highest - step.base);
  }
  draft.slice.offset_bytes = std::bit_ceil(ceil_div(std::bit_width(spread), 8));
}

}  // namespace

Cutter::Cutter(const Csr& matrix) : matrix_(matrix) {
  std::vector<Bundle> whole_rows;
  for (std::uint32_t row = 0; row < matrix.rows; ++row) {
    if (!is_long(row)) continue;
    const std::size_t begin = matrix.offsets[row];
    const std::size_t end = matrix.offsets[row + 1];
    if (end - begin <= kBundleEntries) {
      whole_rows.push_back({row, begin, end});
      continue;
    }
    const auto first_bundle = static_cast<std::uint32_t>(bundles_.size());
    for (std::size_t at = begin; at < end; at += kBundleEntries) {
      bundles_.push_back({row, at, std::min(end, at + kBundleEntries)});
    }
    split_rows_.push_back({row, first_bundle, static_cast<std::uint32_t>(bundles_.size())});
  }
  bundles_.insert(bundles_.end(), whole_rows.begin(), whole_rows.end());
}

std::size_t Cutter::pieces() const { return bundles() + ceil_div(matrix_.rows, kWindowRows); }

void Cutter::cut(std::size_t piece, const Visitor& visit) const {
  if (piece < bundles()) {
    cut_bundle(bundles_[piece], visit);
  } else {
    cut_window((piece - bundles()) * kWindowRows, visit);
  }
}

bool Cutter::is_long(std::size_t row) const {
  return length(row) > std::size_t{kLanes} * kMaxWidth;
}

void Cutter::cut_bundle(const Bundle& bundle, const Visitor& visit) const {
  const std::size_t share = round_up(ceil_div(bundle.end - bundle.begin, kBundleSlices), kLanes);
  for (std::size_t part = 0; part < kBundleSlices; ++part) {
    const std::size_t begin = std::min(bundle.end, bundle.begin + (part * share));
    const std::size_t length = std::min(bundle.end - begin, share);
    Draft draft;
    draft.slice.first_row = bundle.row;
    draft.slice.width = static_cast<std::uint8_t>(ceil_div(length, kLanes));
    draft.slice.rows = 1;
    draft.slice.lane_shift = kMaxLaneShift;
    Counts counts{};
    deal(begin, length, 0, draft, counts);
    use_offsets(matrix_, counts, draft);
    visit(draft);
  }
}

void Cutter::cut_window(std::size_t first_row, const Visitor& visit) const {
  std::array<Row, kWindowRows> window{};
  std::size_t count = 0;
  for (std::size_t i = 0; i < std::min(kWindowRows, matrix_.rows - first_row); ++i) {
    if (is_long(first_row + i)) continue;
    window[count++] = {static_cast<std::uint16_t>(length(first_row + i)),
                       static_cast<std::uint8_t>(i)};
  }
  sort_if_worthwhile({window.data(), count});

  for (Rows rows(window.data(), count); !rows.empty();) {
    Draft draft{.slice = next_slice(rows)};
    Slice& slice = draft.slice;
    Counts counts{};
    for (unsigned i = 0; i < slice.rows; ++i) {
      draft.row_table[i] = rows[i].index;
      if (rows[i].index != rows[0].index + i) slice.scattered = true;
      deal(matrix_.offsets[first_row + rows[i].index], rows[i].length, i, draft, counts);
    }
    slice.first_row = static_cast<std::uint32_t>(first_row + (slice.scattered ? 0 : rows[0].index));
    if (slice.lane_shift > 0 || slice.scattered || !try_diagonals(matrix_, counts, draft)) {
      use_offsets(matrix_, counts, draft);
    }
    visit(draft);
    rows = rows.subspan(slice.rows);
  }
}

}  // namespace upsweep::detail::sliced
