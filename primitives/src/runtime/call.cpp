#include "runtime/call.hpp"

#include <algorithm>
#include <cstdint>
#include <exception>
#include <new>
#include <string>
#include <utility>

#include "runtime/backend.hpp"
#include "runtime/checks.hpp"
#include "runtime/profiler.hpp"
#include "runtime/tape.hpp"
#include "upsweep/recording.hpp"

namespace upsweep::detail {
namespace {

/// The pairs of a fork and an ancestor that it has read, which no queue's readers can outnumber.
std::atomic<std::size_t> reading_pairs = 0;

void check_address(std::string_view name, ConstSpan span) {
  check_valid(span.type);
  require(span.length <= kMaxLength, name, ": no array has ", span.length, " elements");
  if (span.length == 0) return;
  require(span.data != nullptr, name, ": is null");
  require(reinterpret_cast<std::uintptr_t>(span.data) % size_of(span.type) == 0, name,
          ": is not aligned to its ", size_of(span.type), "-byte elements");
}

/// "void upsweep::ScanPlan::run(ConstSpan, Span) const" becomes "ScanPlan::run".
std::string short_name(std::string_view signature) {
  std::string_view name = signature.substr(0, signature.find('('));
  name.remove_prefix(name.rfind(' ') + 1);
  for (const std::string_view scope : {"upsweep::", "detail::", "{anonymous}::"}) {
    if (name.starts_with(scope)) name.remove_prefix(scope.size());
  }
  return std::string(name);
}

}  // namespace

void refuse_while_recording(std::string_view what) {
  if (Tape::current != nullptr) throw NotRecordable(message(what, " cannot be recorded"));
}

Call::Call(Queue& queue, Where where)
    : queue_(queue),
      lock_(queue.call_mutex_),
      previous_context_(queue.enter()),
      function_(where.function_name()) {
  try {
    if (!queue_.is_capturing()) queue_.order_after_readers();
    if constexpr (kHasCuda) {
      has_range_ = queue_.open_calls_ == 0 && is_profiled();
      if (has_range_) push_range(short_name(function_));
    }
  } catch (...) {
    queue_.leave(previous_context_);
    throw;
  }
  is_recorded_ = queue_.open_calls_++ == 0 && Tape::current != nullptr;
  if (is_recorded_) exceptions_before_ = std::uncaught_exceptions();
}

Call::~Call() {
  if (again_ && std::uncaught_exceptions() == exceptions_before_) {
    try {
      Tape::current->steps.push_back(std::move(again_));
    } catch (const std::bad_alloc&) {
      Tape::current->has_gap = true;
    }
  }
  if constexpr (kHasCuda) {
    if (has_range_) pop_range();
  }
  --queue_.open_calls_;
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
  check_recordable();
  check_address(name, span);
  if (span.owner != nullptr) reads(name, *span.owner);
}

void Call::reads(std::string_view name, Queue& owner) {
  check_recordable();
  if (&owner == &queue_) return;
  require(is_ancestor(owner), name, ": belongs to another device");
  if (queue_.is_capturing()) return;  // each replay is ordered as a whole
  if (Tape* tape = Tape::current; tape && std::ranges::count(tape->ancestors, &owner) == 0) {
    tape->ancestors.push_back(&owner);
  }

  auto& seen = queue_.ancestor_calls_seen_;
  auto entry = std::ranges::find_if(seen, [&](const auto& pair) { return pair.first == &owner; });
  if (entry == seen.end()) {
    seen.reserve(seen.size() + 1);
    const std::scoped_lock lock(owner.readers_mutex_);
    owner.readers_.reserve(reading_pairs + 1);  // the destructor cannot report a lack of memory
    ++reading_pairs;
    entry = seen.emplace(seen.end(), &owner, 0);
  }
  read_ancestors_.push_back(&owner);
  const std::uint64_t calls = owner.calls_;
  if (entry->second != calls) queue_.order_after(owner);
  entry->second = calls;
}

void Call::writes(std::string_view name, ConstSpan span) const {
  check_recordable();
  check_address(name, span);
  if (span.owner == nullptr || span.owner == &queue_) return;
  require(!is_ancestor(*span.owner), name, ": a fork may read its parent's arrays, not write them");
  throw InvalidArgument(message(name, ": belongs to another device"));
}

void Call::check_recordable() const {
  if (!is_recorded_) return;
  if (!again_) refuse_while_recording(short_name(function_));
  if (Tape::current->queue != &queue_) refuse_while_recording("a call on another device");
}

bool Call::is_ancestor(const Queue& other) const {
  const Queue* ancestor = queue_.parent_.get();
  while (ancestor != nullptr && ancestor != &other) ancestor = ancestor->parent_.get();
  return ancestor != nullptr;
}

void Queue::retire() noexcept {
  free_shared_scratch();
  reading_pairs -= std::exchange(ancestor_calls_seen_, {}).size();
  for (Queue* ancestor = parent_.get(); ancestor != nullptr; ancestor = ancestor->parent_.get()) {
    const std::scoped_lock lock(ancestor->readers_mutex_);
    std::erase(ancestor->readers_, this);
  }
}

void Queue::order_after_readers() {
  if (!has_readers_) return;
  const std::scoped_lock lock(readers_mutex_);
  for (Queue* reader : readers_) order_after(*reader);
  readers_.clear();
  has_readers_ = false;
}

}  // namespace upsweep::detail
