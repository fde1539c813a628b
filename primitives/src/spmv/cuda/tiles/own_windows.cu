#include <algorithm>
#include <bit>
#include <cub/block/block_scan.cuh>
#include <vector>

#include "spmv/cuda/tiles/format.cuh"
#include "spmv/cuda/tiles/windows.hpp"

namespace upsweep::detail::tiles {
namespace {

/// The granules that a list can name.
constexpr unsigned kReach = 1 << 16;
constexpr unsigned kWordsPerThread = kReach / 32 / kLoopThreads;

struct Task {
  const std::uint32_t* columns;
  std::size_t entries;
  unsigned panel_entries = 0;
  /// A granule has 2^shift elements.
  unsigned shift;
  unsigned most_granules = 0;
  /// Block b takes panel b times this.
  unsigned stride = 1;
  /// Of each block's window; 0 if there would be too many.
  std::uint32_t* granules = nullptr;
  /// Null for a trial.
  std::uint32_t* lists = nullptr;
  std::uint32_t* renumbered = nullptr;
};

/// A block takes a panel, marks its granules in a bitmap, and numbers them by counting the marks.
__global__ void find_windows(const Task task) {
  using Scan = cub::BlockScan<unsigned, kLoopThreads>;
  __shared__ Scan::TempStorage storage;
  __shared__ std::uint32_t used[kReach / 32];
  __shared__ unsigned used_before[kReach / 32];
  __shared__ unsigned lowest;
  __shared__ unsigned highest;

  const std::size_t begin = std::size_t{blockIdx.x} * task.stride * task.panel_entries;
  const unsigned length = std::min<std::size_t>(task.panel_entries, task.entries - begin);
  const auto for_each_column = [&](const auto& body) {
#pragma unroll 8
    for (unsigned i = threadIdx.x; i < length; i += kLoopThreads)
      body(begin + i, __ldg(task.columns + begin + i));
  };

  // Granules within reach of the lowest differ modulo the reach, so the bitmap can be a ring.
  for (unsigned i = threadIdx.x; i < kReach / 32; i += kLoopThreads) used[i] = 0;
  if (threadIdx.x == 0) lowest = ~0U;
  if (threadIdx.x == 0) highest = 0;
  __syncthreads();
  unsigned own_lowest = ~0U;
  unsigned own_highest = 0;
  for_each_column([&](std::size_t /*entry*/, std::uint32_t column) {
    const unsigned granule = column >> task.shift;
    own_lowest = min(own_lowest, granule);
    own_highest = max(own_highest, granule);
    // Most neighbours want the same bit, and would queue for it.
    if ((used[granule % kReach / 32] >> (granule % 32) & 1) != 0) return;
    atomicOr(used + (granule % kReach / 32), 1U << (granule % 32));
  });
  atomicMin(&lowest, own_lowest);
  atomicMax(&highest, own_highest);
  __syncthreads();

  const unsigned first = lowest / 32 * 32;
  const auto word_at = [&](unsigned i) {
    return ((first / 32) + (threadIdx.x * kWordsPerThread) + i) % (kReach / 32);
  };
  unsigned own = 0;
  for (unsigned i = 0; i < kWordsPerThread; ++i) own += __popc(used[word_at(i)]);
  unsigned before = 0;
  unsigned total = 0;
  Scan(storage).ExclusiveSum(own, before, total);
  const bool fits = highest - first < kReach && total <= task.most_granules;
  if (!fits) total = 0;
  if (threadIdx.x == 0) task.granules[blockIdx.x] = total;
  if (task.lists == nullptr) return;

  std::uint32_t* list = task.lists + (std::size_t{blockIdx.x} * task.most_granules);
  for (unsigned i = total + threadIdx.x; i < task.most_granules; i += kLoopThreads)
    list[i] = kNoGranule;
  for (unsigned i = 0; fits && i < kWordsPerThread; ++i) {
    used_before[word_at(i)] = before;
    for (std::uint32_t bits = used[word_at(i)]; bits != 0; bits &= bits - 1) {
      list[before++] =
          first + (((threadIdx.x * kWordsPerThread) + i) * 32) + __ffs(static_cast<int>(bits)) - 1;
    }
  }
  __syncthreads();
  for_each_column([&](std::size_t entry, std::uint32_t column) {
    if (fits) {
      const unsigned granule = column >> task.shift;
      const unsigned word = granule % kReach / 32;
      const unsigned rank = used_before[word] + __popc(used[word] & ((1U << (granule % 32)) - 1));
      column += (rank - granule) << task.shift;
    }
    task.renumbered[entry] = column;
  });
}

Task task_for(const Csr& matrix, unsigned panel_tiles) {
  return {.columns = matrix.column_indices,
          .entries = matrix.entries,
          .panel_entries = panel_tiles * kTileEntries,
          .shift =
              static_cast<unsigned>(std::countr_zero(kGranuleBytes / size_of(matrix.values.type)))};
}

/// Waits, and returns the granules of each block's window.
std::vector<std::uint32_t> run(CudaQueue& queue, Task task) {
  const std::size_t blocks = ceil_div(ceil_div(task.entries, task.panel_entries), task.stride);
  Array counts(queue, Type::u32, blocks);
  task.granules = counts.span().as<std::uint32_t>();
  launch(queue, find_windows, {blocks, kLoopThreads}, task);
  return fetch<std::uint32_t>(queue, counts);
}

}  // namespace

std::size_t Windows::own_bytes(CudaQueue& queue, const Csr& matrix, unsigned panel_tiles) {
  constexpr std::size_t kSamples = 256;
  Task task = task_for(matrix, panel_tiles);
  task.most_granules = kReach;
  task.stride = (matrix.entries / task.panel_entries / kSamples) | 1;
  std::vector<std::uint32_t> granules = run(queue, task);
  std::ranges::replace(granules, 0U, kReach);
  std::ranges::sort(granules);
  return std::size_t{granules[granules.size() * 19 / 20]} * kGranuleBytes;
}

Windows Windows::own(CudaQueue& queue, const Csr& matrix, unsigned panel_tiles, std::size_t bytes) {
  Task task = task_for(matrix, panel_tiles);
  task.most_granules = bytes / kGranuleBytes;
  const std::size_t panels = ceil_div(matrix.entries, task.panel_entries);
  Windows made{.list_array = Array(queue, Type::u32, panels * task.most_granules),
               .renumbered = Array(queue, Type::u32, matrix.entries)};
  task.lists = made.list_array.span().as<std::uint32_t>();
  task.renumbered = made.renumbered.span().as<std::uint32_t>();
  const std::vector<std::uint32_t> granules = run(queue, task);
  const std::uint32_t most = std::ranges::max(granules);
  made.view = {.lists = task.lists,
               .pitch = task.most_granules,
               .granules = most,
               .panel_tiles = panel_tiles};
  made.shared_bytes = std::size_t{most} * kGranuleBytes;
  made.bytes = panels * most * sizeof(std::uint32_t);
  made.owners = panels - std::ranges::count(granules, 0U);
  return made;
}

}  // namespace upsweep::detail::tiles
