// Blocks of an array that threads take in turn, each needing the total of all blocks before it.
//
// A block fits in a core's cache, so a thread can total it, learn what precedes it and scan it
// while reading memory only once. Totals are joined left to right, whatever the number of threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "runtime/scratch.hpp"
#include "runtime/threads.hpp"

namespace upsweep::detail {

inline constexpr std::size_t kBlockLength = 16 * kKiB;

/// Of an element in its block.
using Position = std::uint16_t;

/// The bits of a running total, of whatever type.
using Carry = std::uint64_t;
using JoinCarries = Carry (*)(Carry, Carry);

struct Block {
  std::size_t begin;
  std::size_t length;

  [[nodiscard]] std::size_t end() const { return begin + length; }
  [[nodiscard]] ConstSpan of(ConstSpan array) const { return array.slice(begin, end()); }
};

/// How many threads are worth waking for one pass over an array.
int threads_for(std::size_t length, std::size_t element_bytes);

class Chain {
  enum class State : std::uint8_t { waiting, adds, restarts };

  struct Slot {
    Carry total;
    State state;
  };

  /// What the threads of one run share.
  struct Run {
    std::size_t length;
    bool backward;
    JoinCarries join;
    std::span<Slot> slots;
    std::atomic<std::size_t> first_free = 0;
  };

 public:
  /// One thread's view of the chain, at the block that it is working on.
  class Link {
   public:
    /// Tells later blocks this one's total. If it `restarts`, earlier totals no longer count.
    void post(Carry total, bool restarts) const;

    /// Waits for the earlier blocks to post, and returns their total.
    Carry before();

    /// Settles which block this thread works on next, so that it can be prefetched. Returns how
    /// many elements away it begins, or 0 if it is not a whole block. Other threads will wait for
    /// that block, so this must come after `before`.
    std::ptrdiff_t claim_next();

    /// This thread's own, each with room for the block and one vector more.
    std::uint8_t* marks = nullptr;
    Position* positions = nullptr;
    std::byte* buffer = nullptr;
    /// No other thread is at work, so `before` never waits.
    bool alone = false;

   private:
    friend class Chain;

    /// Moves on to the claimed block, or else the first that is free. False if there is none.
    bool advance();
    [[nodiscard]] Block block(std::size_t number) const;

    Run* run_ = nullptr;
    std::size_t block_ = 0;
    std::optional<std::size_t> claimed_;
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
    Run shared{.length = length, .backward = backward_, .join = join_, .slots = layout.slots};
    parallel_for(threads, [&](std::size_t worker, int /*thread*/) {
      Link link = first_link(shared, layout, worker, start);
      link.alone = threads == 1;
      while (link.advance()) body(link.block(link.block_), link);
    });
    Link end = first_link(shared, layout, 0, start);
    end.block_ = layout.slots.size();
    return end.before();
  }

 private:
  struct Layout {
    std::span<Slot> slots;
    int threads;
    /// Each thread has `room` elements of these three.
    std::uint8_t* marks;
    Position* positions;
    std::byte* buffers;
    std::size_t room;
    std::size_t bytes;
  };

  [[nodiscard]] Layout lay_out(std::size_t length, void* memory) const;
  Link first_link(Run& run, const Layout& layout, std::size_t worker, Carry start) const;

  std::size_t element_bytes_;
  bool backward_;
  JoinCarries join_;
  Scratch scratch_;
};

}  // namespace upsweep::detail
