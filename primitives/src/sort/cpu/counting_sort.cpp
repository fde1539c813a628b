// Narrow keys alone are counted and written anew, which needs no copy of them.
#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <numeric>
#include <span>

#include "runtime/scratch.hpp"
#include "sort/cpu/heavy_keys.hpp"
#include "sort/cpu/presorted.hpp"
#include "sort/cpu/range_sort.hpp"
#include "sort/cpu/sorter.hpp"

namespace upsweep::detail {
namespace {

void tally(std::span<const std::uint16_t> keys, std::size_t* counts) {
#pragma GCC unroll 4
  for (const std::uint16_t key : keys) ++counts[key];
}

/// Equal neighbours would each wait for the last one's count, so they take tables in turn.
void tally(std::span<const std::uint8_t> keys, std::size_t* counts) {
  constexpr std::size_t kTables = 8;
  constexpr std::size_t kKeys = 256;
  // The padding keeps one key's counts from having the same low address bits.
  std::array<std::array<std::uint32_t, kKeys + 16>, kTables> tables{};
  for (; keys.size() >= kTables; keys = keys.subspan(kTables)) {
    for (std::size_t i = 0; i < kTables; ++i) ++tables[i][keys[i]];
  }
  for (const std::uint8_t key : keys) ++counts[key];
  for (const auto& table : tables)
    std::transform(counts, counts + kKeys, table.begin(), counts, std::plus());
}

template <class Key>
class CountingSort final : public CpuSorter {
 public:
  CountingSort(Queue& queue, const SortSpec& spec)
      : CpuSorter(spec), codec_(KeyCodec<Key>::of(spec)), scratch_(queue) {}

  void reserve(std::size_t capacity) override {
    const std::size_t longest = std::min(capacity, kLongestLeaf);
    const std::size_t threads =
        std::min<std::size_t>(ceil_div(capacity, kLongestLeaf), pool_threads());
    const std::size_t counters =
        capacity <= kShortLength
            ? 0
            : kKeys * (sizeof(Run) + (threads_for(capacity) * sizeof(std::size_t)));
    const std::size_t to_sort =
        std::max(counters, threads * RangeSort<Key, void>::buffer_bytes(longest));
    const std::size_t room = sizeof(Key) == 1 ? 0 : std::min(capacity, kMostBesideHeavyKeys);
    scratch_.reserve(to_sort + (room * sizeof(Key)));
    room_ = {scratch_.data<Key>() + (to_sort / sizeof(Key)), room};
    leaves_ = {static_cast<int>(threads), longest};
  }

 private:
  /// The copies of one key in the output.
  struct Run {
    std::size_t packed;

    [[nodiscard]] std::size_t end() const { return packed >> 16; }
    [[nodiscard]] Key key() const { return static_cast<Key>(packed); }
  };

  static constexpr std::size_t kKeys = std::size_t{std::numeric_limits<Key>::max()} + 1;
  /// Up to here, sorting the keys is quicker than visiting a counter for every possible key.
  static constexpr std::size_t kShortLength = sizeof(Key) == 1 ? 24 : kKeys;
  static constexpr std::size_t kPieceLength = 256 * kKiB / sizeof(Key);
  /// Of a segment that one thread sorts.
  static constexpr std::size_t kLongestLeaf = 64 * kKiB;
  /// Comparing each key with more takes longer than adding to its counter.
  static constexpr std::size_t kMostHeavyKeys = 16;
  static constexpr std::size_t kMostBesideHeavyKeys = 512 * kKiB;

  /// Each thread has counters of its own, and at least as many bytes of keys to count.
  static int threads_for(std::size_t length) {
    const std::size_t share = std::max(kPieceLength, kKeys * sizeof(std::size_t) / sizeof(Key));
    return static_cast<int>(std::min<std::size_t>(ceil_div(length, share), pool_threads()));
  }

  [[nodiscard]] Leaves leaves() const override { return leaves_; }

  void sort_leaf(const SortArrays& arrays, int thread) override {
    std::byte* buffer =
        scratch_.data<std::byte>() + (thread * RangeSort<Key, void>::buffer_bytes(leaves_.longest));
    sort_on_one_thread(codec_, arrays, reinterpret_cast<Record<Key, void>*>(buffer));
  }

  void sort_columns(const Columns& source, const Columns& target) override {
    if (finish_if_presorted(codec_, source, target)) return;
    if constexpr (sizeof(Key) > 1) {
      const auto sort_others = [&](const Columns& others) { sort_all(others, others); };
      const std::size_t most =
          source.length <= kShortLength ? HeavyKeys<Key>::kMaxCount : kMostHeavyKeys;
      if (HeavyKeys<Key>(codec_, source, most).try_sort(target, room_, sort_others)) return;
    }
    sort_all(source, target);
  }

  void sort_all(const Columns& source, const Columns& target) {
    if (source.length <= kShortLength) {
      sort_on_one_thread(codec_, source, target, scratch_.data<Record<Key, void>>());
    } else {
      write(count(source), target);
    }
  }

  /// Returns a run for each key that occurs, in sorted order.
  std::span<const Run> count(const Columns& source) {
    const int threads = threads_for(source.length);
    Run* runs = scratch_.data<Run>();
    const auto counts_of = [&](std::size_t thread) {
      return reinterpret_cast<std::size_t*>(runs + kKeys) + (thread * kKeys);
    };
    parallel_for(threads,
                 [&](std::size_t thread, int) { std::fill_n(counts_of(thread), kKeys, 0); });
    for_ranges_in_windows(
        source, Access::read, source.length, kPieceLength, threads,
        [&](const ColumnWindow& window, std::size_t begin, std::size_t end, int thread) {
          tally(std::span<const Key>(window.keys<Key>(begin), end - begin), counts_of(thread));
        });
    std::size_t* totals = counts_of(0);
    if (threads > 1) {
      parallel_ranges(kKeys, 8192, [&](std::size_t begin, std::size_t end) {
        for (int thread = 1; thread < threads; ++thread) {
          std::transform(totals + begin, totals + end, counts_of(thread) + begin, totals + begin,
                         std::plus());
        }
      });
    }
    return {runs, list_runs(totals, runs)};
  }

  /// Integers' codes differ from their keys only by `flip`.
  Run* list_runs(const std::size_t* totals, Run* runs) const {
    constexpr std::size_t kGroup = 8;
    const std::size_t flip = codec_.order.flip;
    std::size_t end = 0;
    for (std::size_t first = 0; first < kKeys; first += kGroup) {
      const std::size_t* group = totals + ((first ^ flip) & -kGroup);
      if (std::reduce(group, group + kGroup) == 0) continue;
      for (std::size_t code = first; code < first + kGroup; ++code) {
        const std::size_t copies = totals[code ^ flip];
        end += copies;
        *runs = {(end << 16) | (code ^ flip)};
        runs += copies != 0 ? 1 : 0;
      }
    }
    return runs;
  }

  void write(std::span<const Run> runs, const Columns& target) const {
    for_ranges_in_windows(
        target, Access::write, target.length, kPieceLength, pool_threads(),
        [&](const ColumnWindow& window, std::size_t begin, std::size_t end, int /*thread*/) {
          constexpr std::size_t kBurst = 32 / sizeof(Key);
          Key* keys = window.keys<Key>();
          auto next = std::ranges::upper_bound(runs, begin, {}, &Run::end);
          for (std::size_t at = begin; at < end; at = next++->end()) {
            const Key key = next->key();
            const std::size_t run = std::min(next->end(), end) - at;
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
  Leaves leaves_{};
  /// At the end of the scratch, for the keys that are not heavy.
  std::span<Key> room_;
};

}  // namespace

std::unique_ptr<SortBackend> make_counting_sort(Queue& queue, const SortSpec& spec) {
  if (size_of(spec.key_type) == 1) return std::make_unique<CountingSort<std::uint8_t>>(queue, spec);
  return std::make_unique<CountingSort<std::uint16_t>>(queue, spec);
}

}  // namespace upsweep::detail
