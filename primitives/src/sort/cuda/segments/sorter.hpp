// The part of a segmented sort that every GPU and every key shares. docs/sort.md has the method.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/scratch.hpp"
#include "sort/backend.hpp"

namespace upsweep::detail::segments {

/// A segment of more elements is long.
inline constexpr unsigned kLongestShort = 1024;

struct LongSegment {
  std::uint64_t begin;
  std::uint64_t length;
  /// How many pieces the segments before it in the list have; see Sorter::merge_long.
  std::uint64_t first_piece;
};

/// Two counts in one word, so that one atomic addition reserves both.
struct LongCounts {
  unsigned long long word;

  [[nodiscard]] UPSWEEP_HOST_DEVICE static LongCounts of_one(std::uint64_t pieces) {
    return {(pieces << 32) | 1};
  }
  [[nodiscard]] UPSWEEP_HOST_DEVICE unsigned segments() const { return word & 0xffffffffU; }
  [[nodiscard]] UPSWEEP_HOST_DEVICE unsigned pieces() const { return word >> 32; }
};

/// In device memory, and in no order.
struct LongList {
  LongCounts* counts;
  LongSegment* segments;
};

/// Where one block's stretch of the elements ends and the next one's begins.
struct Border {
  /// The first segment that starts at the border or later, and its start.
  std::uint64_t segment;
  std::uint64_t begin;
  /// `begin`, less the segment before it if that is long.
  std::uint64_t short_end;
};

/// Cleared before each sort.
struct Findings {
  LongCounts long_counts;
  bool bad_offsets;
};

class Sorter {
 public:
  Sorter(CudaQueue& queue, const SortSpec& spec);

  void reserve(std::size_t capacity);

  /// Sorts the short segments and lists the long ones. With bad offsets it writes no output, lists
  /// nothing and raises a fault. Returns false if the arrays are too short for a long segment.
  bool sort_short(const SortArrays& arrays, ConstSpan offsets);

  [[nodiscard]] LongList long_list() const { return {&findings_->long_counts, long_segments_}; }

  /// Sorts the listed segments where nothing faster does: blocks sort them in pieces, and each
  /// further pass merges pairs of runs. The spare arrays are as long as the others.
  void merge_long(const SortArrays& arrays, void* spare_keys, void* spare_values);

 private:
  std::size_t lay_out(void* block, std::size_t capacity);

  CudaQueue& queue_;
  SortSpec spec_;
  Scratch scratch_;
  std::size_t capacity_ = 0;
  Findings* findings_ = nullptr;
  Border* borders_ = nullptr;
  LongSegment* long_segments_ = nullptr;
};

}  // namespace upsweep::detail::segments
