// Keeps the keys that pass a cutoff, in order: one pass marks them, and a second visits only those.
#pragma once

#include <bit>
#include <cstddef>
#include <numeric>
#include <span>

#include "runtime/scratch.hpp"
#include "select/cpu/chunks.hpp"
#include "select/cpu/cutoff.hpp"

namespace upsweep::detail::selection {

template <class Key>
class Sieve {
 public:
  explicit Sieve(KeyOrder<Key> order) : order_(order) {}

  void carve(Carver& carver, std::size_t capacity) {
    words_ = carver.take<Marks>(ceil_div(capacity, kKeysPerWord));
    places_ = carver.take<std::size_t>(Chunks(capacity, sizeof(Key)).count + 1);
  }

  /// Returns how many keys pass.
  std::size_t mark(const HostArray& keys, Cutoff<Key> cutoff) {
    const Chunks chunks(keys.length(), sizeof(Key));
    places_[0] = 0;
    chunks.for_each<Key>(keys, [&](std::span<const Key> chunk, std::size_t begin, int) {
      places_[(begin / Chunks::kLength) + 1] =
          cutoff.mark(order_, chunk, begin, words_ + (begin / kKeysPerWord));
    });
    std::partial_sum(places_, places_ + chunks.count + 1, places_);
    return places_[chunks.count];
  }

  /// Calls `emit(place, key, index)` for each key that `mark` passed, from several threads.
  template <class Emit>
  void gather(const HostArray& keys, const Emit& emit) const {
    const Chunks chunks(keys.length(), sizeof(Key));
    chunks.for_each<Key>(keys, [&](std::span<const Key> chunk, std::size_t begin, int) {
      const Marks* words = words_ + (begin / kKeysPerWord);
      std::size_t place = places_[begin / Chunks::kLength];
      const std::size_t end = places_[(begin / Chunks::kLength) + 1];
      for (std::size_t at = 0; place < end; at += kKeysPerWord) {
        for (Marks word = *words++; word != 0; word &= word - 1) {
          const std::size_t i = at + std::countr_zero(word);
          emit(place++, chunk[i], begin + i);
        }
      }
    });
  }

 private:
  KeyOrder<Key> order_;
  Marks* words_ = nullptr;
  /// How many keys pass before each chunk, and in all.
  std::size_t* places_ = nullptr;
};

}  // namespace upsweep::detail::selection
