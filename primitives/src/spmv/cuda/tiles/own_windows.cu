#include <algorithm>
#include <bit>
#include <cub/block/block_scan.cuh>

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
  unsigned panel_entries;
  /// A granule has 2^shift elements.
  unsigned shift;
  unsigned most_granules;
  Window* windows;
  std::uint16_t* lists;
  std::uint32_t* renumbered;
};

/// A block takes a panel, marks its granules in a bitmap, and numbers them by counting the marks.
__global__ void find_windows(const Task task) {
  using Scan = cub::BlockScan<unsigned, kLoopThreads>;
  __shared__ Scan::TempStorage storage;
  __shared__ std::uint32_t used[kReach / 32];
  __shared__ unsigned used_before[kReach / 32];
  __shared__ unsigned lowest;
  __shared__ unsigned highest;

  const std::size_t begin = std::size_t{blockIdx.x} * task.panel_entries;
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
  if (threadIdx.x == 0) task.windows[blockIdx.x] = {first, fits ? total : 0};

  std::uint16_t* list = task.lists + (std::size_t{blockIdx.x} * task.most_granules);
  for (unsigned i = 0; fits && i < kWordsPerThread; ++i) {
    used_before[word_at(i)] = before;
    for (std::uint32_t bits = used[word_at(i)]; bits != 0; bits &= bits - 1) {
      list[before++] =
          (((threadIdx.x * kWordsPerThread) + i) * 32) + __ffs(static_cast<int>(bits)) - 1;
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

struct Tally {
  std::size_t owners = 0;
  std::size_t granules = 0;
  std::size_t most_granules = 0;

  __host__ __device__ Tally operator+(const Tally& other) const {
    return {owners + other.owners, granules + other.granules,
            std::max(most_granules, other.most_granules)};
  }
};

}  // namespace

std::optional<Windows> Windows::own(CudaQueue& queue, const Csr& matrix, unsigned panel_tiles) {
  const std::size_t element_bytes = size_of(matrix.values.type);
  const unsigned panel_entries = panel_tiles * kTileEntries;
  const std::size_t panels = ceil_div(matrix.entries, panel_entries);
  // Larger windows leave room for so few blocks that the cache does better.
  const unsigned most_granules =
      std::min(32 * kKiB, queue.gpu().shared_bytes_per_block / 4) / kGranuleBytes;
  if (panels == 0) return std::nullopt;

  Windows made{.own_array = Array(queue, Type::u8, panels * sizeof(Window)),
               .list_array = Array(queue, Type::u16, panels * most_granules),
               .renumbered = Array(queue, Type::u32, matrix.entries)};
  auto* windows = static_cast<Window*>(made.own_array.span().data);
  auto* lists = made.list_array.span().as<std::uint16_t>();
  launch(queue, find_windows, {panels, kLoopThreads},
         Task{matrix.column_indices, matrix.entries, panel_entries,
              static_cast<unsigned>(std::countr_zero(kGranuleBytes / element_bytes)), most_granules,
              windows, lists, made.renumbered.span().as<std::uint32_t>()});
  const Tally tally = CudaLoops::sum(queue, panels, [=] __host__ __device__(std::size_t panel) {
    const std::size_t granules = windows[panel].granules;
    return Tally{granules > 0 ? 1U : 0U, granules, granules};
  });
  // The other panels would miss the cache that the windows take the place of.
  if (tally.owners * 10 < panels * 9) return std::nullopt;
  made.view = {.own = windows, .lists = lists, .pitch = most_granules, .panel_tiles = panel_tiles};
  made.shared_bytes = tally.most_granules * kGranuleBytes;
  made.bytes = made.own_array.length() + (tally.granules * sizeof(std::uint16_t));
  made.owners = tally.owners;
  return made;
}

}  // namespace upsweep::detail::tiles
