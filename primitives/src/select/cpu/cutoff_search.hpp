// Finds the worst key that a selection keeps, one digit at a time.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <limits>
#include <span>

#include "runtime/scratch.hpp"
#include "select/cpu/chunks.hpp"
#include "select/cpu/cutoff.hpp"

namespace upsweep::detail::selection {

template <class Key>
class CutoffSearch {
 public:
  explicit CutoffSearch(KeyOrder<Key> order) : order_(order) {}

  void carve(Carver& carver, std::size_t capacity) {
    const Chunks chunks(capacity, sizeof(Key));
    ranges_ = carver.take<Range>(chunks.threads);
    histograms_ = carver.take<std::size_t>(chunks.threads * kMaxBins);
    ties_ = carver.take<std::size_t>(chunks.count);
  }

  /// Exactly `k` of the keys, from 1 to all, pass the result.
  Cutoff<Key> find(const HostArray& keys, std::size_t k) {
    if (k == keys.length()) return {kMaxCode, kAnyIndex};
    const Chunks chunks(keys.length(), sizeof(Key));
    // The k-th best code is in `range`, as are `inside` keys, of which `wanted` are to pass.
    Range range = full_range(keys, chunks);
    std::size_t inside = keys.length();
    std::size_t wanted = k;
    while (inside > wanted && range.low < range.high) {
      const int digit_bits = std::clamp<int>(std::bit_width(inside), kMinDigitBits, kMaxDigitBits);
      const int shift = std::max<int>(std::bit_width(range.width()), digit_bits) - digit_bits;
      const std::span<const std::size_t> counts = histogram(keys, chunks, range, shift);
      std::size_t bin = 0;
      for (; bin + 1 < counts.size() && counts[bin] < wanted; ++bin) wanted -= counts[bin];
      inside = counts[bin];
      range.low += static_cast<Key>(bin << shift);
      range.high = range.low + std::min<std::size_t>(range.width(), (std::size_t{1} << shift) - 1);
    }
    return {range.high, inside > wanted ? find_tie(keys, chunks, range.high, wanted) : kAnyIndex};
  }

 private:
  static constexpr Key kMaxCode = std::numeric_limits<Key>::max();
  static constexpr int kMinDigitBits = 6;
  static constexpr int kMaxDigitBits = 11;
  static constexpr std::size_t kMaxBins = std::size_t{1} << kMaxDigitBits;

  /// Of codes, with both ends.
  struct Range {
    Key low = kMaxCode;
    Key high = 0;

    [[nodiscard]] Key width() const { return high - low; }
    void cover(Range other) { *this = {std::min(low, other.low), std::max(high, other.high)}; }
  };

  Range full_range(const HostArray& keys, const Chunks& chunks) {
    std::fill_n(ranges_, chunks.threads, Range{});
    chunks.for_each<Key>(keys, [&](std::span<const Key> chunk, std::size_t, int thread) {
      Range range = ranges_[thread];
      for (const Key key : chunk) range.cover({order_.encode(key), order_.encode(key)});
      ranges_[thread] = range;
    });
    for (int thread = 1; thread < chunks.threads; ++thread) ranges_[0].cover(ranges_[thread]);
    return ranges_[0];
  }

  /// Counts the codes in `range` by their distance from its start, less `shift` low bits.
  std::span<const std::size_t> histogram(const HostArray& keys, const Chunks& chunks, Range range,
                                         int shift) {
    const std::size_t bins = (range.width() >> shift) + 1;
    const auto counts_of = [&](int thread) { return histograms_ + (thread * kMaxBins); };
    for (int thread = 0; thread < chunks.threads; ++thread) std::fill_n(counts_of(thread), bins, 0);
    chunks.for_each<Key>(keys, [&](std::span<const Key> chunk, std::size_t, int thread) {
      count_digits(order_, chunk, range, shift, counts_of(thread));
    });
    for (int thread = 1; thread < chunks.threads; ++thread) {
      std::transform(histograms_, histograms_ + bins, counts_of(thread), histograms_, std::plus());
    }
    return {histograms_, bins};
  }

  static void count_digits(KeyOrder<Key> order, std::span<const Key> keys, Range range, int shift,
                           std::size_t* counts) {
    for (const Key key : keys) {
      const Key distance = order.encode(key) - range.low;
      if (distance <= range.width()) ++counts[distance >> shift];
    }
  }

  /// The index of the `nth` key, counted from 1, that has `code`.
  std::size_t find_tie(const HostArray& keys, const Chunks& chunks, Key code, std::size_t nth) {
    const Key tie = order_.decode(code);
    std::size_t chunk = 0;
    if (chunks.count > 1) {
      chunks.for_each<Key>(keys, [&](std::span<const Key> part, std::size_t begin, int) {
        ties_[begin / Chunks::kLength] = std::ranges::count(part, tie);
      });
      for (; chunk + 1 < chunks.count && ties_[chunk] < nth; ++chunk) nth -= ties_[chunk];
    }
    const Window window(keys, Access::read);
    const std::size_t end = std::min(keys.length(), (chunk + 1) * Chunks::kLength);
    for (std::size_t i = chunk * Chunks::kLength; i < end; ++i) {
      nth -= window.data<Key>()[i] == tie ? 1 : 0;
      if (nth == 0) return i;
    }
    return kAnyIndex;  // another thread has written to a host array
  }

  KeyOrder<Key> order_;
  // One range and one histogram for each thread, and one count of ties for each chunk.
  Range* ranges_ = nullptr;
  std::size_t* histograms_ = nullptr;
  std::size_t* ties_ = nullptr;
};

}  // namespace upsweep::detail::selection
