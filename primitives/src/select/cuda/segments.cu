// Warps take equal shares of the work, whatever the segments' lengths. A second launch joins the
// lists of the segments that lie in several shares.
#include "select/segments.hpp"

#include <cuda/std/utility>

#include "runtime/dispatch.hpp"
#include "runtime/offsets.hpp"
#include "search/cuda/searches.cuh"
#include "select/cuda/best_few.cuh"

namespace upsweep::detail {
namespace {

constexpr unsigned kThreads = 256;
constexpr unsigned kWarps = kThreads / kWarpSize;
constexpr unsigned kMaxAloneK = 4;
/// Threads go alone through segments of this many keys for each segment at hand.
constexpr unsigned kAloneLengthPerSegment = 8;
constexpr std::size_t kLeastShare = 2048;
constexpr std::size_t kSharesPerMultiprocessor = 128;

/// The keys of a segment that lie in a share.
struct Piece {
  unsigned begin;
  unsigned end;
  bool began_earlier;
  bool goes_on;

  [[nodiscard]] __device__ bool is_whole() const { return !began_earlier && !goes_on; }
};

/// `k` contenders for each share.
template <class Code>
struct Lists {
  Code* codes;
  unsigned* indices;

  __device__ Contender<Code> operator[](std::size_t i) const { return {codes[i], indices[i]}; }

  __device__ void set(std::size_t i, Contender<Code> contender) const {
    codes[i] = contender.code;
    indices[i] = contender.index;
  }
};

/// Key `i` of segment `s` is at the place `i + s * segment_work` of the work.
template <class Bits>
struct Shares {
  using Code = std::conditional_t<sizeof(Bits) == 8, std::uint64_t, std::uint32_t>;

  KeyOrder<Bits> order;
  const Bits* keys;
  unsigned length;
  Offsets offsets;
  unsigned k;
  /// A segment costs as much as so many keys.
  unsigned segment_work;
  std::size_t share;
  /// Of the segment that began earlier, and of the one that goes on.
  Lists<Code> heads;
  Lists<Code> tails;
  Bits* top_keys;
  IndexWriter indices;

  __device__ static std::size_t own() { return (std::size_t{blockIdx.x} * kWarps) + warp_id(); }

  /// Inside the keys, whatever the offsets hold.
  [[nodiscard]] __device__ unsigned start(std::size_t segment) const {
    return std::min<std::uint64_t>(offsets[segment], length);
  }

  [[nodiscard]] __device__ std::size_t place_of(std::size_t segment) const {
    return start(segment) + (segment * segment_work);
  }

  /// The segment whose work includes `place`, or else the number of segments.
  [[nodiscard]] __device__ std::size_t segment_at(std::size_t place) const {
    return warp_first_failing(0, offsets.segments(),
                              [&](std::size_t s) { return place_of(s + 1) <= place; });
  }

  [[nodiscard]] __device__ Piece piece_of(std::size_t segment) const {
    // The warp's share, as indices of this segment's keys.
    const auto from = static_cast<std::int64_t>((own() * share) - (segment * segment_work));
    const std::int64_t to = from + static_cast<std::int64_t>(share);
    const std::int64_t begin = start(segment);
    const std::int64_t end = std::max<std::int64_t>(begin, start(segment + 1));
    return {.begin = static_cast<unsigned>(std::clamp(from, begin, end)),
            .end = static_cast<unsigned>(std::clamp(to, begin, end)),
            .began_earlier = (begin < from),
            .goes_on = (end > to)};
  }

  [[nodiscard]] __device__ Contender<Code> load(unsigned i) const {
    return {order.encode(__ldg(keys + i)), i};
  }

  __device__ void write(std::size_t segment, unsigned rank, Contender<Code> entry) const {
    if (rank >= k) return;
    const std::size_t place = (segment * k) + rank;
    if (entry.exists()) top_keys[place] = order.decode(static_cast<Bits>(entry.code));
    indices.set(place, entry.exists() ? entry.index : ~std::uint64_t{0});
  }
};

/// One thread selects from a short segment, by insertion into its registers.
template <class Bits>
__device__ void select_alone(const Shares<Bits>& shares, std::size_t segment, unsigned begin,
                             unsigned end) {
  Contender<typename Shares<Bits>::Code> best[kMaxAloneK];
#pragma unroll 4
  for (unsigned i = begin; i < end; ++i) {
    auto entry = shares.load(i);
    bool has_won = false;
#pragma unroll
    for (auto& holder : best) {
      has_won |= entry.code > holder.code || !holder.exists();
      if (has_won) cuda::std::swap(entry, holder);
    }
  }
#pragma unroll
  for (unsigned rank = 0; rank < kMaxAloneK; ++rank) shares.write(segment, rank, best[rank]);
}

/// The warp selects from the part of a segment that lies in its share.
template <class Bits>
__device__ void select_together(const Shares<Bits>& shares, std::size_t segment) {
  using Code = Shares<Bits>::Code;
  const Piece piece = shares.piece_of(segment);
  const unsigned first = piece.begin + lane_id();
  BestFew<Code> best(shares.k, first < piece.end ? shares.load(first) : Contender<Code>{});
  best.take(piece.begin + kWarpSize, piece.end, [&](unsigned i) { return shares.load(i); });
  if (piece.is_whole()) {
    shares.write(segment, lane_id(), best.own());
  } else if (lane_id() < shares.k) {
    const Lists<Code> lists = piece.began_earlier ? shares.heads : shares.tails;
    lists.set((shares.own() * shares.k) + lane_id(), best.own());
  }
}

template <class Bits>
__global__ void __launch_bounds__(kThreads) select_in_shares(Shares<Bits> shares) {
  const std::size_t to = (shares.own() + 1) * shares.share;
  for (std::size_t first = shares.segment_at(to - shares.share);; first += kWarpSize) {
    const std::size_t segment = first + lane_id();
    const bool taken = segment < shares.offsets.segments() && shares.place_of(segment) < to;
    const Piece piece = taken ? shares.piece_of(segment) : Piece{};
    const unsigned at_hand = __popc(__ballot_sync(kFullWarp, taken));
    const bool alone = taken && shares.k <= kMaxAloneK && piece.is_whole() &&
                       piece.end - piece.begin <= at_hand * kAloneLengthPerSegment;
    if (alone) select_alone(shares, segment, piece.begin, piece.end);
    for (unsigned rest = __ballot_sync(kFullWarp, taken && !alone); rest != 0; rest &= rest - 1) {
      select_together(shares, first + __ffs(rest) - 1);
    }
    if (at_hand < kWarpSize) return;
  }
}

/// Also checks the offsets.
template <class Bits>
__global__ void __launch_bounds__(kThreads) join_shares(Shares<Bits> shares, Fault bad_offsets) {
  using Code = Shares<Bits>::Code;
  const Offsets& offsets = shares.offsets;
  bool valid = offsets[0] == 0 && offsets[offsets.segments()] == shares.length;
  for (std::size_t s = (std::size_t{blockIdx.x} * kThreads) + threadIdx.x; s < offsets.segments();
       s += std::size_t{gridDim.x} * kThreads) {
    valid &= offsets[s] <= offsets[s + 1];
  }
  if (!valid) bad_offsets.raise();

  const std::size_t own = shares.own();
  const std::size_t segment = shares.segment_at(((own + 1) * shares.share) - 1);
  if (segment == offsets.segments()) return;
  if (const Piece piece = shares.piece_of(segment); piece.began_earlier || !piece.goes_on) return;
  const std::size_t end = shares.place_of(segment + 1) - shares.segment_work;
  const unsigned k = shares.k;
  BestFew<Code> best(k, lane_id() < k ? shares.tails[(own * k) + lane_id()] : Contender<Code>{});
  best.take((own + 1) * k, ceil_div(end, shares.share) * k,
            [&](unsigned i) { return shares.heads[i]; });
  shares.write(segment, lane_id(), best.own());
}

}  // namespace

void SegmentTopK::cuda(CudaQueue& queue, const SegmentTopK& job) {
  with_bits(job.keys.type, [&]<class Bits>() {
    using Code = Shares<Bits>::Code;
    const Offsets offsets(job.offsets);
    const unsigned segment_work = job.k <= kMaxAloneK ? 16 : 256;
    const std::size_t work = job.keys.length + (offsets.segments() * segment_work) + 1;
    const std::size_t share = std::max(
        kLeastShare, ceil_div(work, kSharesPerMultiprocessor * queue.gpu().multiprocessors));
    const Shape shape{.blocks = ceil_div(work, share * kWarps), .threads = kThreads};
    const std::size_t entries = shape.blocks * kWarps * job.k;
    auto* codes =
        static_cast<Code*>(queue.shared_scratch(2 * entries * (sizeof(Code) + sizeof(unsigned))));
    auto* indices = reinterpret_cast<unsigned*>(codes + (2 * entries));
    const Shares<Bits> shares{.order = job.order<Bits>(),
                              .keys = job.keys.as<Bits>(),
                              .length = static_cast<unsigned>(job.keys.length),
                              .offsets = offsets,
                              .k = job.k,
                              .segment_work = segment_work,
                              .share = share,
                              .heads = {codes, indices},
                              .tails = {codes + entries, indices + entries},
                              .top_keys = static_cast<Bits*>(job.top_keys),
                              .indices = job.indices};
    launch(queue, select_in_shares<Bits>, shape, shares);
    launch(queue, join_shares<Bits>, shape, shares, queue.fault(kBadOffsets));
  });
}

}  // namespace upsweep::detail
