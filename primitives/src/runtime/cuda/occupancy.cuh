// Launch bounds that every architecture accepts.
#pragma once

#include <algorithm>

namespace upsweep::detail {

/// `blocks`, or as many of `threads` as a multiprocessor is sure to hold: ptxas refuses more.
constexpr unsigned blocks_that_fit(unsigned blocks, unsigned threads) {
#if __CUDA_ARCH__ >= 800
  constexpr unsigned kMostThreads = 1536;
#else
  constexpr unsigned kMostThreads = 1024;
#endif
  return std::min(blocks, kMostThreads / threads);
}

}  // namespace upsweep::detail
