// What each piece of an array must know of all the pieces before it.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <mutex>
#include <utility>

namespace upsweep::detail {

/// A running total that pieces, which must start in ascending order, hand on from thread to thread.
template <class Total>
class Relay {
 public:
  explicit Relay(Total start) : total_(std::move(start)) {}

  /// Calls `measure()`, beside the other pieces. Then, once the earlier pieces have done so, it
  /// replaces the total with `add(total, measured)`, and returns the total as it was. What either
  /// throws is thrown for the later pieces too.
  template <class Measure, class Add>
  Total pass(std::size_t piece, const Measure& measure, const Add& add) {
    try {
      const auto measured = measure();
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return turn_ == piece || failure_; });
      if (failure_) std::rethrow_exception(failure_);
      Total before = std::exchange(total_, add(total_, measured));
      ++turn_;
      changed_.notify_all();
      return before;
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
      changed_.notify_all();
      throw;
    }
  }

  /// For when every piece has passed.
  [[nodiscard]] const Total& total() const { return total_; }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t turn_ = 0;
  Total total_;
  std::exception_ptr failure_;
};

}  // namespace upsweep::detail
