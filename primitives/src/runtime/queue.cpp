#include "runtime/queue.hpp"

#include <new>
#include <utility>

#include "runtime/budget.hpp"
#include "runtime/call.hpp"
#include "runtime/tape.hpp"

namespace upsweep::detail {
namespace {

std::atomic<int> allocations_until_failure = 0;

/// Memory that is freed with the recording whose steps may use it.
struct Temporary {
  Temporary() = default;
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;
  ~Temporary() {
    if (queue) queue->deallocate(memory, bytes);
  }

  std::shared_ptr<Queue> queue;
  void* memory = nullptr;
  std::size_t bytes = 0;
};

bool postpone_freeing(Tape& tape, void* memory, std::size_t bytes) noexcept {
  try {
    const auto temporary = std::make_shared<Temporary>();
    tape.temporaries.push_back(temporary);
    temporary->queue = tape.queue->weak_from_this().lock();
    temporary->memory = memory;
    temporary->bytes = bytes;
    return true;
  } catch (const std::bad_alloc&) {
    tape.has_gap = true;
    return false;
  }
}

}  // namespace

void fail_allocation(int k) { allocations_until_failure = k; }

Counters Queue::counters() const {
  return {.bytes_live = bytes_live_,
          .allocations = allocations_,
          .bytes_uploaded = bytes_uploaded_,
          .bytes_downloaded = bytes_downloaded_,
          .launches = launches_};
}

void* Queue::allocate(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  if (allocations_until_failure > 0 && allocations_until_failure.fetch_sub(1) == 1) {
    throw OutOfMemory("a test made this allocation fail");
  }
  Budget& budget = Budget::of(*this);
  budget.take(bytes);
  void* memory = nullptr;
  try {
    memory = obtain_memory(bytes);
  } catch (...) {
    budget.give_back(bytes);
    throw;
  }
  bytes_live_ += bytes;
  ++allocations_;
  return memory;
}

void Queue::deallocate(void* memory, std::size_t bytes) noexcept {
  if (memory == nullptr) return;
  if (Tape* tape = Tape::current; tape != nullptr && tape->queue == this && open_calls_ == 0) {
    if (postpone_freeing(*tape, memory, bytes)) return;
  }
  bytes_live_ -= bytes;
  try {
    const Call call(*this);
    // What is freed inside another call is the library's memory, not one of the caller's arrays.
    if (open_calls_ > 1) ++scratch_moves_;
    return_memory(memory);
  } catch (const Error&) {
    return_orphaned_memory(memory);
  }
  Budget::of(*this).give_back(bytes);
}

void Queue::upload(const HostArray& source, void* destination) {
  refuse_while_recording("a copy from the host");
  if (source.length() == 0) return;
  copy_from_host(source, destination);
  bytes_uploaded_ += source.bytes();
}

void Queue::download(const void* source, const HostArray& destination) {
  refuse_while_recording("a copy to the host");
  if (destination.length() == 0) {
    synchronize();
    return;
  }
  copy_to_host(source, destination);
  bytes_downloaded_ += destination.bytes();
}

void* Queue::shared_scratch(std::size_t bytes) {
  if (bytes > shared_scratch_bytes_) {
    free_shared_scratch();
    shared_scratch_ = allocate(bytes);
    shared_scratch_bytes_ = bytes;
  }
  return shared_scratch_;
}

void Queue::free_shared_scratch() noexcept {
  const std::scoped_lock lock(call_mutex_);
  ++scratch_moves_;
  deallocate(std::exchange(shared_scratch_, nullptr), std::exchange(shared_scratch_bytes_, 0));
}

std::uint64_t Queue::scratch_moves() const {
  return scratch_moves_ + (parent_ ? parent_->scratch_moves() : 0);
}

}  // namespace upsweep::detail
