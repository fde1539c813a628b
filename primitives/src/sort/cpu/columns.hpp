// The arrays of a sort, and how threads work on them without holding a window for long.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <optional>
#include <type_traits>

#include "runtime/threads.hpp"
#include "runtime/window.hpp"

namespace upsweep::detail {

/// The same range of the keys and of their values. Device memory takes part as a HostView.
struct Columns {
  const HostArray* keys;
  /// Null for keys alone.
  const HostArray* values;
  std::size_t begin;
  std::size_t length;

  [[nodiscard]] Columns slice(std::size_t offset, std::size_t count) const {
    return {keys, values, begin + offset, count};
  }

  bool operator==(const Columns&) const = default;
};

/// A Window on each column. Another thread may write to a host array at any time, so no address
/// may depend on two reads of an element agreeing.
class ColumnWindow {
 public:
  ColumnWindow(const Columns& columns, Access access)
      : begin_(columns.begin), keys_(*columns.keys, access) {
    if (columns.values != nullptr) values_.emplace(*columns.values, access);
  }

  template <class Key>
  [[nodiscard]] Key* keys(std::size_t offset = 0) const {
    return keys_.data<Key>() + begin_ + offset;
  }

  /// `Value` is void for keys alone.
  template <class Value>
  [[nodiscard]] Value* values(std::size_t offset = 0) const {
    if constexpr (std::is_void_v<Value>) {
      return nullptr;
    } else {
      return values_ ? values_->data<Value>() + begin_ + offset : nullptr;
    }
  }

 private:
  std::size_t begin_;
  Window keys_;
  std::optional<Window> values_;
};

/// Calls `body(window, task, thread)` for each task in [0, tasks), where `thread` < `threads`. A
/// window takes on no task after its first 3 ms, which leaves a task about twice that.
template <class Body>
void for_each_in_windows(const Columns& columns, Access access, std::size_t tasks, int threads,
                         const Body& body) {
  if (tasks == 1) return body(ColumnWindow(columns, access), 0, 0);
  using Clock = std::chrono::steady_clock;
  std::atomic<std::size_t> next = 0;
  while (next < tasks) {
    const ColumnWindow window(columns, access);
    const Clock::time_point deadline = Clock::now() + std::chrono::milliseconds(3);
    parallel_for(std::min<std::size_t>(tasks, threads), [&](std::size_t lane, int /*thread*/) {
      // The first lane always does a task, however long its thread was kept from running.
      for (bool owed = lane == 0; owed || (next < tasks && Clock::now() < deadline); owed = false) {
        if (const std::size_t task = next++; task < tasks)
          body(window, task, static_cast<int>(lane));
      }
    });
  }
}

/// Calls `body(window, begin, end, thread)` for each piece of [0, length), as parallel_ranges does.
template <class Body>
void for_ranges_in_windows(const Columns& columns, Access access, std::size_t length,
                           std::size_t grain, int threads, const Body& body) {
  for_each_in_windows(columns, access, ceil_div(length, grain), threads,
                      [&](const ColumnWindow& window, std::size_t piece, int thread) {
                        body(window, piece * grain, std::min(length, (piece + 1) * grain), thread);
                      });
}

}  // namespace upsweep::detail
