// The definition of CUDPP's random stream, for both back ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "runtime/portable.hpp"

namespace upsweep::detail {

/// The stream is a table of blocks, read row by row. Each block is a variant of one MD5 compression
/// of its own position, and gives four words.
struct Md5Stream {
  static constexpr std::size_t kBlockWords = 4;
  static constexpr std::size_t kMaxColumns = 128;

  std::uint32_t seed;
  /// Fewer than kMaxColumns only in a stream of one row.
  std::uint32_t columns;

  /// `Word` is a 32-bit unsigned integer, or a vector of them with a column in each lane.
  template <class Word>
  struct Block {
    Word a, b, c, d;
  };

  /// `unit` is always 1. A kernel whose compiler cannot know that makes two additions of each step
  /// as multiply-adds, on units that otherwise idle while the integer ones are the limit.
  template <class Word>
  [[gnu::always_inline]] UPSWEEP_HOST_DEVICE void compute(std::uint32_t row, const Word& column,
                                                          Block<Word>& block,
                                                          std::uint32_t unit = 1) const {
    const Word zero{};
    const Block<Word> start{zero + 0x67452301U, zero + 0xefcdab89U, zero + 0x98badcfeU,
                            zero + 0x10325476U};
    block = start;
    steps(row, column, block, unit, std::make_integer_sequence<int, 64>());
    block = {block.a + start.a, block.b + start.b, block.c + start.c, block.d + start.d};
  }

 private:
  template <class Word, int... Steps>
  [[gnu::always_inline]] UPSWEEP_HOST_DEVICE void steps(
      std::uint32_t row, const Word& column, Block<Word>& block, std::uint32_t unit,
      std::integer_sequence<int, Steps...> /*all*/) const {
    (step<Steps>(row, column, block, unit), ...);
  }

  // Unlike MD5, this adds no sine constants, mixes in round 4 as in round 2, and turns the
  // registers the other way.
  template <int Step, class Word>
  [[gnu::always_inline]] UPSWEEP_HOST_DEVICE void step(std::uint32_t row, const Word& column,
                                                       Block<Word>& block,
                                                       std::uint32_t unit) const {
    constexpr int kRound = Step / 16;
    constexpr int kSchedule[] = {Step, (5 * Step) + 1, (3 * Step) + 5, 7 * Step};
    constexpr int kRotations[][4] = {
        {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    constexpr int kWord = kSchedule[kRound] % 16;
    constexpr int kRotation = kRotations[kRound][Step % 4];

    const auto& [a, b, c, d] = block;
    Word sum = a * unit;
    if constexpr (kWord == 0) {
      sum += column ^ seed;
    } else {
      sum += message_word(kWord, row) ^ seed;
    }
    if constexpr (kRound == 0) {
      sum += ((b & c) | (~b & d)) * unit;
    } else if constexpr (kRound == 2) {
      sum += (b ^ c ^ d) * unit;
    } else {
      sum += ((b & d) | (c & ~d)) * unit;
    }
    block = {b, c, d, b + ((sum << kRotation) | (sum >> (32 - kRotation)))};
  }

  /// Word 0 is the column.
  [[nodiscard]] UPSWEEP_HOST_DEVICE std::uint32_t message_word(int index, std::uint32_t row) const {
    if (index == 3) return 0x80000000U;
    if (index == 4) return row;
    if (index == 7) return columns;
    return index == 15 ? 128 : 0;
  }
};

}  // namespace upsweep::detail
