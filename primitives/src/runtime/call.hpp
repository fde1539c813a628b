// The scope of one public call on a queue.
#pragma once

#include <concepts>
#include <functional>
#include <mutex>
#include <source_location>
#include <string_view>
#include <vector>

#include "runtime/queue.hpp"
#include "upsweep/span.hpp"

namespace upsweep::detail {

/// Throws NotRecordable if the calling thread is recording.
void refuse_while_recording(std::string_view what);

/// Holds the queue's lock and keeps its CUDA context current. Calls nest. The outermost is a range
/// for profilers, named after its function, and a step of the recording in progress, if any.
class Call {
 public:
  using Where = std::source_location;

  /// A call that cannot be replayed: while recording, `reads` and `writes` throw.
  explicit Call(Queue& queue, Where where = Where::current());
  explicit Call(const Device& device, Where where = Where::current())
      : Call(device.queue(), where) {}

  /// A call that neither waits nor touches host data. `again` repeats it, and captures by value.
  template <class Target, std::invocable Again>
  Call(Target& queue_or_device, const Again& again, Where where = Where::current())
      : Call(queue_or_device, where) {
    if (is_recorded_) again_ = again;
  }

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
  void check_recordable() const;

  Queue& queue_;
  std::scoped_lock<std::recursive_mutex> lock_;
  void* previous_context_;
  std::vector<Queue*> read_ancestors_;
  const char* function_;
  bool is_recorded_ = false;
  bool has_range_ = false;
  int exceptions_before_ = 0;
  std::function<void()> again_;
};

}  // namespace upsweep::detail
