// Narrow keys alone are counted and written anew, which needs no copy of them.
#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>
#include <span>

#include "runtime/scratch.hpp"
#include "sort/cpu/presorted.hpp"
#include "sort/cpu/range_sort.hpp"
#include "sort/cpu/sorter.hpp"

namespace upsweep::detail {
namespace {

template <class Key>
class CountingSort final : public CpuSorter {
 public:
  CountingSort(Queue& queue, const SortSpec& spec)
      : CpuSorter(spec), codec_(KeyCodec<Key>::of(spec)), scratch_(queue) {}

  void reserve(std::size_t capacity) override {
    scratch_.reserve(capacity <= kShortLength
                         ? RangeSort<Key, void>::buffer_bytes(capacity)
                         : (1 + threads_for(capacity)) * kKeys * sizeof(std::size_t));
  }

 private:
  static constexpr std::size_t kKeys = std::size_t{std::numeric_limits<Key>::max()} + 1;
  /// Up to here, sorting the keys is quicker than visiting a counter for every possible key.
  static constexpr std::size_t kShortLength = sizeof(Key) == 1 ? 24 : kKeys;
  static constexpr std::size_t kPieceLength = 128 * kKiB;

  /// Each thread has counters of its own, and at least as many bytes of keys to count.
  static int threads_for(std::size_t length) {
    const std::size_t share = std::max(kPieceLength, kKeys * sizeof(std::size_t) / sizeof(Key));
    return static_cast<int>(std::min<std::size_t>(ceil_div(length, share), pool_threads()));
  }

  void sort_columns(const Columns& source, const Columns& target) override {
    if (finish_if_presorted(codec_, source, target)) return;
    if (source.length <= kShortLength) {
      sort_on_one_thread(codec_, source, target, scratch_.data<Record<Key, void>>());
    } else {
      write(count(source), target);
    }
  }

  /// Returns, for each code, where its keys end in the output.
  std::span<const std::size_t> count(const Columns& source) {
    const int threads = threads_for(source.length);
    const std::span ends(scratch_.data<std::size_t>(), kKeys);
    const auto counts_of = [&](std::size_t thread) { return ends.data() + ((1 + thread) * kKeys); };
    parallel_for(threads,
                 [&](std::size_t thread, int) { std::fill_n(counts_of(thread), kKeys, 0); });
    for_ranges_in_windows(
        source, Access::read, source.length, kPieceLength, threads,
        [&](const ColumnWindow& window, std::size_t begin, std::size_t end, int thread) {
          std::size_t* counts = counts_of(thread);
#pragma GCC unroll 4
          for (const Key key : std::span(window.keys<Key>(begin), end - begin)) ++counts[key];
        });
    parallel_ranges(kKeys, 4096, [&](std::size_t begin, std::size_t end) {
      for (std::size_t code = begin; code < end; ++code) {
        const Key key = codec_.order.decode(static_cast<Key>(code));
        std::size_t total = 0;
        for (int thread = 0; thread < threads; ++thread) total += counts_of(thread)[key];
        ends[code] = total;
      }
    });
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    return ends;
  }

  void write(std::span<const std::size_t> ends, const Columns& target) const {
    for_ranges_in_windows(
        target, Access::write, target.length, kPieceLength, pool_threads(),
        [&](const ColumnWindow& window, std::size_t begin, std::size_t end, int /*thread*/) {
          constexpr std::size_t kBurst = 32 / sizeof(Key);
          const KeyOrder<Key> order = codec_.order;
          Key* keys = window.keys<Key>();
          std::size_t code = std::ranges::upper_bound(ends, begin) - ends.begin();
          for (std::size_t at = begin; at < end; at = ends[code++]) {
            const Key key = order.decode(static_cast<Key>(code));
            const std::size_t run = std::min(ends[code], end) - at;
            // Writing too many, for later runs to overwrite, saves a branch on a short run's
            // length.
            if (run <= kBurst && at + kBurst <= end) {
              std::fill_n(keys + at, kBurst, key);
            } else {
              std::fill_n(keys + at, run, key);
            }
          }
        });
  }

  KeyCodec<Key> codec_;
  Scratch scratch_;
};

}  // namespace

std::unique_ptr<SortBackend> make_counting_sort(Queue& queue, const SortSpec& spec) {
  if (size_of(spec.key_type) == 1) return std::make_unique<CountingSort<std::uint8_t>>(queue, spec);
  return std::make_unique<CountingSort<std::uint16_t>>(queue, spec);
}

}  // namespace upsweep::detail
