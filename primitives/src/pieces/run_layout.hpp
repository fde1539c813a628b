// Where the sorted runs of a streamed sort lie in host memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "pieces/cut.hpp"
#include "runtime/portable.hpp"
#include "runtime/stretches.hpp"
#include "upsweep/host_array.hpp"

namespace upsweep::detail {

/// The array is dealt to the runs in blocks, as cards are. It is also cut into regions, each of
/// which is one piece of the result.
///
/// With interleaved runs, a region has one block of each. Runs are then samples of the whole array,
/// so sorting each within its own blocks already brings most keys to their region. Otherwise a run
/// is one block, and lies on one region.
class RunLayout {
 public:
  /// The table of cuts grows with the square of this.
  static constexpr std::size_t kMaxRuns = 2048;

  /// The least capacity that serves `length`.
  static std::size_t shortest_piece(std::size_t length);

  /// No run or region is longer than `capacity`, which is at least `shortest_piece(length)`.
  RunLayout(std::size_t length, std::size_t capacity, bool interleaved);

  [[nodiscard]] std::size_t runs() const { return runs_; }
  [[nodiscard]] std::size_t regions() const { return ceil_div(length_, piece_); }
  [[nodiscard]] std::size_t piece_length() const { return piece_; }
  [[nodiscard]] std::size_t run_length(std::size_t run) const;

  [[nodiscard]] Stretch region(std::size_t index) const {
    return {index * piece_, std::min((index + 1) * piece_, length_)};
  }

  [[nodiscard]] std::size_t index_of(std::size_t run, std::size_t position) const {
    return (((position / block_ * runs_) + run) * block_) + (position % block_);
  }

  /// Where in the array those positions of a run lie, in order.
  [[nodiscard]] std::vector<Stretch> stretches(std::size_t run, Stretch positions) const;

 private:
  std::size_t length_;
  std::size_t runs_;
  std::size_t piece_;
  std::size_t block_;
};

/// The keys of sorted, interleaved runs that lie in one region and belong in another. Swaps bring
/// them home. They need no memory for keys, so they also serve a file larger than the host's
/// memory.
class Strays {
 public:
  Strays(const RunLayout& layout, const Cuts& cuts);

  /// Leaves the region with its own keys, in any order. Regions take their turns in ascending
  /// order.
  void send_home(std::size_t region, const HostArray& keys);

 private:
  struct Stray {
    Stretch keys;
    std::size_t home;
  };

  /// In each, those that belong in the earliest region come last.
  std::vector<std::vector<Stray>> by_region_;
};

}  // namespace upsweep::detail
