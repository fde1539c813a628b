#include "scan/cpu/chain.hpp"

#include <hwy/cache_control.h>

#include <thread>

namespace upsweep::detail {

int threads_for(std::size_t length, std::size_t element_bytes) {
  // About what one core gets through while another wakes. Narrow elements take as long as ints.
  constexpr std::size_t kBytesPerThread = 1024 * kKiB;
  const std::size_t worthwhile = length * std::max<std::size_t>(element_bytes, 4) / kBytesPerThread;
  return static_cast<int>(std::clamp<std::size_t>(worthwhile, 1, pool_threads()));
}

void Chain::Link::post(Carry total, bool restarts) const {
  Slot& slot = slots_[block_];
  slot.total = total;
  std::atomic_ref(slot.state)
      .store(restarts ? State::restarts : State::adds, std::memory_order_release);
}

Carry Chain::Link::before() {
  // A block takes microseconds. A longer wait means that its thread has lost its core.
  constexpr int kSpins = 1000;
  for (; joined_ < block_; ++joined_) {
    Slot& slot = slots_[joined_];
    const std::atomic_ref state(slot.state);
    for (int spins = 0; state.load(std::memory_order_acquire) == State::waiting;) {
      if (spins == kSpins) {
        std::this_thread::yield();
      } else {
        hwy::Pause();
        ++spins;
      }
    }
    carry_ = state.load() == State::restarts ? slot.total : join_(carry_, slot.total);
  }
  return carry_;
}

Chain::Layout Chain::lay_out(std::size_t length, void* memory) const {
  constexpr std::size_t kVectorBytes = 64;
  const std::size_t blocks = ceil_div(length, kBlockLength);
  const int threads = threads_for(length, element_bytes_);
  const std::size_t marks_bytes = round_up(std::min(length, kBlockLength), kVectorBytes);
  const std::size_t buffer_bytes = (marks_bytes * element_bytes_) + kVectorBytes;
  Carver carver(memory);
  return {.slots = {carver.take<Slot>(blocks), blocks},
          .threads = threads,
          .marks = carver.take<std::uint8_t>(threads * marks_bytes),
          .buffers = carver.take<std::byte>(threads * buffer_bytes),
          .marks_bytes = marks_bytes,
          .buffer_bytes = buffer_bytes,
          .bytes = carver.bytes()};
}

Chain::Link Chain::first_link(const Layout& layout, std::size_t worker, Carry start) const {
  Link link;
  link.marks = layout.marks + (worker * layout.marks_bytes);
  link.buffer = layout.buffers + (worker * layout.buffer_bytes);
  link.slots_ = layout.slots.data();
  link.join_ = join_;
  link.carry_ = start;
  return link;
}

}  // namespace upsweep::detail
