#include "spmv/market/blocks.hpp"

#include <system_error>

#include "runtime/portable.hpp"
#include "upsweep/device.hpp"

namespace upsweep::detail::market {
namespace {

constexpr std::size_t kBlockBytes = 128 * kKiB;

}  // namespace

std::string_view Blocks::next() {
  if (ended_) return {};
  std::unique_lock lock(mutex_);
  const std::size_t block = asked_for_++;
  if (ahead_.joinable()) {
    changed_.notify_one();
    changed_.wait(lock, [&] { return filled_ > block; });
  } else if (fill(filled_++) && is_gzipped() && max_threads() > 1) {
    try {
      ahead_ = std::jthread([this](const std::stop_token& stop) { run_ahead(stop); });
    } catch (const std::system_error& error) {
      ended_ = true;
      throw Unreadable(std::string("no thread to decompress it: ") + error.what());
    }
  }
  const Slot& slot = ring_[block % ring_.size()];
  ended_ = slot.text.size() < kBlockBytes;
  if (slot.failure) std::rethrow_exception(slot.failure);
  return slot.text;
}

bool Blocks::fill(std::size_t block) {
  Slot& slot = ring_[block % ring_.size()];
  slot.text = {};
  try {
    if (!slot.memory) slot.memory = std::make_unique_for_overwrite<char[]>(kBlockBytes);
    slot.text = {slot.memory.get(), source_.read({slot.memory.get(), kBlockBytes})};
  } catch (...) {
    slot.failure = std::current_exception();
  }
  return slot.text.size() == kBlockBytes;
}

void Blocks::run_ahead(const std::stop_token& stop) {
  // The block that was asked for last is still in use.
  const auto has_room = [this] { return filled_ + 1 < asked_for_ + ring_.size(); };
  std::unique_lock lock(mutex_);
  for (bool more = true; more && changed_.wait(lock, stop, has_room);) {
    lock.unlock();
    more = fill(filled_);
    lock.lock();
    ++filled_;
    changed_.notify_one();
  }
}

}  // namespace upsweep::detail::market
