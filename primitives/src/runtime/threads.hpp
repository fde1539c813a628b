// Parallel loops on the process's one pool of CPU threads.
#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>

#include "runtime/portable.hpp"

namespace upsweep::detail {

/// The most threads that a loop can ever have, whatever the cap: size per-thread scratch by this.
int pool_threads();

/// Whole cores allowed by the tightest CPU quota of this process's control groups, under `root`.
std::optional<int> quota_cores(const std::filesystem::path& root);

using TaskFunction = void (*)(const void* body, std::size_t task, int thread);
void run_tasks(std::size_t tasks, int threads, TaskFunction function, const void* body);

/// Calls `body(task, thread)` for each task in [0, tasks) on at most `threads` threads, where
/// `thread` < pool_threads() tells apart the threads of this loop. Tasks start in ascending order,
/// so one may wait for an earlier one. The caller takes part and never waits for a pool thread to
/// wake, so loops may nest and run inside a Window. The first exception is rethrown after all tasks
/// have run.
template <class Body>
void parallel_for(std::size_t tasks, int threads, const Body& body) {
  run_tasks(
      tasks, threads,
      [](const void* erased, std::size_t task, int thread) {
        (*static_cast<const Body*>(erased))(task, thread);
      },
      std::addressof(body));
}

template <class Body>
void parallel_for(std::size_t tasks, const Body& body) {
  parallel_for(tasks, pool_threads(), body);
}

/// Calls `body(begin, end)` for each piece of [0, length); all but the last have `grain` elements.
template <class Body>
void parallel_ranges(std::size_t length, std::size_t grain, const Body& body) {
  parallel_for(ceil_div(length, grain), [&](std::size_t piece, int /*thread*/) {
    body(piece * grain, std::min(length, (piece + 1) * grain));
  });
}

/// As memcpy; large copies use several threads.
void parallel_copy(const void* source, void* destination, std::size_t bytes);

}  // namespace upsweep::detail
