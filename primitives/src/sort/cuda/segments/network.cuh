// Sorts a thread's registers with Batcher's odd-even merge network.
#pragma once

#include <type_traits>
#include <utility>

namespace upsweep::detail::segments {

template <int Length>
struct Network {
  int size = 0;
  int lower[Length * Length] = {};
  int upper[Length * Length] = {};

  constexpr Network() {
    for (int run = 1; run < Length; run *= 2) {
      for (int gap = run; gap > 0; gap /= 2) {
        for (int i = gap % run; i + gap < Length; ++i) {
          const bool leads = (i - (gap % run)) / gap % 2 == 0;
          if (!leads || i / (2 * run) != (i + gap) / (2 * run)) continue;
          lower[size] = i;
          upper[size++] = i + gap;
        }
      }
    }
  }
};

template <int Lower, int Upper, class Word>
__device__ void put_in_order(Word* words) {
  const Word a = words[Lower];
  const Word b = words[Upper];
  if constexpr (sizeof(Word) == 4) {
    words[Lower] = min(a, b);
    words[Upper] = max(a, b);
  } else {
    const bool swap = b < a;
    words[Lower] = swap ? b : a;
    words[Upper] = swap ? a : b;
  }
}

template <int Length, class Word, int... Steps>
__device__ void run_network(Word* words, std::integer_sequence<int, Steps...> /*steps*/) {
  constexpr Network<Length> kNetwork;
  (put_in_order<kNetwork.lower[Steps], kNetwork.upper[Steps]>(words), ...);
}

template <class Word, int Length>
__device__ void sort_registers(Word (&words)[Length]) {
  run_network<Length>(words, std::make_integer_sequence<int, Network<Length>().size>());
}

}  // namespace upsweep::detail::segments
