// A block first finds the range between its lowest and highest key. Keys that come in order have a
// short one, which it then searches in shared memory.
#include <cub/block/block_reduce.cuh>

#include "search/backend.hpp"
#include "search/cuda/searches.cuh"

namespace upsweep::detail {
namespace {

constexpr unsigned kThreads = 256;
constexpr unsigned kKeys = 8;
constexpr unsigned kTile = kThreads * kKeys;
/// Shared memory comes out of the L1 cache, on which the searches of unordered keys depend.
constexpr unsigned kCached = 3 * kTile / 2;

template <class Bits>
struct Extent {
  Bits lowest;
  Bits highest;

  __device__ static Extent join(Extent a, Extent b) {
    return {std::min(a.lowest, b.lowest), std::max(a.highest, b.highest)};
  }
};

/// Several searches in step over [0, length): `found[k]` is the first `i` that fails `test(i, k)`.
template <class Index, unsigned Searches, class Test>
__device__ void each_first_failing(Index length, Index (&found)[Searches], Test test) {
#pragma unroll
  for (Index& place : found) place = 0;
  for (Index left = length; left > 0; left /= 2) {
#pragma unroll
    for (unsigned k = 0; k < Searches; ++k) {
      found[k] += test(found[k] + (left / 2), k) ? (left + 1) / 2 : 0;
    }
  }
}

/// A range of `sorted` in which the searches for all the block's codes end; with `Ends`, those
/// for what follows their equals too.
template <bool Ends, class Bits>
__device__ Extent<std::size_t> range_for(KeyOrder<Bits> order, const Bits* sorted,
                                         std::size_t length, const Bits (&codes)[kKeys]) {
  using BlockReduce = cub::BlockReduce<Extent<Bits>, kThreads>;
  __shared__ typename BlockReduce::TempStorage storage;
  __shared__ Extent<Bits> extent;
  __shared__ std::size_t ends[2];
  if (length <= kCached) return {0, length};

  const Extent<Bits> middle{order.encode(sorted[7 * length / 16]),
                            order.encode(sorted[9 * length / 16])};
  Extent<Bits> own{codes[0], codes[0]};
#pragma unroll
  for (const Bits code : codes) own = Extent<Bits>::join(own, {code, code});
  own = BlockReduce(storage).Reduce(own, [](auto a, auto b) { return Extent<Bits>::join(a, b); });
  if (threadIdx.x == 0) extent = own;
  __syncthreads();
  // Keys on both sides of the middle eighth are in no order, and their range is not worth finding.
  if (extent.lowest <= middle.lowest && extent.highest > middle.highest) return {0, length};

  if (const unsigned warp = warp_id(); warp < 2) {
    const Bits code = warp == 0 ? extent.lowest : extent.highest;
    const std::size_t end = warp_first_failing(0, length, [&](auto i) {
      const Bits element = order.encode(sorted[i]);
      return element < code || (Ends && warp == 1 && element == code);
    });
    if (lane_id() == 0) ends[warp] = end;
  }
  __syncthreads();
  return {ends[0], std::max(ends[0], ends[1])};
}

/// Finds the first element whose code is at least the key's, plus `upper`; and for `ends`, the
/// first after that one which differs from the key.
template <class Bits, bool Ends>
__global__ void __launch_bounds__(kThreads, Ends ? 4 : 0)
    find_bounds(KeyOrder<Bits> order, const Bits* sorted, std::size_t length, const Bits* keys,
                std::size_t key_count, bool upper, IndexWriter indices, IndexWriter ends) {
  __shared__ Bits cache[kCached];

  // An upper bound is the next code's lower bound. The highest code has no next, and is mended
  // last.
  const std::size_t first = (std::size_t{blockIdx.x} * kTile) + threadIdx.x;
  Bits codes[kKeys];
  unsigned beyond = 0;
#pragma unroll
  for (unsigned k = 0; k < kKeys; ++k) {
    codes[k] = order.encode(keys[std::min(first + (k * kThreads), key_count - 1)]);
    const auto next = static_cast<Bits>(codes[k] + upper);
    beyond |= (next < codes[k]) << k;
    codes[k] = std::max(codes[k], next);
  }

  const Extent<std::size_t> range = range_for<Ends>(order, sorted, length, codes);
  std::size_t from = range.lowest;
  std::size_t to = range.highest;

  const auto write = [&](IndexWriter output, const auto& found) {
#pragma unroll
    for (unsigned k = 0; k < kKeys; ++k) {
      const std::size_t i = first + (k * kThreads);
      if (i < key_count) output.set(i, (beyond >> k & 1) != 0 ? length : from + found[k]);
    }
  };
  if (to - from <= kCached) {
    const auto cached = static_cast<unsigned>(to - from);
    for (unsigned i = threadIdx.x; i < cached; i += kThreads) {
      cache[i] = order.encode(sorted[from + i]);
    }
    __syncthreads();
    unsigned found[kKeys];
    each_first_failing(cached, found, [&](unsigned i, unsigned k) { return cache[i] < codes[k]; });
    write(indices, found);
    if constexpr (Ends) {
      each_first_failing(cached, found,
                         [&](unsigned i, unsigned k) { return cache[i] <= codes[k]; });
      write(ends, found);
    }
    return;
  }
  // Blocks that search the whole array probe the same places first, which so stay in the cache.
  if (to - from > length / 16) {
    from = 0;
    to = length;
  }
  // One key after another: with more in flight, a search's last lines leave the L1 cache too soon.
  std::size_t found[kKeys];
#pragma unroll
  for (unsigned k = 0; k < kKeys; ++k) {
    found[k] = first_failing(std::size_t{0}, to - from,
                             [&](auto i) { return order.encode(sorted[from + i]) < codes[k]; });
  }
  write(indices, found);
  if constexpr (Ends) {
#pragma unroll
    for (unsigned k = 0; k < kKeys; ++k) {
      found[k] = first_failing_nearby(
          found[k], to - from, [&](auto i) { return order.encode(sorted[from + i]) == codes[k]; });
    }
    write(ends, found);
  }
}

}  // namespace

void BoundBackend::cuda(CudaQueue& queue, const BoundJob& job) {
  with_bits(job.sorted.type, [&]<class Bits>() {
    launch(queue, job.ends ? find_bounds<Bits, true> : find_bounds<Bits, false>,
           {.blocks = ceil_div(job.keys.length, kTile), .threads = kThreads},
           KeyOrder<Bits>::of(job.sorted.type, false), job.sorted.as<Bits>(), job.sorted.length,
           job.keys.as<Bits>(), job.keys.length, job.upper, job.indices,
           job.ends.value_or(job.indices));
  });
}

}  // namespace upsweep::detail
