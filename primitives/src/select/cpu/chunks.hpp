// How the passes of a selection share an array among threads.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "sort/cpu/columns.hpp"

namespace upsweep::detail::selection {

struct Chunks {
  static constexpr std::size_t kLength = std::size_t{1} << 16;
  /// Less is read before a sleeping thread wakes.
  static constexpr std::size_t kMinBytesPerThread = 512 * kKiB;
  /// Memory bandwidth is used up by then.
  static constexpr int kMaxThreads = 64;

  std::size_t count;
  int threads;

  Chunks(std::size_t length, std::size_t key_bytes)
      : count(ceil_div(length, kLength)),
        threads(static_cast<int>(std::clamp<std::size_t>(length * key_bytes / kMinBytesPerThread, 1,
                                                         std::min(pool_threads(), kMaxThreads)))) {}

  /// Calls `body(chunk, begin, thread)` for each chunk of `keys`, where `thread` < `threads`.
  template <class Key, class Body>
  void for_each(const HostArray& keys, const Body& body) const {
    if (count == 1) {
      const Window window(keys, Access::read);
      body(std::span<const Key>(window.data<Key>(), keys.length()), 0, 0);
      return;
    }
    for_ranges_in_windows(
        {&keys, nullptr, 0, keys.length()}, Access::read, keys.length(), kLength, threads,
        [&](const ColumnWindow& window, std::size_t begin, std::size_t end, int thread) {
          body(std::span<const Key>(window.keys<Key>(begin), end - begin), begin, thread);
        });
  }
};

}  // namespace upsweep::detail::selection
