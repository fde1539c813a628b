// A plan's working memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/portable.hpp"
#include "runtime/queue.hpp"
#include "upsweep/array.hpp"

namespace upsweep::detail {

/// Memory on a queue's device that only grows.
class Scratch {
 public:
  explicit Scratch(Queue& queue) : queue_(queue) {}

  /// Returns true if the memory is new, and so holds nothing. After a failure it is empty.
  bool reserve(std::size_t bytes) {
    if (bytes <= memory_.length()) return false;
    memory_ = Array();  // first, so that the old and the new need not fit together
    memory_ = Array(queue_, Type::u8, bytes);
    return true;
  }

  template <class T = void>
  [[nodiscard]] T* data() {
    return static_cast<T*>(memory_.span().data);
  }

  [[nodiscard]] std::size_t bytes() const { return memory_.length(); }

 private:
  Queue& queue_;
  Array memory_;
};

/// Cuts one block into aligned arrays. Run the same cuts over null first to learn the block's size.
class Carver {
 public:
  explicit Carver(void* block = nullptr) : start_(reinterpret_cast<std::uintptr_t>(block)) {}

  template <class T>
  T* take(std::size_t length) {
    const std::uintptr_t address = start_ + bytes_;
    bytes_ += round_up(length * sizeof(T), Queue::kAlignment);
    return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr): may start at null
  }

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  std::uintptr_t start_;
  std::size_t bytes_ = 0;
};

}  // namespace upsweep::detail
