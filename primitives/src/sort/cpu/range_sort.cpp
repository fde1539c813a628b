#include "sort/cpu/range_sort.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <numeric>
#include <span>
#include <type_traits>
#include <utility>

#include "sort/cpu/code_sort.hpp"

namespace upsweep::detail {
namespace {

constexpr std::size_t kInsertionLength = 24;
constexpr int kMaxDigitBits = 9;
/// Sorting by this many bits more than it takes to number the records leaves few of them tied.
constexpr int kExtraBits = 2;

/// Radix passes over the highest bits in which ranks differ, just enough of them to leave few ties,
/// and then a sort of each run of ties that is out of order.
template <class Key, class Item>
class RadixSort {
 public:
  static Item* sort(Item* records, Item* spare, std::size_t length, Key rank_mask) {
    if (length <= kInsertionLength) return insertion_sort(records, length, rank_mask);
    const RadixSort sorter({records, length}, rank_mask);
    const int bits = std::bit_width(sorter.range_);
    if (bits == 0) return records;

    const int length_bits = std::bit_width(length - 1);
    const int widest = std::min(length_bits, kMaxDigitBits);
    const int passes = (std::min(bits, length_bits + kExtraBits) + widest - 1) / widest;
    const int digit_bits = std::min(widest, (bits + passes - 1) / passes);
    const int ignored = std::max(0, bits - (passes * digit_bits));
    for (int pass = 0; pass < passes; ++pass) {
      sorter.distribute({records, length}, ignored + (pass * digit_bits), digit_bits, spare);
      std::swap(records, spare);
    }
    if (ignored > 0) sorter.sort_ties(records, spare, length, ignored);
    return records;
  }

 private:
  RadixSort(std::span<const Item> records, Key rank_mask) : rank_mask_(rank_mask) {
    Key low = std::numeric_limits<Key>::max();
    Key high = 0;
    for (const Item& record : records) {
      const Key rank = record.code & rank_mask;
      low = std::min(low, rank);
      high = std::max(high, rank);
    }
    low_ = low;
    range_ = high - low;
  }

  static Item* insertion_sort(Item* records, std::size_t length, Key rank_mask) {
    for (std::size_t i = 1; i < length; ++i) {
      const Item record = records[i];
      std::size_t at = i;
      for (; at > 0 && (record.code & rank_mask) < (records[at - 1].code & rank_mask); --at) {
        records[at] = records[at - 1];
      }
      records[at] = record;
    }
    return records;
  }

  [[nodiscard]] Key offset(const Item& record) const {
    return static_cast<Key>((record.code & rank_mask_) - low_);
  }

  // Not inlined, so that its counters do not add to every level of the recursion.
  [[gnu::noinline]] void distribute(std::span<const Item> from, int shift, int digit_bits,
                                    Item* to) const {
    std::array<std::uint32_t, 1 << kMaxDigitBits> next;
    const std::size_t digits = std::size_t{1} << digit_bits;
    const auto digit = [self = *this, shift, digits](const Item& record) {
      return (self.offset(record) >> shift) & (digits - 1);
    };
    std::fill_n(next.begin(), digits, 0);
#pragma GCC unroll 4
    for (const Item& record : from) ++next[digit(record)];
    std::exclusive_scan(next.begin(), next.begin() + digits, next.begin(), 0U);
#pragma GCC unroll 4
    for (const Item record : from) to[next[digit(record)]++] = record;
  }

  /// `records` are in order but for their lowest `ignored` bits.
  void sort_ties(Item* records, Item* spare, std::size_t length, int ignored) const {
    const Key rank_mask = rank_mask_;
    for (std::size_t i = 1; i < length; ++i) {
      if ((records[i - 1].code & rank_mask) <= (records[i].code & rank_mask)) continue;
      const auto tied = [&, prefix = offset(records[i]) >> ignored](std::size_t at) {
        return offset(records[at]) >> ignored == prefix;
      };
      std::size_t begin = i - 1;
      while (begin > 0 && tied(begin - 1)) --begin;
      while (i + 1 < length && tied(i + 1)) ++i;
      const std::size_t count = i + 1 - begin;
      if (count == 2) {
        std::swap(records[begin], records[i]);
      } else if (sort(records + begin, spare, count, rank_mask) == spare) {
        std::copy_n(spare, count, records + begin);
      }
    }
  }

  Key rank_mask_;
  Key low_;
  Key range_;
};

}  // namespace

template <class Key, class Value>
auto RangeSort<Key, Value>::sort(Item* buffer, std::size_t length) const -> Item* {
  if constexpr (std::is_void_v<Value> && sizeof(Key) > 1) {
    // That sort is not stable, which does not matter where ties are alike.
    if (rank_mask_ == std::numeric_limits<Key>::max()) {
      return reinterpret_cast<Item*>(sort_codes(&buffer->code, length, &buffer[length].code));
    }
  }
  return RadixSort<Key, Item>::sort(buffer, buffer + length, length, rank_mask_);
}

template class RangeSort<std::uint8_t, void>;
template class RangeSort<std::uint8_t, std::uint32_t>;
template class RangeSort<std::uint8_t, std::uint64_t>;
template class RangeSort<std::uint16_t, void>;
template class RangeSort<std::uint16_t, std::uint32_t>;
template class RangeSort<std::uint16_t, std::uint64_t>;
template class RangeSort<std::uint32_t, void>;
template class RangeSort<std::uint32_t, std::uint32_t>;
template class RangeSort<std::uint32_t, std::uint64_t>;
template class RangeSort<std::uint64_t, void>;
template class RangeSort<std::uint64_t, std::uint32_t>;
template class RangeSort<std::uint64_t, std::uint64_t>;

}  // namespace upsweep::detail
