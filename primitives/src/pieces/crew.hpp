// Threads that work through the pieces of one call, while the calling thread serves them.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>

#include "runtime/window.hpp"

namespace upsweep::detail {

/// Only the calling thread may open a host array's windows, or call back into Java. So it does no
/// piece itself: it reports progress, and opens windows in short spells that the crew shares.
class Crew {
 public:
  using Task = std::function<void(std::size_t task, std::size_t thread)>;

  /// `progress` may be empty.
  explicit Crew(std::function<bool(double)> progress);

  /// Returns `array` in a form that tasks may use. The array must outlive the crew.
  const HostArray& share(const HostArray& array, Access access);

  /// Runs the tasks, which start in ascending order and take the progress up to `fraction`. After a
  /// failure or a cancellation no task starts, and those under way finish before this throws.
  void run(std::size_t tasks, std::size_t threads, double fraction, const Task& task);

 private:
  /// Stands in for an array that may move.
  class Proxy final : public HostArray {
   public:
    Proxy(Crew& crew, const HostArray& real, Access wanted)
        : HostArray(real.type(), real.length()), array(real), access(wanted), crew_(crew) {}

    [[nodiscard]] void* acquire() const override;
    void release(bool written) const noexcept override;

    const HostArray& array;
    Access access;
    /// Valid during a spell.
    void* address = nullptr;

   private:
    Crew& crew_;
  };

  using Lock = std::unique_lock<std::mutex>;

  void work(std::size_t tasks, std::size_t thread, const Task& task);
  void serve(std::size_t tasks, double fraction);
  void hold_spell(Lock& lock);
  [[nodiscard]] bool is_too_far_ahead() const;
  void report(double fraction);
  void fail(std::exception_ptr failure);

  std::function<bool(double)> progress_;
  double fraction_ = 0;
  std::deque<Proxy> proxies_;

  // The rest is guarded by the mutex.
  std::mutex mutex_;
  std::condition_variable caller_wakes_;
  std::condition_variable crew_wakes_;
  std::size_t started_ = 0;
  std::size_t finished_ = 0;
  std::size_t reported_ = 0;
  std::size_t working_ = 0;
  std::exception_ptr failure_;

  bool in_spell_ = false;
  bool windows_failed_ = false;
  std::size_t waiting_ = 0;
  std::size_t inside_ = 0;
};

}  // namespace upsweep::detail
