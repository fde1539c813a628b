// Taskflow's queues use fences, which ThreadSanitizer does not follow.
#ifdef __SANITIZE_THREAD__
#pragma GCC diagnostic ignored "-Wtsan"
#endif

#include "runtime/threads.hpp"

#include <sched.h>

#include <atomic>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <taskflow/taskflow.hpp>
#include <thread>
#include <utility>

#include "runtime/checks.hpp"
#include "upsweep/device.hpp"

namespace upsweep {
namespace detail {
namespace {

int affinity_cores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

int cap_from_environment() {
  const char* setting = std::getenv("UPSWEEP_THREADS");
  if (setting == nullptr || *setting == '\0') return pool_threads();
  const char* end = setting + std::strlen(setting);
  int threads = 0;
  require(std::from_chars(setting, end, threads).ptr == end && threads > 0, "UPSWEEP_THREADS: '",
          setting, "' is not a positive number");
  return threads;
}

std::atomic<int> thread_cap = 0;  // 0 until set or read from the environment

tf::Executor& executor() {
  // Never destroyed: a JVM's threads may still be inside a loop while the process exits.
  static auto& pool = *new tf::Executor(pool_threads() - 1);
  return pool;
}

/// Shared with the pool's threads, which may wake after the loop has ended and then find no task.
class Loop : public std::enable_shared_from_this<Loop> {
 public:
  Loop(std::size_t tasks, int threads, TaskFunction function, const void* body)
      : tasks_(tasks), threads_(threads), function_(function), body_(body) {}

  void work(int thread) {
    wake_helpers(thread);
    std::size_t finished = 0;
    for (std::size_t task = next_++; task < tasks_; task = next_++, ++finished) {
      try {
        function_(body_, task, thread);
      } catch (...) {
        if (!failed_.test_and_set()) failure_ = std::current_exception();
      }
    }
    if (finished > 0 && finished_.fetch_add(finished) + finished == tasks_) {
      done_.test_and_set();
      done_.notify_one();
    }
  }

  void wait() {
    // The last tasks usually end sooner than a sleeping thread could be woken.
    for (int spin = 0; spin < 500 && !done_.test(); ++spin) std::this_thread::yield();
    done_.wait(false);
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  // Waking a thread costs a system call, so the threads wake one another, as a tree.
  void wake_helpers(int thread) noexcept {
    constexpr int kFanOut = 4;
    const int end = std::min(threads_, (kFanOut * (thread + 1)) + 1);
    try {
      for (int helper = (kFanOut * thread) + 1; helper < end && next_ < tasks_; ++helper) {
        executor().silent_async([loop = shared_from_this(), helper] { loop->work(helper); });
      }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): fewer threads do the work
    }
  }

  const std::size_t tasks_;
  const int threads_;
  const TaskFunction function_;
  const void* const body_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> finished_ = 0;
  std::atomic_flag done_;
  std::atomic_flag failed_;
  std::exception_ptr failure_;
};

}  // namespace

int pool_threads() {
  static const int threads = [] {
    const int cores = affinity_cores();
    return std::min(cores, quota_cores("/").value_or(cores));
  }();
  return threads;
}

void run_tasks(std::size_t tasks, int threads, TaskFunction function, const void* body) {
  threads = static_cast<int>(std::min<std::size_t>(tasks, std::min(threads, max_threads())));
  std::shared_ptr<Loop> loop;
  try {
    if (threads > 1) loop = std::make_shared<Loop>(tasks, threads, function, body);
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): a write must not stop halfway
  }
  if (loop == nullptr) {
    for (std::size_t task = 0; task < tasks; ++task) function(body, task, 0);
    return;
  }
  loop->work(0);
  loop->wait();
}

void parallel_copy(const void* source, void* destination, std::size_t bytes) {
  parallel_ranges(bytes, 256 * kKiB, [&](std::size_t begin, std::size_t end) {
    std::memcpy(static_cast<std::byte*>(destination) + begin,
                static_cast<const std::byte*>(source) + begin, end - begin);
  });
}

}  // namespace detail

void set_max_threads(int threads) {
  detail::require(threads > 0, "threads: ", threads, " is not a positive number");
  detail::thread_cap = threads;
}

int max_threads() {
  int unset = 0;
  if (detail::thread_cap == unset) {
    detail::thread_cap.compare_exchange_strong(unset, detail::cap_from_environment());
  }
  return std::min(detail::thread_cap.load(), detail::pool_threads());
}

}  // namespace upsweep
