// The scope of one public call on a queue.
#pragma once

#include <mutex>
#include <string_view>
#include <vector>

#include "runtime/queue.hpp"
#include "upsweep/span.hpp"

namespace upsweep::detail {

/// Holds the queue's lock and keeps its CUDA context current. Calls nest.
class Call {
 public:
  explicit Call(Queue& queue);
  explicit Call(const Device& device) : Call(device.queue()) {}
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  /// Checks that the argument is memory that this queue may read, and orders it with its owner.
  void reads(std::string_view name, ConstSpan span);
  /// The same, for an object that `owner` made.
  void reads(std::string_view name, Queue& owner);
  /// Checks that the argument is memory that this queue may write.
  void writes(std::string_view name, ConstSpan span) const;

 private:
  [[nodiscard]] bool is_ancestor(const Queue& other) const;

  Queue& queue_;
  std::scoped_lock<std::recursive_mutex> lock_;
  void* previous_context_;
  std::vector<Queue*> read_ancestors_;
};

}  // namespace upsweep::detail
