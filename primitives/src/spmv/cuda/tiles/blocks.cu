#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "spmv/cuda/tiles/blocks.cuh"
#include "spmv/cuda/tiles/product.cuh"

namespace upsweep::detail::tiles {
namespace {

constexpr std::size_t kRegistersPerMultiprocessor = 65536;
/// What a GPU keeps for itself of each block's shared memory.
constexpr std::size_t kReservedBytes = kKiB;
/// With more, the blocks of doubles would run out of registers.
constexpr unsigned kMostWarps = 16;

struct Option {
  unsigned warps;
  unsigned panel_tiles;
};

/// Best first. Small blocks wait less at their barriers, and a warp should have several tiles; but
/// large windows leave room for only a few blocks.
std::vector<Option> options_for(std::size_t element_bytes, ValueCoding coding) {
  // A dictionary takes a long panel to pay for its copies.
  if (coding == ValueCoding::coded) return {{8, 64}, {16, 64}, {16, 32}};
  if (coding == ValueCoding::plain && element_bytes == 4) return {{8, 16}, {16, 64}, {16, 32}};
  return {{8, 32}, {16, 64}, {8, 16}, {16, 32}};
}

class Chooser {
 public:
  Chooser(CudaQueue& queue, const Csr& matrix, ValueCoding coding, unsigned most_rows)
      : queue_(queue),
        matrix_(matrix),
        shared_(queue.gpu().shared_bytes_per_block),
        resident_warps_(kRegistersPerMultiprocessor / kWarpSize /
                        registers_for(size_of(matrix.values.type), coding)),
        coded_(coding == ValueCoding::coded),
        options_(options_for(size_of(matrix.values.type), coding)) {
    blocks_.workspace_bytes =
        round_up(std::max<std::size_t>(most_rows * size_of(matrix.values.type), kMostRunBytes),
                 sizeof(uint4));
    blocks_.dictionary_bytes = coded_ ? shared_ / 7 : kOneDictionaryBytes;
  }

  Blocks choose() && {
    if (!try_own_windows() && !try_hot_window()) {
      const Option option = fitted(coded_ ? Option{16, 64} : Option{8, 32});
      blocks_.warps = option.warps;
      blocks_.windows.view.panel_tiles = option.panel_tiles;
    }
    spread_few_panels();
    return std::move(blocks_);
  }

 private:
  /// Few panels are shortened until every multiprocessor has as many.
  [[nodiscard]] Option fitted(Option option) const {
    const std::size_t multiprocessors = queue_.gpu().multiprocessors;
    const std::size_t panels = ceil_div(tiles(), option.panel_tiles);
    if (panels <= 8 * multiprocessors) {
      option.panel_tiles = ceil_div(tiles(), round_up(panels, multiprocessors));
    }
    option.warps = std::min(option.warps, option.panel_tiles);
    while (option.warps * blocks_.workspace_bytes > shared_ / 3) option.warps /= 2;
    return option;
  }

  [[nodiscard]] std::size_t tiles() const {
    return std::max<std::size_t>(ceil_div(matrix_.entries, kTileEntries), 1);
  }

  [[nodiscard]] std::size_t bytes_besides_window(Option option) const {
    return (option.warps * blocks_.workspace_bytes) + (option.panel_tiles * sizeof(Edges<double>)) +
           blocks_.dictionary_bytes + kBankRowBytes;
  }

  /// Surveys the matrix once for each length of panel.
  std::size_t own_window_bytes(unsigned panel_tiles) {
    const auto [known, is_new] = own_window_bytes_.try_emplace(panel_tiles);
    if (is_new) known->second = Windows::own_bytes(queue_, matrix_, panel_tiles);
    return known->second;
  }

  bool try_own_windows() {
    if (matrix_.entries == 0) return false;
    Option best{};
    std::size_t best_bytes = 0;
    // With fewer warps than this, the cache does better.
    std::size_t best_warps = std::min(resident_warps_ / 2, std::size_t{15});
    for (const Option wanted : options_) {
      const Option option = fitted(wanted);
      const std::size_t needed = own_window_bytes(option.panel_tiles);
      const std::size_t most = std::size_t{option.warps} * kWarpGranules * kGranuleBytes;
      // A window saves nothing if it has nearly as many elements as the panel reads.
      const std::size_t read =
          std::size_t{option.panel_tiles} * kTileEntries * size_of(matrix_.values.type);
      if (needed > std::min(most, read * 7 / 10)) continue;
      const std::size_t besides = bytes_besides_window(option) + kReservedBytes;
      const std::size_t resident =
          std::min((shared_ + kReservedBytes) / (needed + besides), resident_warps_ / option.warps);
      if (resident * option.warps <= best_warps) continue;
      best = option;
      best_warps = resident * option.warps;
      best_bytes = std::min(((shared_ + kReservedBytes) / resident) - besides, most);
      if (best_warps * 4 >= resident_warps_ * 3) break;
    }
    if (best.warps == 0) return false;
    blocks_.warps = best.warps;
    blocks_.windows = Windows::own(queue_, matrix_, best.panel_tiles, best_bytes);
    return true;
  }

  bool try_hot_window() {
    // Each block copies the window, so panels are long.
    const Option option = fitted({kMostWarps, kMostPanelTiles});
    const std::size_t roomy = std::exchange(blocks_.dictionary_bytes, kOneDictionaryBytes);
    // The cache needs the rest, for the reads that are under way.
    auto hot = Windows::hot(queue_, matrix_, (shared_ * 6 / 7) - bytes_besides_window(option));
    if (!hot) {
      blocks_.dictionary_bytes = roomy;
      return false;
    }
    blocks_.warps = option.warps;
    blocks_.windows = std::move(*hot);
    blocks_.windows.view.panel_tiles = option.panel_tiles;
    return true;
  }

  /// Gives blocks more warps while the GPU has room for all blocks at once.
  void spread_few_panels() {
    const unsigned panel_tiles = blocks_.windows.view.panel_tiles;
    const std::size_t each = ceil_div(ceil_div(tiles(), panel_tiles), queue_.gpu().multiprocessors);
    while (blocks_.warps < std::min(panel_tiles, kMostWarps)) {
      const unsigned more = std::min({2 * blocks_.warps, panel_tiles, kMostWarps});
      const std::size_t bytes =
          blocks_.windows.shared_bytes + bytes_besides_window({more, panel_tiles});
      if (each * more > resident_warps_ || each * (bytes + kReservedBytes) > shared_) return;
      blocks_.warps = more;
    }
  }

  CudaQueue& queue_;
  const Csr& matrix_;
  std::size_t shared_;
  /// As many as a multiprocessor has registers for.
  std::size_t resident_warps_;
  bool coded_;
  std::vector<Option> options_;
  std::map<unsigned, std::size_t> own_window_bytes_;
  Blocks blocks_;
};

}  // namespace

Blocks Blocks::choose(CudaQueue& queue, const Csr& matrix, ValueCoding coding, unsigned most_rows) {
  return Chooser(queue, matrix, coding, most_rows).choose();
}

}  // namespace upsweep::detail::tiles
