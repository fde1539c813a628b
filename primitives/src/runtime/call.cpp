#include "runtime/call.hpp"

#include <algorithm>
#include <cstdint>

#include "runtime/checks.hpp"

namespace upsweep::detail {
namespace {

void check_address(std::string_view name, ConstSpan span) {
  check_valid(span.type);
  require(span.length <= kMaxLength, name, ": no array has ", span.length, " elements");
  if (span.length == 0) return;
  require(span.data != nullptr, name, ": is null");
  require(reinterpret_cast<std::uintptr_t>(span.data) % size_of(span.type) == 0, name,
          ": is not aligned to its ", size_of(span.type), "-byte elements");
}

}  // namespace

Call::Call(Queue& queue)
    : queue_(queue), lock_(queue.call_mutex_), previous_context_(queue.enter()) {
  try {
    queue_.order_after_readers();
  } catch (...) {
    queue_.leave(previous_context_);
    throw;
  }
}

Call::~Call() {
  // Only now is all the work enqueued that the owners' next calls must wait for.
  for (Queue* owner : read_ancestors_) {
    const std::scoped_lock lock(owner->readers_mutex_);
    if (std::ranges::count(owner->readers_, &queue_) == 0) owner->readers_.push_back(&queue_);
    owner->has_readers_ = true;
  }
  ++queue_.calls_;
  queue_.leave(previous_context_);
}

void Call::reads(std::string_view name, ConstSpan span) {
  check_address(name, span);
  if (span.owner != nullptr) reads(name, *span.owner);
}

void Call::reads(std::string_view name, Queue& owner) {
  if (&owner == &queue_) return;
  require(is_ancestor(owner), name, ": belongs to another device");
  read_ancestors_.push_back(&owner);

  auto& seen = queue_.ancestor_calls_seen_;
  auto entry = std::ranges::find_if(seen, [&](const auto& pair) { return pair.first == &owner; });
  if (entry == seen.end()) entry = seen.emplace(entry, &owner, 0);
  const std::uint64_t calls = owner.calls_;
  if (entry->second != calls) queue_.order_after(owner);
  entry->second = calls;
}

void Call::writes(std::string_view name, ConstSpan span) const {
  check_address(name, span);
  if (span.owner == nullptr || span.owner == &queue_) return;
  require(!is_ancestor(*span.owner), name, ": a fork may read its parent's arrays, not write them");
  throw InvalidArgument(message(name, ": belongs to another device"));
}

bool Call::is_ancestor(const Queue& other) const {
  const Queue* ancestor = queue_.parent_.get();
  while (ancestor != nullptr && ancestor != &other) ancestor = ancestor->parent_.get();
  return ancestor != nullptr;
}

}  // namespace upsweep::detail
