// What a thread's calls write down while it records.
#pragma once

#include <functional>
#include <memory>
#include <vector>

namespace upsweep::detail {

class Queue;

struct Tape {
  Queue* queue = nullptr;
  std::vector<std::function<void()>> steps;
  /// The ancestors of `queue` whose arrays the steps read.
  std::vector<Queue*> ancestors;
  /// The memory of arrays that were freed while recording, and that the steps may use.
  std::vector<std::shared_ptr<void>> temporaries;
  /// Set where nothing may be thrown: there was no memory to write something down.
  bool has_gap = false;

  /// The calling thread's, or null.
  static inline thread_local Tape* current = nullptr;
};

}  // namespace upsweep::detail
