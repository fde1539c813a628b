// The distinct values of a matrix that has few.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "runtime/threads.hpp"
#include "spmv/sliced/layout.hpp"

namespace upsweep::detail::sliced {

/// `Word` is an unsigned integer: values are told apart by their bits.
template <class Word>
class Dictionary {
 public:
  /// Nothing if there are more than `limit` distinct values, which is at most kDictionarySize.
  static std::optional<Dictionary> of(std::span<const Word> values, std::size_t limit) {
    constexpr std::size_t kValuesPerTask = 1 << 16;
    Dictionary all;
    bool fits = true;
    std::mutex mutex;
    parallel_ranges(values.size(), kValuesPerTask, [&](std::size_t begin, std::size_t end) {
      Dictionary part;
      const bool part_fits = part.add(values.subspan(begin, end - begin), limit);
      const std::scoped_lock lock(mutex);
      fits = fits && part_fits && all.add(part.words_, limit);
    });
    return fits ? std::optional(all) : std::nullopt;
  }

  [[nodiscard]] const std::vector<Word>& words() const { return words_; }

  /// The index in `words` of a value that is there.
  [[nodiscard]] std::uint8_t code(Word word) const {
    return static_cast<std::uint8_t>(slots_[find(word)] - 1);
  }

 private:
  // So sparse that a look-up nearly always ends at its first slot.
  static constexpr int kSlotBits = 13;

  [[nodiscard]] std::size_t find(Word word) const {
    std::size_t slot = (word * std::uint64_t{0x9e3779b97f4a7c15}) >> (64 - kSlotBits);
    while (slots_[slot] != 0 && words_[slots_[slot] - 1] != word) slot = (slot + 1) % slots_.size();
    return slot;
  }

  bool add(std::span<const Word> values, std::size_t limit) {
    for (const Word word : values) {
      std::uint16_t& slot = slots_[find(word)];
      if (slot != 0) continue;
      if (words_.size() == limit) return false;
      words_.push_back(word);
      slot = static_cast<std::uint16_t>(words_.size());
    }
    return true;
  }

  std::vector<Word> words_;
  /// A hash table of codes plus one, with zero for a free slot.
  std::array<std::uint16_t, std::size_t{1} << kSlotBits> slots_{};
};

}  // namespace upsweep::detail::sliced
