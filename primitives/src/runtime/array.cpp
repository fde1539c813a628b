#include "upsweep/array.hpp"

#include <utility>

#include "runtime/call.hpp"
#include "runtime/checks.hpp"

namespace upsweep {

Array::Array(detail::Queue& queue, Type type, std::size_t length)
    : queue_(queue.shared_from_this()), span_(nullptr, length, type, &queue) {
  detail::check_valid(type);
  detail::check_fits_memory(length);
  const detail::Call call(queue);
  span_.data = queue.allocate(span_.bytes());
}

Array::Array(Array&& other) noexcept
    : queue_(std::move(other.queue_)), span_(std::exchange(other.span_, {})) {}

Array& Array::operator=(Array&& other) noexcept {
  Array taken(std::move(other));
  std::swap(queue_, taken.queue_);
  std::swap(span_, taken.span_);
  return *this;
}

Array::~Array() {
  if (queue_) queue_->deallocate(span_.data, span_.bytes());
}

}  // namespace upsweep
