// A warp reads one element of its window for each lane at once, and waits for the bank of shared
// memory that has the most of them: three or four, if columns fall at random. But a lane may take
// the entries of a row in any order, and a good order leaves about two.
#include "spmv/cuda/tiles/banks.cuh"

namespace upsweep::detail::tiles {
namespace {

static_assert(LaneOrder::kEntries == kLaneEntries);

/// A bank's steps that have a read, and those that have two.
struct alignas(4) Load {
  Marks once;
  Marks twice;
};

/// A thread takes the `banks` lanes that read together, one after the other, and gives each entry
/// the step at which its bank is least used.
__global__ void order_lanes(const Format format, const WindowView windows,
                            const std::uint32_t* columns, unsigned banks, std::size_t lanes,
                            std::uint64_t* words) {
  __shared__ Load loads[kWarpSize][kLoopThreads];
  stride_over(lanes / banks, [&](std::size_t group) {
    const bool windowed = windows.has_own(group * banks / kWarpSize);
    for (unsigned bank = 0; bank < banks; ++bank) loads[bank][threadIdx.x] = {};
    // Steps that wait for a third read already.
    unsigned crowded = 0;
    for (std::size_t lane = group * banks; lane < (group + 1) * banks; ++lane) {
      std::uint32_t own[kLaneEntries];
#pragma unroll
      for (unsigned k = 0; k < kLaneEntries; k += 4) {
        const uint4 four =
            __ldg(reinterpret_cast<const uint4*>(columns + (lane * kLaneEntries) + k));
        memcpy(own + k, &four, sizeof(four));
      }
      const unsigned ends = format.row_ends[lane] | (1U << (kLaneEntries - 1));
      std::uint64_t word = 0;
      // The steps of the entry's row that are still to be given.
      unsigned open = 0;
#pragma unroll
      for (unsigned k = 0; k < kLaneEntries; ++k) {
        if (open == 0) open = ((ends >> k) ^ ((ends >> k) - 1)) << k;
        Load& shared = loads[own[k] & (banks - 1)][threadIdx.x];
        const Load load = shared;
        unsigned best = open & ~load.once;
        if (best == 0) best = open & ~load.twice;
        if (best == 0) best = open & crowded;
        if (best == 0) best = open;
        const unsigned step = best & -best;
        open ^= step;
        crowded |= load.twice & step;
        shared = {static_cast<Marks>(load.once | step),
                  static_cast<Marks>(load.twice | (load.once & step))};
        word |= std::uint64_t{k} << (LaneOrder::kBits * (__ffs(static_cast<int>(step)) - 1));
      }
      words[lane] = windowed ? word : LaneOrder::kUnchanged;
    }
  });
}

}  // namespace

Array order_by_banks(CudaQueue& queue, const Csr& matrix, const Format& format,
                     const Windows& windows) {
  const unsigned banks = kBankRowBytes / size_of(matrix.values.type);
  Array words(queue, Type::u64, matrix.entries / kTileEntries * kWarpSize);
  launch(queue, order_lanes, loop_shape(queue, words.length() / banks), format, windows.view,
         windows.renumbered.span().as<std::uint32_t>(), banks, words.length(),
         words.span().as<std::uint64_t>());
  return words;
}

}  // namespace upsweep::detail::tiles
