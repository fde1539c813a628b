// Objects that programs know by number, so that a bad handle is an error and not a crash.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>

#include "cudart/status.hpp"
#include "runtime/message.hpp"

namespace upsweep::cudart {

using Handle = std::size_t;

/// One count serves all tables, so a handle is valid in at most one and never comes back. It starts
/// above every 32-bit value, CUDPP_INVALID_HANDLE among them.
inline std::atomic<Handle> next_handle = Handle{1} << 32;

/// An object that is removed while a call uses it lives until that call ends.
template <class Object>
class HandleTable {
 public:
  /// A bad handle throws a CodedError with `code`.
  HandleTable(const char* kind, int code) : kind_(kind), code_(code) {}

  Handle add(std::shared_ptr<Object> object) {
    const Handle handle = next_handle++;
    const std::scoped_lock lock(mutex_);
    objects_.emplace(handle, std::move(object));
    return handle;
  }

  std::shared_ptr<Object> get(Handle handle) const {
    const std::shared_lock lock(mutex_);
    const auto entry = objects_.find(handle);
    if (entry == objects_.end()) refuse();
    return entry->second;
  }

  void remove(Handle handle) {
    // Destroying an object may wait for a GPU, so that comes after the unlocking.
    typename decltype(objects_)::node_type removed;
    const std::scoped_lock lock(mutex_);
    removed = objects_.extract(handle);
    if (removed.empty()) refuse();
  }

 private:
  [[noreturn]] void refuse() const {
    throw CodedError(code_, detail::message("the ", kind_, " handle was never created, is already ",
                                            "destroyed, or is another kind of handle"));
  }

  const char* kind_;
  int code_;
  mutable std::shared_mutex mutex_;
  std::unordered_map<Handle, std::shared_ptr<Object>> objects_;
};

}  // namespace upsweep::cudart
