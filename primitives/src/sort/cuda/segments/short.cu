// Checks the offsets, sorts the short segments and lists the long ones.
#include <algorithm>

#include "runtime/offsets.hpp"
#include "sort/cuda/segments/block_sort.cuh"

namespace upsweep::detail::segments {
namespace {

constexpr unsigned kSurveyThreads = 256;
constexpr unsigned kChecksPerThread = 8;

struct Job {
  SortSpec spec;
  SortArrays arrays;
  Offsets offsets;
  Findings* findings;
  Border* borders;
  LongSegment* long_segments;
};

/// The first blocks find the borders, and the others check the offsets. Nothing follows a border
/// unless all offsets are valid.
__global__ void __launch_bounds__(kSurveyThreads)
    survey_offsets(const __grid_constant__ Job job, unsigned stretch, std::size_t border_count,
                   Fault fault) {
  const Offsets& offsets = job.offsets;
  const std::size_t finders = ceil_div(border_count, kSurveyThreads);
  if (blockIdx.x < finders) {
    const std::size_t border = (std::size_t{blockIdx.x} * kSurveyThreads) + threadIdx.x;
    if (border >= border_count) return;
    const std::size_t segment = offsets.first_from(min(border * stretch, job.arrays.length));
    const std::uint64_t begin = offsets[segment];
    const std::uint64_t previous = segment > 0 ? offsets[segment - 1] : begin;
    job.borders[border] = {segment, begin, begin - previous > kLongestShort ? previous : begin};
    return;
  }
  const std::size_t last = offsets.segments();
  const std::size_t first =
      ((blockIdx.x - finders) * kSurveyThreads * kChecksPerThread) + threadIdx.x;
  bool valid = first > 0 || (offsets[0] == 0 && offsets[last] == job.arrays.length);
#pragma unroll
  for (unsigned k = 0; k < kChecksPerThread; ++k) {
    const std::size_t i = first + (k * kSurveyThreads);
    valid &= offsets[min(i, last)] <= offsets[min(i + 1, last)];
  }
  if (valid) return;
  job.findings->bad_offsets = true;
  fault.raise();
}

__device__ void list_long(const Job& job, std::uint64_t begin, std::uint64_t length,
                          unsigned piece_length) {
  const LongCounts own = LongCounts::of_one(ceil_div(length, piece_length));
  const LongCounts before{atomicAdd(&job.findings->long_counts.word, own.word)};
  job.long_segments[before.segments()] = {begin, length, before.pieces()};
}

/// Blocks compute for most of their time, so they have memory fetch the keys of a later one.
__device__ void prefetch_later_keys(const Job& job, unsigned stretch) {
  constexpr unsigned kLead = 256;
  const std::size_t first = (std::size_t{blockIdx.x} + kLead) * stretch;
  const std::size_t key_bytes = size_of(job.spec.key_type);
  if (first + stretch > job.arrays.length) return;
  prefetch(job.arrays.keys, first * key_bytes, stretch * key_bytes);
}

template <class Format>
__global__ void __maxnreg__(Format::kRegisters) sort_stretches(const __grid_constant__ Job job) {
  __shared__ typename BlockSort<Format>::Shared shared;
  const Border own = job.borders[blockIdx.x];
  const Border next = job.borders[blockIdx.x + 1];
  if (job.findings->bad_offsets | (own.segment == next.segment)) return;
  if (threadIdx.x == 0 && next.short_end < next.begin) {
    list_long(job, next.short_end, next.begin - next.short_end, Format::kCapacity);
  }
  const auto length = static_cast<unsigned>(next.short_end - own.begin);
  if (length == 0) return;
  if (threadIdx.x == kWarpSize && next.short_end == next.begin)
    prefetch_later_keys(job, Format::kStretch);

  // Where most segments are empty, it is quicker to look up the segment of each element.
  const bool by_elements = next.segment - own.segment > 8 * Format::kCapacity;
  const unsigned count = by_elements ? length : static_cast<unsigned>(next.segment - own.segment);
  const auto bounds_of = [&](unsigned i) -> uint2 {
    if (i >= count) return {};
    const std::size_t s = by_elements ? job.offsets.segment_of(own.begin + i) : own.segment + i;
    const auto begin = static_cast<unsigned>(job.offsets[s] - own.begin);
    const auto end = static_cast<unsigned>(job.offsets[s + 1] - own.begin);
    const bool skipped = begin >= length || (by_elements && begin != i);
    return skipped ? uint2{} : uint2{begin, end};
  };

  const BlockSort<Format> sort(shared, job.spec, job.arrays, own.begin, length);
  uint2 ahead = bounds_of(threadIdx.x);
  sort.load();
  for (unsigned i = threadIdx.x; i < count; i += Format::kThreads) {
    const auto [begin, end] = ahead;
    ahead = bounds_of(i + Format::kThreads);
    if (end - begin > kLongestShort) {
      list_long(job, own.begin + begin, end - begin, Format::kCapacity);
    } else {
      sort.add(begin, end);
    }
  }
  sort.finish();
}

unsigned stretch_for(const SortSpec& spec) {
  return with_format(spec, [&]<class Format>() { return Format::kStretch; });
}

}  // namespace

Sorter::Sorter(CudaQueue& queue, const SortSpec& spec)
    : queue_(queue), spec_(spec), scratch_(queue) {}

void Sorter::reserve(std::size_t capacity) {
  if (capacity <= capacity_ && scratch_.bytes() > 0) return;
  scratch_.reserve(lay_out(nullptr, capacity));
  lay_out(scratch_.data(), capacity);
  capacity_ = capacity;
}

std::size_t Sorter::lay_out(void* block, std::size_t capacity) {
  Carver carver(block);
  findings_ = carver.take<Findings>(1);
  borders_ = carver.take<Border>(ceil_div(capacity, stretch_for(spec_)) + 1);
  long_segments_ = carver.take<LongSegment>(capacity / kLongestShort);
  return carver.bytes();
}

bool Sorter::sort_short(const SortArrays& arrays, ConstSpan offsets) {
  const Job job{spec_, arrays, Offsets(offsets), findings_, borders_, long_segments_};
  const unsigned stretch = stretch_for(spec_);
  const std::size_t stretches = ceil_div(arrays.length, stretch);
  const std::size_t surveyors = ceil_div(stretches + 1, kSurveyThreads) +
                                ceil_div(offsets.length, kSurveyThreads * kChecksPerThread);
  queue_.fill(findings_, 0, sizeof(Findings));
  launch(queue_, survey_offsets, {surveyors, kSurveyThreads}, job, stretch, stretches + 1,
         queue_.fault(kBadSortOffsets));
  if (stretches == 0) return false;
  with_format(spec_, [&]<class Format>() {
    launch(queue_, sort_stretches<Format>, {stretches, Format::kThreads}, job);
  });
  return arrays.length > kLongestShort;
}

}  // namespace upsweep::detail::segments
