#include "pieces/crew.hpp"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>
#include <vector>

#include "runtime/call.hpp"
#include "upsweep/streaming.hpp"

namespace upsweep::detail {
namespace {

using namespace std::chrono_literals;

/// With the last window that opens in it, a spell stays near the 10 ms that a window may last.
constexpr auto kSpell = 5ms;
constexpr auto kLongestSilence = 100ms;

/// A thread that is inside a spell opens further windows at once: the spell waits for it to leave.
thread_local int open_windows = 0;

}  // namespace

void* Crew::Proxy::acquire() const {
  if (open_windows == 0) {
    Lock lock(crew_.mutex_);
    ++crew_.waiting_;
    if (!crew_.in_spell_) crew_.caller_wakes_.notify_one();
    crew_.crew_wakes_.wait(lock, [&] { return crew_.in_spell_ || crew_.windows_failed_; });
    --crew_.waiting_;
    if (!crew_.in_spell_) std::rethrow_exception(crew_.failure_);
    ++crew_.inside_;
  }
  ++open_windows;
  return address;
}

void Crew::Proxy::release(bool /*written*/) const noexcept {
  if (--open_windows > 0) return;
  const Lock lock(crew_.mutex_);
  if (--crew_.inside_ == 0 && !crew_.in_spell_) crew_.caller_wakes_.notify_one();
}

Crew::Crew(std::function<bool(double)> progress) : progress_(std::move(progress)) {
  refuse_while_recording("a call on host data");
  report(0);
}

const HostArray& Crew::share(const HostArray& array, Access access) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): a proxy refers to it no less
  if (array.fixed_address() != nullptr || array.length() == 0) return array;
  for (Proxy& proxy : proxies_) {
    if (&proxy.array != &array) continue;
    if (access == Access::write) proxy.access = access;
    return proxy;
  }
  return proxies_.emplace_back(*this, array, access);
}

void Crew::run(std::size_t tasks, std::size_t threads, double fraction, const Task& task) {
  started_ = finished_ = reported_ = 0;
  {
    std::vector<std::jthread> members;
    for (std::size_t thread = 0; thread < std::min(threads, tasks); ++thread) {
      const Lock lock(mutex_);
      try {
        members.emplace_back([&, thread] { work(tasks, thread, task); });
        ++working_;
      } catch (const std::exception&) {
        if (members.empty()) throw;  // else fewer threads do the work
      }
    }
    serve(tasks, fraction);
  }
  if (failure_) std::rethrow_exception(failure_);
  fraction_ = fraction;
  report(fraction);
}

void Crew::work(std::size_t tasks, std::size_t thread, const Task& task) {
  Lock lock(mutex_);
  for (;;) {
    crew_wakes_.wait(lock, [&] { return !is_too_far_ahead() || failure_; });
    if (started_ == tasks || failure_) break;
    const std::size_t mine = started_++;
    lock.unlock();
    try {
      task(mine, thread);
    } catch (...) {
      fail(std::current_exception());
    }
    lock.lock();
    ++finished_;
    caller_wakes_.notify_one();
  }
  --working_;
  caller_wakes_.notify_one();
}

void Crew::serve(std::size_t tasks, double fraction) {
  using Clock = std::chrono::steady_clock;
  Clock::time_point due = Clock::now() + kLongestSilence;
  Lock lock(mutex_);
  const auto wants_spell = [&] { return waiting_ > 0 && !windows_failed_; };
  while (working_ > 0) {
    caller_wakes_.wait_until(
        lock, due, [&] { return working_ == 0 || finished_ > reported_ || wants_spell(); });
    if (wants_spell()) hold_spell(lock);
    if (finished_ == reported_ && Clock::now() < due) continue;
    due = Clock::now() + kLongestSilence;
    const std::size_t done = finished_;
    if (!failure_ && done < tasks) {
      lock.unlock();
      try {
        const double share = static_cast<double>(done) / static_cast<double>(tasks);
        report(fraction_ + ((fraction - fraction_) * share));
      } catch (...) {
        fail(std::current_exception());
      }
      lock.lock();
    }
    reported_ = done;
    crew_wakes_.notify_all();
  }
}

void Crew::hold_spell(Lock& lock) {
  // Opening and closing windows may wait for the garbage collector, so both happen unlocked.
  lock.unlock();
  try {
    std::deque<Window> windows;
    for (Proxy& proxy : proxies_) {
      proxy.address = windows.emplace_back(proxy.array, proxy.access).data();
    }
    lock.lock();
    in_spell_ = true;
    crew_wakes_.notify_all();
    caller_wakes_.wait_for(lock, kSpell, [&] { return working_ == 0 || is_too_far_ahead(); });
    in_spell_ = false;
    caller_wakes_.wait(lock, [&] { return inside_ == 0; });
    lock.unlock();
  } catch (...) {
    fail(std::current_exception());
    const Lock failing(mutex_);
    windows_failed_ = true;
    crew_wakes_.notify_all();
  }
  lock.lock();
}

// The crew waits for reports that are late, so that a cancellation takes effect within a few
// pieces.
bool Crew::is_too_far_ahead() const { return progress_ && finished_ > reported_ + working_; }

void Crew::report(double fraction) {
  if (progress_ && !progress_(fraction) && fraction < 1) throw Cancelled("the call was cancelled");
}

void Crew::fail(std::exception_ptr failure) {
  const Lock lock(mutex_);
  if (!failure_) failure_ = std::move(failure);
}

}  // namespace upsweep::detail
