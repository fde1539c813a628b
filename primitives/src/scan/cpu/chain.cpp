#include "scan/cpu/chain.hpp"

#include <hwy/cache_control.h>

#include <thread>

namespace upsweep::detail {

int threads_for(std::size_t length, std::size_t element_bytes) {
  // Narrow elements take as long as ints.
  const std::size_t mebibytes = length * std::max<std::size_t>(element_bytes, 4) / kMiB;
  // One core gets through about two while the others wake.
  if (mebibytes <= 2) return 1;
  return static_cast<int>(std::min<std::size_t>(mebibytes, pool_threads()));
}

void Chain::Link::post(Carry total, bool restarts) const {
  Slot& slot = run_->slots[block_];
  slot.total = total;
  std::atomic_ref(slot.state)
      .store(restarts ? State::restarts : State::adds, std::memory_order_release);
}

Carry Chain::Link::before() {
  // A block takes microseconds. A longer wait means that its thread has lost its core.
  constexpr int kSpins = 1000;
  for (; joined_ < block_; ++joined_) {
    Slot& slot = run_->slots[joined_];
    const std::atomic_ref state(slot.state);
    for (int spins = 0; state.load(std::memory_order_acquire) == State::waiting;) {
      if (spins == kSpins) {
        std::this_thread::yield();
      } else {
        hwy::Pause();
        ++spins;
      }
    }
    carry_ = state.load() == State::restarts ? slot.total : run_->join(carry_, slot.total);
  }
  return carry_;
}

std::ptrdiff_t Chain::Link::claim_next() {
  claimed_ = run_->first_free++;
  if (*claimed_ >= run_->length / kBlockLength) return 0;
  return static_cast<std::ptrdiff_t>(block(*claimed_).begin - block(block_).begin);
}

bool Chain::Link::advance() {
  block_ = claimed_ ? *claimed_ : run_->first_free++;
  claimed_.reset();
  return block_ < run_->slots.size();
}

Block Chain::Link::block(std::size_t number) const {
  const std::size_t done = number * kBlockLength;
  const std::size_t length = std::min(kBlockLength, run_->length - done);
  return {.begin = run_->backward ? run_->length - done - length : done, .length = length};
}

Chain::Layout Chain::lay_out(std::size_t length, void* memory) const {
  constexpr std::size_t kVectorBytes = 64;
  const std::size_t blocks = ceil_div(length, kBlockLength);
  const int threads = threads_for(length, element_bytes_);
  const std::size_t room = round_up(std::min(length, kBlockLength), kVectorBytes) + kVectorBytes;
  Carver carver(memory);
  return {.slots = {carver.take<Slot>(blocks), blocks},
          .threads = threads,
          .marks = carver.take<std::uint8_t>(threads * room),
          .positions = carver.take<Position>(threads * room),
          .buffers = carver.take<std::byte>(threads * room * element_bytes_),
          .room = room,
          .bytes = carver.bytes()};
}

Chain::Link Chain::first_link(Run& run, const Layout& layout, std::size_t worker,
                              Carry start) const {
  Link link;
  link.marks = layout.marks + (worker * layout.room);
  link.positions = layout.positions + (worker * layout.room);
  link.buffer = layout.buffers + (worker * layout.room * element_bytes_);
  link.run_ = &run;
  link.carry_ = start;
  return link;
}

}  // namespace upsweep::detail
