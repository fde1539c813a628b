// A block for each segment, which needs no search and waits for no other block.
//
// So that a long segment cannot hold up the launch, the array is also cut into pieces, with a block
// for each. Those blocks share the segments that are longer than a piece, and ignore the others.
#include <algorithm>

#include "reduce/cuda/segmented.cuh"
#include "reduce/cuda/thread_total.cuh"
#include "scan/cuda/offsets.cuh"
#include "scan/operators.hpp"

namespace upsweep::detail {
namespace {

/// Narrow blocks get through more segments in a given time, and wide ones through longer ones.
constexpr unsigned kNarrowBlock = kTileThreads / 2;
constexpr unsigned kWideBlock = kTileThreads;

/// What a multiprocessor is to hold.
constexpr unsigned kResidentThreads = 1536;

/// A block reads this much in the time that it would take to share it with others.
constexpr std::size_t kLeastPieceBytes = 64 * kKiB;

struct Pieces {
  std::size_t length;
  /// None where no segment can be longer than one.
  unsigned count;

  /// They take two thirds of the GPU's room at most: enough to keep the memory busy if segments are
  /// long, and if none is, to let the other blocks start at once.
  static Pieces of(const Gpu& gpu, ConstSpan input, unsigned threads) {
    const std::size_t most = std::size_t{kResidentThreads} * 2 / 3 / threads * gpu.multiprocessors;
    const std::size_t length =
        std::max(kLeastPieceBytes / size_of(input.type), ceil_div(input.length, most));
    return {length,
            input.length > length ? static_cast<unsigned>(ceil_div(input.length, length)) : 0};
  }
};

template <class Operator, unsigned kThreads, class T = typename Operator::Element>
struct SegmentReduction {
  using Value = typename Operator::Value;

  Operator op;
  const T* input;
  std::size_t length;
  Integers offsets;
  T* results;
  Pieces pieces;
  Board board;
  Fault bad_offsets;

  __device__ void reduce_segment(std::size_t segment) const {
    const Extent own = extent_of(segment);
    if (own.begin > own.end || own.end > length || (segment == 0 && own.begin != 0) ||
        (segment == offsets.length - 2 && own.end != length)) {
      return bad_offsets.raise();
    }
    if (is_long(own)) return;
    const Value total = block_total(own);
    if (threadIdx.x == 0) results[segment] = op.decode(own.begin == own.end ? op.start : total);
  }

  /// Only the segments at a piece's two ends can be long. Each that goes on is left to a later
  /// piece, and the piece in which it ends writes its result.
  __device__ void reduce_piece() const {
    const LookBack<Operator> look_back(board, pieces.count, Closing::by_count);
    const std::size_t begin = blockIdx.x * pieces.length;
    const std::size_t end = min(begin + pieces.length, length);
    __shared__ std::size_t at_ends[2];
    if (warp_id() < 2) {
      const std::size_t segment = with_reader(offsets, [&](const auto& reader) {
        return reader.segment_of(warp_id() == 0 ? begin : end - 1);
      });
      if (lane_id() == 0) at_ends[warp_id()] = segment;
    }
    __syncthreads();
    const Extent first = extent_of(at_ends[0]);
    const Extent last = extent_of(at_ends[1]);
    const bool ends_here = is_long(first) && first.end <= end;
    const bool goes_on = is_long(last) && last.end > end;

    const Value head = ends_here ? block_total({begin, first.end}) : Operator::kNeutral;
    __syncthreads();
    const Value tail =
        goes_on ? block_total({min(max(begin, last.begin), end), end}) : Operator::kNeutral;
    if (warp_id() != 0) return;
    const Value before =
        look_back.exchange({tail, !goes_on || last.begin >= begin}, ends_here).value;
    if (ends_here && lane_id() == 0) results[at_ends[0]] = op.decode(Operator::apply(before, head));
  }

  __device__ Extent extent_of(std::size_t segment) const {
    return with_reader(offsets, [&](const auto& reader) {
      return Extent{reader.at(segment), reader.at(segment + 1)};
    });
  }

  __device__ bool is_long(Extent segment) const {
    return segment.end - segment.begin > pieces.length;
  }

  /// Valid on the first warp. Has a barrier, and needs another before the next call.
  __device__ Value block_total(Extent extent) const {
    __shared__ Value of_warps[kThreads / kWarpSize];
    const Value own = thread_total(op, input, extent, threadIdx.x, kThreads);
    const Value warp = warp_total(own, [](Value a, Value b) { return Operator::apply(a, b); });
    if (lane_id() == 0) of_warps[warp_id()] = warp;
    __syncthreads();
    Value total = warp;
    if (warp_id() != 0) return total;
#pragma unroll
    for (unsigned i = 1; i < kThreads / kWarpSize; ++i) total = Operator::apply(total, of_warps[i]);
    return total;
  }
};

template <class Operator, unsigned kThreads>
__global__ void __launch_bounds__(kThreads, blocks_that_fit(kResidentThreads / kThreads, kThreads))
    reduce_by_blocks(const SegmentReduction<Operator, kThreads> job) {
  if (blockIdx.x < job.pieces.count) return job.reduce_piece();
  job.reduce_segment(blockIdx.x - job.pieces.count);
}

}  // namespace

bool CudaSegmentedReduce::suits_blocks(ConstSpan input, std::size_t segments) const {
  if (segments == 0) return false;
  const std::size_t mean_bytes = input.bytes() / segments;
  const bool are_few = segments <= 20 * std::size_t(queue_.gpu().multiprocessors);
  return (are_few || mean_bytes >= 7 * kKiB / 2) && mean_bytes <= 3 * kLeastPieceBytes / 2;
}

void CudaSegmentedReduce::by_blocks(ConstSpan input, ConstSpan offsets, Span results) {
  const auto run = [&]<unsigned kThreads>() {
    const Pieces pieces = Pieces::of(queue_.gpu(), input, kThreads);
    with_operator(config_, [&]<class Operator>(const Operator& op) {
      using T = typename Operator::Element;
      launch(queue_, reduce_by_blocks<Operator, kThreads>,
             {.blocks = pieces.count + results.length, .threads = kThreads},
             SegmentReduction<Operator, kThreads>{
                 op, input.as<T>(), input.length, Integers::of(offsets), results.as<T>(), pieces,
                 memory_.board(), queue_.fault(kBadReduceOffsets)});
    });
  };
  const bool run_at_once =
      results.length * kWideBlock <= std::size_t{kResidentThreads} * queue_.gpu().multiprocessors;
  const bool is_wide = input.bytes() / results.length > (run_at_once ? 6 : 24) * kKiB;
  is_wide ? run.operator()<kWideBlock>() : run.operator()<kNarrowBlock>();
}

}  // namespace upsweep::detail
