// A merge sort of the long segments, for the GPUs and keys that the sample sort does not serve.
#include <algorithm>

#include "runtime/dispatch.hpp"
#include "sort/cuda/segments/block_sort.cuh"

namespace upsweep::detail::segments {
namespace {

constexpr unsigned kMergeThreads = 256;

struct Job {
  SortSpec spec;
  SortArrays arrays;
  void* spare_keys;
  void* spare_values;
  LongList list;
  unsigned piece_length;

  /// Passes go to and fro, so that each segment's last one writes to the outputs.
  __device__ void* keys_before(unsigned passes) const {
    return passes % 2 == 0 ? arrays.sorted_keys : spare_keys;
  }
  __device__ void* values_before(unsigned passes) const {
    return passes % 2 == 0 ? arrays.sorted_values : spare_values;
  }
};

struct Piece {
  LongSegment segment;
  /// In the segment.
  std::uint64_t first;
  unsigned index;
  unsigned length;
  /// How many the segment needs.
  unsigned passes;
};

template <class Body>
__device__ void for_own_pieces(const Job& job, Body body) {
  const LongCounts counts = *job.list.counts;
  for (std::size_t piece = blockIdx.x; piece < counts.pieces(); piece += gridDim.x) {
    const unsigned after = first_failing(0U, counts.segments(), [&](unsigned s) {
      return job.list.segments[s].first_piece <= piece;
    });
    const LongSegment segment = job.list.segments[after - 1];
    const auto index = static_cast<unsigned>(piece - segment.first_piece);
    const std::uint64_t first = std::uint64_t{index} * job.piece_length;
    body(Piece{segment, first, index,
               static_cast<unsigned>(min(segment.length - first, std::uint64_t{job.piece_length})),
               merges_for(static_cast<unsigned>(ceil_div(segment.length, job.piece_length)))});
  }
}

template <class Format>
__global__ void __launch_bounds__(Format::kThreads) sort_pieces(const __grid_constant__ Job job) {
  __shared__ typename BlockSort<Format>::Shared shared;
  for_own_pieces(job, [&](const Piece& piece) {
    SortArrays arrays = job.arrays;
    arrays.sorted_keys = job.keys_before(piece.passes);
    arrays.sorted_values = job.values_before(piece.passes);
    const BlockSort<Format> sort(shared, job.spec, arrays, piece.segment.begin + piece.first,
                                 piece.length);
    sort.load();
    if (threadIdx.x == 0) sort.add(0, piece.length);
    sort.finish();
    __syncthreads();
  });
}

/// An element moves by the number of those in the other run of its pair that come before it.
template <class Key>
__global__ void __launch_bounds__(kMergeThreads)
    merge_runs(const __grid_constant__ Job job, unsigned pass) {
  const Ranking<Key> rank(job.spec);
  for_own_pieces(job, [&](const Piece& piece) {
    if (pass >= piece.passes) return;
    const unsigned passes_left = piece.passes - pass;
    const std::uint64_t run_length = std::uint64_t{job.piece_length} << pass;
    const unsigned run = piece.index >> pass;
    const bool second = run % 2 == 1;
    const std::uint64_t other_first = min((run ^ 1) * run_length, piece.segment.length);
    const std::uint64_t other_length = min(run_length, piece.segment.length - other_first);
    const auto* keys = static_cast<const Key*>(job.keys_before(passes_left));
    const Key* other = keys + piece.segment.begin + other_first;
    const std::uint64_t begin = piece.segment.begin + piece.first;
    const auto passed = [&](Key key, std::uint64_t least, std::uint64_t most) {
      return first_failing(least, most, [&, own = rank(key)](std::uint64_t i) {
        return second ? rank(other[i]) <= own : rank(other[i]) < own;
      });
    };
    const std::uint64_t least = passed(keys[begin], 0, other_length);
    const std::uint64_t most = passed(keys[begin + piece.length - 1], least, other_length);

    for (std::uint64_t from = begin + threadIdx.x; from < begin + piece.length;
         from += kMergeThreads) {
      const Key key = keys[from];
      const std::uint64_t to = from - (second ? run_length : 0) + passed(key, least, most);
      static_cast<Key*>(job.keys_before(passes_left - 1))[to] = key;
      with_value(job.spec, [&]<class Value>(Value) {
        static_cast<Value*>(job.values_before(passes_left - 1))[to] =
            static_cast<const Value*>(job.values_before(passes_left))[from];
      });
    }
  });
}

}  // namespace

void Sorter::merge_long(const SortArrays& arrays, void* spare_keys, void* spare_values) {
  const std::size_t blocks =
      std::min<std::size_t>(arrays.length / kLongestShort, 32 * queue_.gpu().multiprocessors);
  Job job{spec_, arrays, spare_keys, spare_values, long_list(), 0};
  with_format(spec_, [&]<class Format>() {
    job.piece_length = Format::kCapacity;
    launch(queue_, sort_pieces<Format>, {blocks, Format::kThreads}, job);
  });
  // Only the GPU knows the longest segment; passes that none needs find nothing to do.
  for (unsigned pass = 0; std::size_t{job.piece_length} << pass < arrays.length; ++pass) {
    with_bits(spec_.key_type, [&]<class Key>() {
      launch(queue_, merge_runs<Key>, {blocks, kMergeThreads}, job, pass);
    });
  }
}

}  // namespace upsweep::detail::segments
