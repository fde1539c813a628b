#include "upsweep/device.hpp"

#include <utility>

#include "runtime/call.hpp"
#include "runtime/checks.hpp"
#include "runtime/discovery.hpp"

namespace upsweep {

using detail::Call;

Device::Device(std::shared_ptr<detail::Queue> queue) : queue_(std::move(queue)) {}

Device Device::best() { return Device(detail::make_best_queue(detail::Stream::own)); }

Device Device::cpu() { return Device(detail::make_cpu_queue()); }

Device Device::cuda(int ordinal) {
  return Device(detail::make_gpu_queue(ordinal, detail::Stream::own));
}

Device Device::on_default_stream() {
  return Device(detail::make_best_queue(detail::Stream::callers_default));
}

Device Device::fork() const { return Device(queue_->fork()); }

bool Device::is_gpu() const { return queue_->is_gpu(); }

std::string Device::name() const { return queue_->name(); }

Counters Device::counters() const { return queue_->counters(); }

Array Device::allocate(Type type, std::size_t length) const { return {*queue_, type, length}; }

Array Device::zeros(Type type, std::size_t length) const {
  Array array = allocate(type, length);
  fill_bytes(array, 0);
  return array;
}

Array Device::copy_of(const HostArray& source) const {
  Array array = allocate(source.type(), source.length());
  upload(source, array);
  return array;
}

void Device::upload(const HostArray& source, Span destination) const {
  const Call call(*this);
  call.writes("destination", destination);
  detail::check_shape("destination", destination, source.type(), source.length());
  queue_->upload(source, destination.data);
}

void Device::download(ConstSpan source, const HostArray& destination) const {
  Call call(*this);
  call.reads("source", source);
  detail::check_type("destination", destination.type(), source.type);
  detail::check_length("destination", destination.length(), source.length);
  queue_->download(source.data, destination);
}

void Device::copy(ConstSpan source, Span destination) const {
  Call call(*this, [=, *this] { copy(source, destination); });
  call.reads("source", source);
  call.writes("destination", destination);
  detail::check_shape("destination", destination, source.type, source.length);
  detail::check_same_or_disjoint("destination", destination, "source", source);
  if (source.length > 0 && source.data != destination.data) {
    queue_->copy(source.data, destination.data, source.bytes());
  }
}

void Device::fill_bytes(Span destination, std::uint8_t byte) const {
  const Call call(*this, [=, *this] { fill_bytes(destination, byte); });
  call.writes("destination", destination);
  if (destination.length > 0) queue_->fill(destination.data, byte, destination.bytes());
}

void Device::synchronize() const {
  detail::refuse_while_recording("a wait");
  queue_->synchronize();
}

void Device::trim() const noexcept { queue_->free_shared_scratch(); }

}  // namespace upsweep
