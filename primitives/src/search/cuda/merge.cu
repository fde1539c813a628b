// A merge by tiles of the result. Unlike CUB's, it stays inside its arrays if an input is unsorted,
// and reports that.
#include "runtime/cuda/occupancy.cuh"
#include "search/backend.hpp"
#include "search/cuda/searches.cuh"

namespace upsweep::detail {
namespace {

constexpr unsigned kThreads = 256;
/// Odd, so that threads meet in different banks of shared memory.
template <class Bits>
constexpr unsigned kItems = sizeof(Bits) == 8 ? 7 : 15;
template <class Bits>
constexpr unsigned kTile = kThreads * kItems<Bits>;
/// Up to here, a launch that finds the tiles' splits costs more than it saves.
constexpr std::size_t kMaxTilesAlone = 1024;

struct Values {
  const void* first;
  const void* second;
  void* merged;
  unsigned bytes;
};

/// As `first_failing`, but first among the multiples of `Step`.
template <std::size_t Step, class Test>
__device__ std::size_t first_failing_by_steps(std::size_t first, std::size_t end, Test test) {
  const std::size_t steps = first_failing(ceil_div(first, Step), ceil_div(end, Step),
                                          [&](std::size_t i) { return test(i * Step); });
  return first_failing(std::max(first, steps > 0 ? ((steps - 1) * Step) + 1 : 0),
                       std::min(end, steps * Step), test);
}

/// Its scattered reads want every multiprocessor, so its blocks are small.
template <class Bits>
__global__ void find_splits(MergePath<Bits> path, std::size_t tiles, std::size_t* splits) {
  const std::size_t tile = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  if (tile > tiles) return;
  // Steps of a tile lead all threads to the same few elements of both inputs, which stay in cache.
  splits[tile] = path.split(
      std::min(tile * kTile<Bits>, path.first_length + path.second_length),
      [](auto... arguments) { return first_failing_by_steps<kTile<Bits>>(arguments...); });
}

/// A tile's part of both inputs, as one array.
struct Part {
  std::size_t first_begin;
  std::size_t second_begin;
  unsigned first_length;
  unsigned length;

  /// Returns a function that reads the part's elements from arrays of `T`.
  template <class T>
  __device__ auto reader(const void* first, const void* second) const {
    return [a = static_cast<const T*>(first) + first_begin,
            b = static_cast<const T*>(second) + second_begin - first_length,
            split = first_length](unsigned i) { return __ldg((i < split ? a : b) + i); };
  }
};

template <class Value, unsigned Items>
__device__ void move_values(const Values& values, const Part& part, const std::uint16_t* sources) {
  Value* merged = static_cast<Value*>(values.merged) + part.first_begin + part.second_begin;
  const auto read = part.reader<Value>(values.first, values.second);
  Value moved[Items];
#pragma unroll
  for (unsigned k = 0; k < Items; ++k) {
    const unsigned i = (k * kThreads) + threadIdx.x;
    if (i < part.length) moved[k] = read(sources[i]);
  }
#pragma unroll
  for (unsigned k = 0; k < Items; ++k) {
    const unsigned i = (k * kThreads) + threadIdx.x;
    if (i < part.length) merged[i] = moved[k];
  }
}

/// Returns where the block's tile starts and ends in the first input, as two numbers.
template <class Bits>
__device__ const std::size_t* find_own_splits(const MergePath<Bits>& path, std::size_t begin,
                                              std::size_t end) {
  __shared__ std::size_t splits[2];
  if (const unsigned warp = warp_id(); warp < 2) {
    const std::size_t split = path.split(warp == 0 ? begin : end, [](auto... arguments) {
      return warp_first_failing(arguments...);
    });
    if (lane_id() == 0) splits[warp] = split;
  }
  __syncthreads();
  return splits;
}

/// Fills `codes`. Returns false in some thread if an input descends where the part starts.
template <class Bits>
__device__ bool load_part(const MergePath<Bits>& path, const Part& part, Bits* codes) {
  // Threads 0 and 1 fetch what each input holds just before the part.
  const Bits* input = threadIdx.x == 0 ? path.first : path.second;
  const std::size_t begin = threadIdx.x == 0 ? part.first_begin : part.second_begin;
  const Bits earlier =
      threadIdx.x < 2 && begin > 0 ? __ldg(input + begin - 1) : path.order.decode(0);
  const auto read = part.reader<Bits>(path.first, path.second);
  Bits keys[kItems<Bits>] = {};
#pragma unroll
  for (unsigned k = 0; k < kItems<Bits>; ++k) {
    if (const unsigned i = (k * kThreads) + threadIdx.x; i < part.length) keys[k] = read(i);
  }
#pragma unroll
  for (unsigned k = 0; k < kItems<Bits>; ++k) {
    codes[(k * kThreads) + threadIdx.x] = path.order.encode(keys[k]);
  }
  __syncthreads();
  const Bits before = path.order.encode(earlier);
  return before <= codes[0] &&
         (part.first_length == part.length || before <= codes[part.first_length]);
}

/// Merges the two halves of `codes` in place, and notes each one's old place in `sources`, if that
/// is given. Returns false in some thread if a half does not ascend.
template <class Bits>
__device__ bool merge_part(const Part& part, Bits* codes, std::uint16_t* sources) {
  constexpr unsigned kOwn = kItems<Bits>;
  __shared__ std::uint16_t thread_splits[kThreads];
  const unsigned taken = std::min(threadIdx.x * kOwn, part.length);
  unsigned i = first_failing(
      taken - std::min(taken, part.length - part.first_length), std::min(taken, part.first_length),
      [&](unsigned place) { return codes[place] <= codes[part.first_length + taken - 1 - place]; });
  unsigned j = part.first_length + taken - i;
  thread_splits[threadIdx.x] = i;
  Bits a = codes[i];
  Bits b = codes[j];
  Bits own[kOwn];
  const auto first_is_next = [&] { return j >= part.length || (i < part.first_length && a <= b); };
  bool ascends = true;
#pragma unroll
  for (unsigned k = 0; k < kOwn; ++k) {
    const bool from_first = first_is_next();
    own[k] = from_first ? a : b;
    if (k > 0) ascends &= own[k - 1] <= own[k] || taken + k >= part.length;
    if (sources != nullptr) sources[(threadIdx.x * kOwn) + k] = from_first ? i : j;
    const Bits next = codes[from_first ? ++i : ++j];
    a = from_first ? next : a;
    b = from_first ? b : next;
  }
  const bool is_last = taken + kOwn >= part.length;
  ascends &= is_last || own[kOwn - 1] <= (first_is_next() ? a : b);
  __syncthreads();
#pragma unroll
  for (unsigned k = 0; k < kOwn; ++k) codes[(threadIdx.x * kOwn) + k] = own[k];
  __syncthreads();
  // If the threads' shares join up and the result ascends, then so do the halves.
  return ascends && (is_last || i == thread_splits[threadIdx.x + 1]);
}

template <class Bits, bool Pairs>
__global__ void __launch_bounds__(kThreads, blocks_that_fit(Pairs ? 5 : 6, kThreads))
    merge_tiles(MergePath<Bits> path, const std::size_t* splits, Bits* merged, Values values,
                Fault unsorted) {
  // A thread may look past the end of the tile.
  __shared__ Bits codes[kTile<Bits> + kItems<Bits> + 1];
  __shared__ std::uint16_t sources[Pairs ? kTile<Bits> : 1];

  const std::size_t begin = std::size_t{blockIdx.x} * kTile<Bits>;
  const std::size_t end = std::min(begin + kTile<Bits>, path.first_length + path.second_length);
  const std::size_t* ends =
      splits == nullptr ? find_own_splits(path, begin, end) : splits + blockIdx.x;
  const std::size_t first_begin = ends[0];
  const std::size_t first_length = ends[1] - first_begin;
  if (first_length > end - begin) return unsorted.raise();
  const Part part{first_begin, begin - first_begin, static_cast<unsigned>(first_length),
                  static_cast<unsigned>(end - begin)};

  if (!load_part(path, part, codes)) unsorted.raise();
  if (!merge_part(part, codes, Pairs ? sources : nullptr)) unsorted.raise();
  merged += begin + threadIdx.x;
#pragma unroll
  for (unsigned k = 0; k < kItems<Bits>; ++k) {
    const unsigned place = (k * kThreads) + threadIdx.x;
    if (place < part.length) merged[k * kThreads] = path.order.decode(codes[place]);
  }
  if constexpr (Pairs) {
    if (values.bytes == 4) {
      move_values<std::uint32_t, kItems<Bits>>(values, part, sources);
    } else {
      move_values<std::uint64_t, kItems<Bits>>(values, part, sources);
    }
  }
}

}  // namespace

void MergeBackend::cuda(CudaQueue& queue, const MergeJob& job) {
  with_bits(job.keys.type, [&]<class Bits>() {
    const MergePath<Bits> path(job);
    const std::size_t tiles = ceil_div(job.keys.length, kTile<Bits>);
    std::size_t* splits = nullptr;
    if (tiles > kMaxTilesAlone) {
      splits = static_cast<std::size_t*>(queue.shared_scratch((tiles + 1) * sizeof(std::size_t)));
      launch(queue, find_splits<Bits>,
             {.blocks = ceil_div(tiles + 1, kWarpSize), .threads = kWarpSize}, path, tiles, splits);
    }
    const auto bytes = static_cast<unsigned>(size_of(job.values.type));
    launch(queue, job.values.length > 0 ? merge_tiles<Bits, true> : merge_tiles<Bits, false>,
           {.blocks = tiles, .threads = kThreads}, path, splits, job.keys.as<Bits>(),
           Values{job.first_values.data, job.second_values.data, job.values.data, bytes},
           queue.fault(MergeJob::kUnsorted));
  });
}

}  // namespace upsweep::detail
