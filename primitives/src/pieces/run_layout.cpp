#include "pieces/run_layout.hpp"

#include <array>
#include <cstring>
#include <utility>

#include "runtime/threads.hpp"
#include "runtime/window.hpp"

namespace upsweep::detail {
namespace {

std::size_t piece_for(std::size_t length, std::size_t runs) {
  return runs * std::max<std::size_t>(ceil_div(length, runs * runs), 1);
}

std::size_t fewest_runs(std::size_t length, std::size_t capacity) {
  std::size_t runs = std::max<std::size_t>(ceil_div(length, capacity), 1);
  while (piece_for(length, runs) > capacity) ++runs;
  return runs;
}

/// Swaps stretches of an array. Most are short, so they wait until they fill a window and can be
/// shared among threads.
class Swapper {
 public:
  explicit Swapper(const HostArray& array) : array_(array) {}

  /// Neither stretch may overlap one given since the last `flush`.
  void swap(std::size_t first, std::size_t second, std::size_t length) {
    const std::size_t width = size_of(array_.type());
    for (std::size_t done = 0; done < length * width; done += kSwapBytes) {
      const std::size_t bytes = std::min(kSwapBytes, (length * width) - done);
      waiting_.push_back({(first * width) + done, (second * width) + done, bytes});
      if (waiting_.size() * kSwapBytes >= kWindowBytesPerThread) flush();
    }
  }

  void flush() {
    if (waiting_.empty()) return;
    const Window window(array_, Access::write);
    parallel_for(waiting_.size(), [&](std::size_t i, int /*thread*/) {
      std::array<std::byte, kSwapBytes> held;
      const auto [first, second, bytes] = waiting_[i];
      std::memcpy(held.data(), window.data() + first, bytes);
      std::memcpy(window.data() + first, window.data() + second, bytes);
      std::memcpy(window.data() + second, held.data(), bytes);
    });
    waiting_.clear();
  }

 private:
  static constexpr std::size_t kSwapBytes = 16 * kKiB;

  const HostArray& array_;
  std::vector<std::array<std::size_t, 3>> waiting_;
};

}  // namespace

std::size_t RunLayout::shortest_piece(std::size_t length) {
  std::size_t shortest = piece_for(length, 1);
  for (std::size_t runs = 2; runs <= kMaxRuns; ++runs) {
    shortest = std::min(shortest, piece_for(length, runs));
  }
  return shortest;
}

RunLayout::RunLayout(std::size_t length, std::size_t capacity, bool interleaved)
    : length_(length),
      runs_(fewest_runs(length, capacity)),
      piece_(piece_for(length, runs_)),
      block_(interleaved ? piece_ / runs_ : piece_) {}

std::size_t RunLayout::run_length(std::size_t run) const {
  const std::size_t deal = runs_ * block_;
  const std::size_t last_deal = length_ % deal;
  return (length_ / deal * block_) +
         std::min(block_, last_deal - std::min(last_deal, run * block_));
}

std::vector<Stretch> RunLayout::stretches(std::size_t run, Stretch positions) const {
  std::vector<Stretch> found;
  for (std::size_t at = positions.from; at < positions.to; at += found.back().length()) {
    const std::size_t from = index_of(run, at);
    found.push_back({from, from + std::min(positions.to - at, block_ - (at % block_))});
  }
  return found;
}

Strays::Strays(const RunLayout& layout, const Cuts& cuts) : by_region_(layout.regions()) {
  for (std::size_t home = layout.regions(); home-- > 0;) {
    for (std::size_t run = 0; run < layout.runs(); ++run) {
      for (const Stretch keys : layout.stretches(run, {cuts[home][run], cuts[home + 1][run]})) {
        const std::size_t region = keys.from / layout.piece_length();
        if (region != home) by_region_[region].push_back({keys, home});
      }
    }
  }
}

// A region holds as many strays as it lacks keys, so a stray can always swap with one in its home.
// What it gets in return may be a stray again, for the next round.
void Strays::send_home(std::size_t region, const HostArray& keys) {
  Swapper swapper(keys);
  while (!by_region_[region].empty()) {
    for (auto [leaving, home] : std::exchange(by_region_[region], {})) {
      while (leaving.length() > 0) {
        Stray& arriving = by_region_[home].back();
        const std::size_t length = std::min(leaving.length(), arriving.keys.length());
        swapper.swap(leaving.from, arriving.keys.from, length);
        if (arriving.home != region) {
          by_region_[region].push_back({{leaving.from, leaving.from + length}, arriving.home});
        }
        leaving.from += length;
        arriving.keys.from += length;
        if (arriving.keys.length() == 0) by_region_[home].pop_back();
      }
    }
    swapper.flush();
  }
}

}  // namespace upsweep::detail
