// What stands behind a Device: an ordered queue of work, its memory and its counters.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "upsweep/device.hpp"

namespace upsweep::detail {

/// Work that a GPU starts with one call.
class Graph {
 public:
  virtual ~Graph() = default;
  virtual void launch() = 0;
};

/// Except where noted, members are used inside a Call.
class Queue : public std::enable_shared_from_this<Queue> {
 public:
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  virtual ~Queue() = default;

  // These five need no Call.
  [[nodiscard]] virtual bool is_gpu() const = 0;
  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual std::shared_ptr<Queue> fork() = 0;
  [[nodiscard]] Counters counters() const;
  /// Waits for the work enqueued so far, and throws what went wrong in it.
  virtual void synchronize() = 0;

  /// Aligned to kAlignment. Array and Scratch pair these two calls.
  [[nodiscard]] void* allocate(std::size_t bytes);
  /// Opens its own Call.
  void deallocate(void* memory, std::size_t bytes) noexcept;

  void upload(const HostArray& source, void* destination);
  void download(const void* source, const HostArray& destination);
  virtual void copy(const void* source, void* destination, std::size_t bytes) = 0;
  virtual void fill(void* destination, std::uint8_t byte, std::size_t bytes) = 0;

  /// Memory that is valid until the end of the Call, for objects that several queues share and
  /// that therefore cannot own scratch. It holds whatever its last user left.
  [[nodiscard]] void* shared_scratch(std::size_t bytes);
  /// Needs no Call.
  void free_shared_scratch() noexcept;

  void count_launch() { launches_.fetch_add(1, std::memory_order_relaxed); }
  /// For bytes that go to the device and back by another way than `upload` and `download`.
  void count_round_trip(std::size_t bytes) {
    bytes_uploaded_ += bytes;
    bytes_downloaded_ += bytes;
  }

  /// Keeps other threads' calls out, without being a Call.
  [[nodiscard]] auto lock() { return std::unique_lock(call_mutex_); }
  /// Returns what `work` enqueues, which does not run now; or null, as the CPU always does.
  virtual std::unique_ptr<Graph> capture(const std::function<void()>& /*work*/) { return nullptr; }
  [[nodiscard]] virtual bool is_capturing() const { return false; }
  /// Grows whenever this queue or an ancestor frees memory that a graph may point to.
  [[nodiscard]] std::uint64_t scratch_moves() const;

  static constexpr std::size_t kAlignment = 256;

 protected:
  explicit Queue(std::shared_ptr<Queue> parent) : parent_(std::move(parent)) {}

  /// A subclass's destructor calls this once its work has finished.
  void retire() noexcept;

 private:
  friend class Call;

  /// Makes the queue's context current, and returns what `leave` needs to restore the caller's.
  virtual void* enter() { return nullptr; }
  virtual void leave(void* /*previous*/) noexcept {}
  /// Makes later work of this queue wait for the work that `other` has enqueued so far.
  virtual void order_after(Queue& /*other*/) {}

  virtual void* obtain_memory(std::size_t bytes) = 0;
  virtual void return_memory(void* memory) noexcept = 0;
  /// For when the device is lost, and no Call can be opened.
  virtual void return_orphaned_memory(void* /*memory*/) noexcept {}
  virtual void copy_from_host(const HostArray& source, void* destination) = 0;
  virtual void copy_to_host(const void* source, const HostArray& destination) = 0;

  void order_after_readers();

  std::shared_ptr<Queue> parent_;
  std::recursive_mutex call_mutex_;
  int open_calls_ = 0;
  std::atomic<std::uint64_t> scratch_moves_ = 0;

  // Calls that have ended, so that a fork can tell whether it has anything new to wait for.
  std::atomic<std::uint64_t> calls_ = 0;
  std::vector<std::pair<const Queue*, std::uint64_t>> ancestor_calls_seen_;

  // Forks that have read this queue's arrays since its last call.
  std::mutex readers_mutex_;
  std::vector<Queue*> readers_;
  std::atomic<bool> has_readers_ = false;

  void* shared_scratch_ = nullptr;
  std::size_t shared_scratch_bytes_ = 0;

  std::atomic<std::uint64_t> bytes_live_ = 0;
  std::atomic<std::uint64_t> allocations_ = 0;
  std::atomic<std::uint64_t> bytes_uploaded_ = 0;
  std::atomic<std::uint64_t> bytes_downloaded_ = 0;
  std::atomic<std::uint64_t> launches_ = 0;
};

std::shared_ptr<Queue> make_cpu_queue();

/// For tests: the `k`-th allocation from now, on any queue, throws OutOfMemory. 0 withdraws that.
void fail_allocation(int k);

}  // namespace upsweep::detail
