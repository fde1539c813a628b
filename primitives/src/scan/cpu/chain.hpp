// Blocks of an array that threads take in turn, each needing the total of all blocks before it.
//
// A block fits in a core's cache, so a thread can total it, learn what precedes it and scan it
// while reading memory only once. Totals are joined left to right, whatever the number of threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/scratch.hpp"
#include "runtime/threads.hpp"

namespace upsweep::detail {

inline constexpr std::size_t kBlockLength = 16 * kKiB;

/// The bits of a running total, of whatever type.
using Carry = std::uint64_t;
using JoinCarries = Carry (*)(Carry, Carry);

struct Block {
  std::size_t begin;
  std::size_t length;
};

/// How many threads are worth waking for one pass over an array.
int threads_for(std::size_t length, std::size_t element_bytes);

class Chain {
  enum class State : std::uint8_t { waiting, adds, restarts };

  struct Slot {
    Carry total;
    State state;
  };

 public:
  /// One thread's view of the chain, at the block that it is working on.
  class Link {
   public:
    /// Tells later blocks this one's total. If it `restarts`, earlier totals no longer count.
    void post(Carry total, bool restarts) const;

    /// Waits for the earlier blocks to post, and returns their total.
    Carry before();

    /// This thread's own: a byte per element, and room for the block and one vector more.
    std::uint8_t* marks = nullptr;
    std::byte* buffer = nullptr;
    /// No other thread is at work, so `before` never waits.
    bool alone = false;

   private:
    friend class Chain;

    Slot* slots_ = nullptr;
    JoinCarries join_ = nullptr;
    std::size_t block_ = 0;
    /// `carry_` is the total of this many blocks.
    std::size_t joined_ = 0;
    Carry carry_ = 0;
  };

  Chain(Queue& queue, std::size_t element_bytes, bool backward, JoinCarries join)
      : element_bytes_(element_bytes), backward_(backward), join_(join), scratch_(queue) {}

  void reserve(std::size_t capacity) { scratch_.reserve(lay_out(capacity, nullptr).bytes); }

  /// Calls `body(block, link)`, which must post and must not throw, for each block of the elements
  /// below `length`. Going backward, blocks are cut from the end. Returns the total of all.
  template <class Body>
  Carry run(std::size_t length, Carry start, const Body& body) {
    const Layout layout = lay_out(length, scratch_.data());
    const int threads = std::min(layout.threads, max_threads());
    std::ranges::fill(layout.slots, Slot{});
    std::atomic<std::size_t> next = 0;
    parallel_for(threads, [&](std::size_t worker, int /*thread*/) {
      Link link = first_link(layout, worker, start);
      link.alone = threads == 1;
      while ((link.block_ = next++) < layout.slots.size()) {
        const std::size_t done = link.block_ * kBlockLength;
        const std::size_t size = std::min(kBlockLength, length - done);
        body(Block{.begin = backward_ ? length - done - size : done, .length = size}, link);
      }
    });
    Link end = first_link(layout, 0, start);
    end.block_ = layout.slots.size();
    return end.before();
  }

 private:
  struct Layout {
    std::span<Slot> slots;
    int threads;
    /// Each thread has `marks_bytes` of marks, and `buffer_bytes` of buffer.
    std::uint8_t* marks;
    std::byte* buffers;
    std::size_t marks_bytes;
    std::size_t buffer_bytes;
    std::size_t bytes;
  };

  [[nodiscard]] Layout lay_out(std::size_t length, void* memory) const;
  [[nodiscard]] Link first_link(const Layout& layout, std::size_t worker, Carry start) const;

  std::size_t element_bytes_;
  bool backward_;
  JoinCarries join_;
  Scratch scratch_;
};

}  // namespace upsweep::detail
