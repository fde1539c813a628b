#include "cudart/transfer.hpp"

#include <memory>

#include "runtime/checks.hpp"
#include "runtime/window.hpp"

namespace upsweep::cudart {

using namespace detail;

namespace {

enum Kind : int { kHostToHost, kHostToDevice, kDeviceToHost, kDeviceToDevice, kInferred };

/// One checked end of a transfer.
class End {
 public:
  End(std::string_view name, const Place& place, Area area, bool written, bool said_on_device)
      : place_(place), area_(area) {
    if (place.pitch < area.width) {
      throw CodedError(kInvalidPitchValue, message(name, ": its pitch is less than the width"));
    }
    require(!said_on_device || !is_array(), name, ": is a host array, not device memory");
    const Need need{pitched_length(area.width, area.rows, place.pitch), written};
    extent_ = locate(name, place.pointer, need, Runtime::get().is_gpu());
  }

  [[nodiscard]] bool is_array() const { return place_.pointer.array != nullptr; }
  [[nodiscard]] bool host_can_reach() const { return extent_.host_can_reach; }
  [[nodiscard]] bool has_gaps() const { return area_.rows > 1 && place_.pitch > area_.width; }

  [[nodiscard]] Pitched memory() const {
    return {const_cast<void*>(place_.pointer.address), place_.pitch};
  }

  /// For an end without gaps.
  [[nodiscard]] HostElements bytes() const {
    return {place_.pointer, Type::u8, area_.width * area_.rows};
  }

  void pack(std::byte* packed) const {
    for (std::size_t row = 0; row < area_.rows; ++row) {
      read_host(*place_.pointer.array, row * place_.pitch, area_.width,
                packed + (row * area_.width));
    }
  }

  void unpack(const std::byte* packed) const {
    for (std::size_t row = 0; row < area_.rows; ++row) {
      write_host(packed + (row * area_.width), *place_.pointer.array, row * place_.pitch,
                 area_.width);
    }
  }

 private:
  Place place_;
  Area area_;
  Extent extent_;
};

/// For what staging does not take: an array with gaps, or with the host at its other end.
void copy_through_buffer(Stream& stream, const End& to, const End& from, Area area) {
  const auto buffer = std::make_unique_for_overwrite<std::byte[]>(area.width * area.rows);
  const Pitched packed{buffer.get(), area.width};
  if (from.is_array()) {
    from.pack(buffer.get());
  } else {
    stream.copy(from.memory(), packed, area);
  }
  if (!to.is_array()) stream.copy(packed, to.memory(), area);
  stream.synchronize();
  if (to.is_array()) to.unpack(buffer.get());
}

void copy_with_array(Stream& stream, const End& to, const End& from, Area area) {
  const End& other = from.is_array() ? to : from;
  if (other.is_array() || from.has_gaps() || to.has_gaps()) {
    copy_through_buffer(stream, to, from, area);
    return;
  }
  // Pinned and managed memory need no staging, only the stream's earlier work.
  if (other.host_can_reach()) stream.synchronize();
  const std::shared_ptr<Stream> on_host = host_runtime().stream(0);
  Stream& mover = other.host_can_reach() ? *on_host : stream;
  if (from.is_array()) {
    mover.upload(from.bytes(), to.memory().data);
  } else {
    mover.download(from.memory().data, to.bytes());
  }
}

}  // namespace

void copy(const Place& destination, const Place& source, Area area, int kind, Order order) {
  if (kind < kHostToHost || kind > kInferred) {
    throw CodedError(kInvalidMemcpyDirection, message("kind: ", kind, " is no cudaMemcpyKind"));
  }
  const std::shared_ptr<Stream> stream = Runtime::get().stream(order.stream);
  if (area.width == 0 || area.rows == 0) return;
  const End to("dst", destination, area, true, kind == kHostToDevice || kind == kDeviceToDevice);
  const End from("src", source, area, false, kind == kDeviceToHost || kind == kDeviceToDevice);
  if (to.is_array() || from.is_array()) {
    copy_with_array(*stream, to, from, area);
    return;
  }
  stream->copy(from.memory(), to.memory(), area);
  if (order.blocking && (to.host_can_reach() || from.host_can_reach())) stream->synchronize();
}

void fill(const Place& destination, int value, Area area, Order order) {
  const std::shared_ptr<Stream> stream = Runtime::get().stream(order.stream);
  if (area.width == 0 || area.rows == 0) return;
  const End to("devPtr", destination, area, true, true);
  stream->fill(to.memory(), static_cast<std::uint8_t>(value), area);
  if (order.blocking && to.host_can_reach()) stream->synchronize();
}

}  // namespace upsweep::cudart
