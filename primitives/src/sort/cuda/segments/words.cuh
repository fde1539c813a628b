// The forms in which a block compares elements. Words that tie are alike, so any sort is stable.
#pragma once

#include <cstdint>
#include <type_traits>

#include "sort/cuda/segments/sorter.hpp"
#include "sort/key_order.hpp"

namespace upsweep::detail::segments {

/// A key's rank is the part of its code that the sort compares.
template <class Key>
struct Ranking {
  KeyOrder<Key> order;
  Key mask;

  UPSWEEP_HOST_DEVICE explicit Ranking(const SortSpec& spec)
      : order(KeyOrder<Key>::of(spec.key_type, spec.descending)),
        mask(static_cast<Key>(spec.rank_mask())) {}

  __device__ Key operator()(Key key) const { return order.encode(key) & mask; }
};

/// A block has `Threads`, and takes the short segments that start among `Stretch` elements. A
/// thread works on `Run` words at a time: an odd number, which spreads a warp over the banks.
template <unsigned Threads, unsigned Stretch, int Run, int Registers>
struct BlockShape {
  static constexpr unsigned kThreads = Threads;
  static constexpr unsigned kStretch = Stretch;
  static constexpr int kRun = Run;
  /// With no more for a thread, only shared memory limits the blocks on a multiprocessor.
  static constexpr int kRegisters = Registers;
  static constexpr unsigned kCapacity = Stretch + kLongestShort;
};

/// Points to a word in shared memory.
template <class Word>
struct Cursor {
  Word* word;

  __device__ Cursor operator+(int distance) const { return {word + distance}; }
  __device__ Word get() const { return *word; }
  __device__ void set(Word value) const { *word = value; }
};

template <class Word, unsigned Capacity>
struct WordArray {
  Word words[Capacity];

  __device__ Cursor<Word> at(unsigned i) { return {words + i}; }
};

/// Whole keys without values: the word is the rank.
template <class Rank, class Shape>
struct Ranks : Shape {
  using Word = Rank;
  using Array = WordArray<Word, Shape::kCapacity>;
  static constexpr bool kHasOrigins = false;
  static constexpr bool kWideKeys = sizeof(Rank) == 8;

  static __device__ Word highest() { return ~Word{0}; }
  static __device__ Word word(Rank rank, unsigned /*origin*/) { return rank; }
  static __device__ Rank rank(Word word) { return word; }
};

using NarrowRanks = Ranks<std::uint32_t, BlockShape<256, 3072, 15, 40>>;
using WideRanks = Ranks<std::uint64_t, BlockShape<192, 1536, 11, 64>>;

/// A rank of up to 4 bytes, above the element's origin: its position in the block before the sort.
struct NarrowPairs : BlockShape<192, 1536, 11, 64> {
  using Word = std::uint64_t;
  using Array = WordArray<Word, kCapacity>;
  static constexpr bool kHasOrigins = true;
  static constexpr bool kWideKeys = false;

  static __device__ Word highest() { return ~Word{0}; }
  static __device__ Word word(std::uint32_t rank, unsigned origin) {
    return (Word{rank} << 32) | origin;
  }
  static __device__ std::uint32_t rank(Word word) { return word >> 32; }
  static __device__ unsigned origin(Word word) { return static_cast<unsigned>(word); }
};

/// A rank of 8 bytes, and an origin.
struct WidePairs : BlockShape<160, 1024, 9, 72> {
  struct Word {
    std::uint64_t rank;
    unsigned origin;

    __device__ bool operator<(const Word& other) const {
      using Joined = unsigned __int128;  // compares by one chain of carries
      return ((Joined{rank} << 32) | origin) < ((Joined{other.rank} << 32) | other.origin);
    }
  };

  struct Cursors {
    std::uint64_t* rank;
    std::uint16_t* origin;

    __device__ Cursors operator+(int distance) const {
      return {rank + distance, origin + distance};
    }
    __device__ Word get() const { return {*rank, *origin}; }
    __device__ void set(Word word) const {
      *rank = word.rank;
      *origin = static_cast<std::uint16_t>(word.origin);
    }
  };

  struct Array {
    std::uint64_t ranks[kCapacity];
    std::uint16_t origins[kCapacity];

    __device__ Cursors at(unsigned i) { return {ranks + i, origins + i}; }
  };

  static constexpr bool kHasOrigins = true;
  static constexpr bool kWideKeys = true;

  static __device__ Word highest() { return {~std::uint64_t{0}, ~0U}; }
  static __device__ Word word(std::uint64_t rank, unsigned origin) { return {rank, origin}; }
  static __device__ std::uint64_t rank(Word word) { return word.rank; }
  static __device__ unsigned origin(Word word) { return word.origin; }
};

/// Calls `visitor`, a lambda of the form `[&]<class Format>() { ... }`.
template <class Visitor>
decltype(auto) with_format(const SortSpec& spec, Visitor&& visitor) {
  const bool wide = size_of(spec.key_type) == 8;
  if (spec.value_bytes == 0 && spec.whole_keys()) {
    return wide ? visitor.template operator()<WideRanks>()
                : visitor.template operator()<NarrowRanks>();
  }
  return wide ? visitor.template operator()<WidePairs>()
              : visitor.template operator()<NarrowPairs>();
}

/// Calls `visitor` with a zero of the keys' width.
template <class Format, class Visitor>
__device__ void with_key(const SortSpec& spec, Visitor visitor) {
  if constexpr (Format::kWideKeys) {
    visitor(std::uint64_t{});
  } else if (size_of(spec.key_type) == 4) {
    visitor(std::uint32_t{});
  } else if (size_of(spec.key_type) == 2) {
    visitor(std::uint16_t{});
  } else {
    visitor(std::uint8_t{});
  }
}

/// Calls `visitor` with a zero of the values' width, if there are any.
template <class Visitor>
__device__ void with_value(const SortSpec& spec, Visitor visitor) {
  if (spec.value_bytes == 4) visitor(std::uint32_t{});
  if (spec.value_bytes == 8) visitor(std::uint64_t{});
}

}  // namespace upsweep::detail::segments
