// Each block totals its parts of the segments that end in it. The first of those then gets its
// parts in earlier blocks, left to right, so the order does not depend on the number of threads.
#include "reduce/cpu/segmented.hpp"

#include <algorithm>
#include <span>
#include <tuple>

#include "runtime/dispatch.hpp"
#include "runtime/offsets.hpp"
#include "scan/cpu/marks.hpp"
#include "scan/operators.hpp"

namespace upsweep::detail {
namespace {

/// Where segments are shorter on average, a scan of the block beats totalling them one by one.
bool are_short(std::size_t segments, const Block& block) { return block.length < 256 * segments; }

}  // namespace

CpuSegmentedReduce::CpuSegmentedReduce(Queue& queue, const ReduceConfig& config)
    : kernels_(BlockKernels::of({.type = config.type, .op = config.op})),
      identity_(BlockKernels::of(as_scan(config))->start()),
      chain_(queue, size_of(config.type), false, Sum<Carry>::apply),
      borders_(queue) {}

void CpuSegmentedReduce::reserve(std::size_t capacity) {
  chain_.reserve(capacity);
  borders_.reserve(ceil_div(capacity, kBlockLength) * sizeof(Border));
}

void CpuSegmentedReduce::by_offsets(ConstSpan input, ConstSpan offsets, Span results) {
  if (!offsets_cover(offsets, input.length)) throw BadIndex(kBadReduceOffsets);
  const Offsets segments(offsets);
  with_bits(results.type, [&]<class T>() {
    T identity;
    kernels_->store(identity_, &identity);
    parallel_ranges(results.length, 128 * kKiB, [&](std::size_t begin, std::size_t end) {
      for (std::size_t s = begin; s < end; ++s) {
        if (segments[s] == segments[s + 1]) results.as<T>()[s] = identity;
      }
    });
  });
  chain_.run(input.length, 0, [&](const Block& block, Chain::Link& link) {
    link.post(0, false);
    const std::size_t ends = segments.first_from(block.end()) - segments.first_from(block.begin);
    const auto for_each = [&](const auto& visit) {
      for_each_end(segments, block.begin + 1, block.length, visit);
    };
    if (are_short(ends, block)) {
      std::fill_n(link.marks, block.length, 0);
      for_each([marks = link.marks](std::size_t last, std::size_t) { marks[last + 1] = 1; });
    }
    total_block(input, block, link, ends, for_each, results);
  });
  join_borders(input.length, results);
}

void CpuSegmentedReduce::by_key(const KeyedReduction& job) {
  const Carry count = chain_.run(job.input.length, 0, [&](const Block& block, Chain::Link& link) {
    mark_flags({.values = job.keys, .are_keys = true}, block.begin, block.length + 1, link.marks);
    const std::size_t ends = list_flagged({link.marks + 1, block.length}, link.positions);
    link.post(ends, false);
    const std::size_t before = link.before();
    if (before + ends > job.room()) return;

    const auto for_each = [ends, before, positions = link.positions](const auto& visit) {
      for (std::size_t k = 0; k < ends; ++k) visit(positions[k], before + k);
    };
    with_bits(job.keys.type, [&]<class Key>() {
      for_each([from = job.keys.as<Key>() + block.begin, to = job.unique_keys.as<Key>()](
                   std::size_t last, std::size_t run) { to[run] = from[last]; });
    });
    total_block(job.input, block, link, ends, for_each, job.results);
  });
  *job.count.as<std::uint64_t>() = count;
  if (count > job.room()) throw BadIndex(kResultsTooShort);
  join_borders(job.input.length, job.results);
}

/// `for_each_end(visit)` calls `visit(last, segment)` with the position of each segment's last
/// element, in order. There are about `ends`. If they are short, the link marks their starts.
template <class Ends>
void CpuSegmentedReduce::total_block(ConstSpan input, const Block& block, const Chain::Link& link,
                                     std::size_t ends, const Ends& for_each_end, Span results) {
  const ConstSpan elements = block.of(input);
  const bool scans = are_short(ends, block);
  if (scans) {
    std::ignore = kernels_->scan({elements.data, link.buffer, link.marks, block.length, 0},
                                 kernels_->start());
  }
  with_bits(input.type, [&]<class T>() {
    const T* const scanned = reinterpret_cast<const T*>(link.buffer);
    T* const target = results.as<T>();
    Border border{};
    std::size_t from = 0;
    for_each_end([&](std::size_t last, std::size_t segment) {
      if (from == 0) border.first_segment = segment;
      if (scans) {
        target[segment] = scanned[last];
      } else {
        kernels_->store(kernels_->total(elements.as<T>() + from, last + 1 - from),
                        target + segment);
      }
      from = last + 1;
    });
    border.open = kernels_->total(elements.as<T>() + from, block.length - from);
    borders_.data<Border>()[block.begin / kBlockLength] = border;
  });
}

void CpuSegmentedReduce::join_borders(std::size_t length, Span results) {
  const JoinCarries join = kernels_->join();
  Carry open = kernels_->start();
  for (const Border& border : std::span(borders_.data<Border>(), ceil_div(length, kBlockLength))) {
    if (border.first_segment) {
      void* const result = results.slice(*border.first_segment, results.length).data;
      kernels_->store(join(open, kernels_->total(result, 1)), result);
      open = border.open;
    } else {
      open = join(open, border.open);
    }
  }
}

}  // namespace upsweep::detail
