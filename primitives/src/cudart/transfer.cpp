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

/// Moves between host data without gaps and the end that is no array.
void move_packed(Stream& stream, const End& to, const End& from, const HostArray& packed,
                 Area area) {
  const End& other = from.is_array() ? to : from;
  // Pinned and managed memory need no staging, only the stream's earlier work.
  if (other.host_can_reach()) stream.synchronize();
  const std::shared_ptr<Stream> on_host = host_runtime().stream(0);
  Stream& mover = other.host_can_reach() ? *on_host : stream;
  if (!to.has_gaps() && !from.has_gaps()) area = {.width = packed.bytes(), .rows = 1};
  const Pitched memory{other.memory().data, area.rows == 1 ? area.width : other.memory().pitch};
  if (from.is_array()) {
    mover.upload(packed, memory, area);
  } else {
    mover.download(memory, packed, area);
  }
}

void copy_with_array(Stream& stream, const End& to, const End& from, Area area) {
  const End& array = from.is_array() ? from : to;
  const bool both = from.is_array() && to.is_array();
  if (!both && !array.has_gaps()) {
    move_packed(stream, to, from, array.bytes(), area);
    return;
  }
  const std::size_t bytes = area.width * area.rows;
  const auto buffer = std::make_unique_for_overwrite<std::byte[]>(bytes);
  if (from.is_array()) from.pack(buffer.get());
  if (both) {
    stream.synchronize();
  } else {
    move_packed(stream, to, from, HostView(buffer.get(), bytes, Type::u8), area);
  }
  if (to.is_array()) to.unpack(buffer.get());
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
