#include "runtime/cuda/staging.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <utility>

#include "runtime/bus_copy.hpp"
#include "runtime/cuda/driver.hpp"
#include "runtime/cuda/status.hpp"
#include "upsweep/errors.hpp"

namespace upsweep::detail {
namespace {

/// Less than this is staged in less time than it takes to ask the driver and to wait for the bus.
constexpr std::size_t kMinDirectBytes = 64 * kKiB;

/// The address of `data` if it all lies in one pinned allocation, else null.
std::byte* pinned_address(const HostArray& data) {
  void* address = data.fixed_address();
  if (address == nullptr || data.bytes() < kMinDirectBytes) return nullptr;
  const auto start = reinterpret_cast<CUdeviceptr>(address);
  unsigned memory_type = 0;
  CUdeviceptr range_start = 0;
  std::size_t range_bytes = 0;
  std::array attributes{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                        CU_POINTER_ATTRIBUTE_RANGE_SIZE};
  std::array<void*, 3> values{&memory_type, &range_start, &range_bytes};
  check(driver().pointer_attributes(attributes.size(), attributes.data(), values.data(), start),
        "checking a pointer");
  const bool pinned = memory_type == CU_MEMORYTYPE_HOST && range_start <= start &&
                      start + data.bytes() <= range_start + range_bytes;
  return pinned ? static_cast<std::byte*>(address) : nullptr;
}

constexpr const char* kCopying = "copying between the host and the GPU";

enum class Way : std::uint8_t { up, down };

/// Where the data is on the device, and how far into it a copy starts, gaps not counted.
struct DevicePlace {
  const void* start;
  std::size_t offset = 0;
  Gaps gaps = {};
};

void enqueue_copy(Way way, std::byte* host, const DevicePlace& place, std::size_t bytes,
                  cudaStream_t stream) {
  auto* const start = static_cast<std::byte*>(const_cast<void*>(place.start));
  const std::size_t end = place.offset + bytes;
  const auto [width, pitch] = place.gaps.exist() ? place.gaps : Gaps{.width = end, .pitch = end};
  // At most the rest of a row, some whole rows, and the start of another.
  for (std::size_t at = place.offset; at < end;) {
    const std::size_t column = at % width;
    const std::size_t length = std::min(width - column, end - at);
    const std::size_t rows = length == width ? (end - at) / width : 1;
    std::pair<void*, std::size_t> from(host + (at - place.offset), width);
    std::pair<void*, std::size_t> to(start + (at / width * pitch) + column, pitch);
    if (way == Way::down) std::swap(from, to);
    check(rows == 1 ? cudaMemcpyAsync(to.first, from.first, length, cudaMemcpyDefault, stream)
                    : cudaMemcpy2DAsync(to.first, to.second, from.first, from.second, width, rows,
                                        cudaMemcpyDefault, stream),
          kCopying);
    at += length * rows;
  }
}

/// Runs the part of a call that writes the caller's data.
template <class Body>
void overwriting(const Body& body) {
  try {
    body();
  } catch (const Error& error) {
    throw PartlyWritten(error.what() + std::string("; the host array is partly overwritten"));
  }
}

/// One call's pieces, and the buffers that they take in turn.
class Transfer {
 public:
  /// `pinned` is the data's address if it needs no staging.
  Transfer(StagingLanes& lanes, cudaStream_t stream, const HostArray& data,
           std::byte* pinned = nullptr, bool backward = false)
      : lane_(lanes, stream),
        data_(data),
        pinned_(pinned),
        backward_(backward),
        piece_bytes_(Staging::piece_bytes(data.bytes())),
        pieces_(ceil_div(data.bytes(), piece_bytes_)),
        depth_(std::min(pieces_, StagingLane::kBuffers)) {
    // All are in hand before the first write, so running out of memory changes nothing.
    for (std::size_t i = 0; i < depth_; ++i) buffers_[i] = &lane_->next_buffer();
  }

  [[nodiscard]] std::size_t pieces() const { return pieces_; }
  /// How many pieces can be under way at once.
  [[nodiscard]] std::size_t depth() const { return depth_; }

  [[nodiscard]] std::size_t size(std::size_t piece) const {
    return std::min(piece_bytes_, data_.bytes() - (piece * piece_bytes_));
  }

  [[nodiscard]] std::size_t offset(std::size_t piece) const {
    return backward_ ? data_.bytes() - (piece * piece_bytes_) - size(piece) : piece * piece_bytes_;
  }

  /// Reads a piece, and enqueues its copy to the device.
  void send(std::size_t piece, const DevicePlace& destination, cudaStream_t stream) const {
    buffer(piece).wait();
    if (pinned_ == nullptr) {
      copy_for_bus(data_, offset(piece), size(piece), buffer(piece).pinned, scarce());
    }
    enqueue_copy(Way::up, host_end(piece), destination, size(piece), stream);
    mark(piece, stream);
  }

  /// Enqueues the copy of a piece from the device, after what was last marked for its buffer.
  void request(std::size_t piece, const DevicePlace& source, cudaStream_t stream) const {
    check(cudaStreamWaitEvent(stream, buffer(piece).moved), "ordering two streams");
    enqueue_copy(Way::down, host_end(piece), source, size(piece), stream);
    mark(piece, stream);
  }

  /// Waits for a requested piece, and writes it.
  void receive(std::size_t piece) const {
    buffer(piece).wait();
    if (pinned_ == nullptr) {
      copy_from_bus(buffer(piece).pinned, data_, offset(piece), size(piece), scarce());
    }
  }

  void mark(std::size_t piece, cudaStream_t stream) const {
    check(cudaEventRecord(buffer(piece).moved, stream), kCopying);
  }

  [[nodiscard]] const StagingLane::Buffer& buffer(std::size_t piece) const {
    return *buffers_[piece % depth_];
  }

  [[nodiscard]] cudaStream_t way_back() const { return lane_->way_back(); }

 private:
  /// Shorter pieces would stay in the cores' own caches, so they always need pushing out.
  [[nodiscard]] Scarce scarce() const {
    return piece_bytes_ == StagingLane::kBufferBytes && lane_.has_company() ? Scarce::cores
                                                                            : Scarce::bus;
  }

  [[nodiscard]] std::byte* host_end(std::size_t piece) const {
    return pinned_ != nullptr ? pinned_ + offset(piece) : buffer(piece).pinned;
  }

  StagingLanes::Lease lane_;
  const HostArray& data_;
  std::byte* pinned_;
  bool backward_;
  std::size_t piece_bytes_;
  std::size_t pieces_;
  std::size_t depth_;
  std::array<const StagingLane::Buffer*, StagingLane::kBuffers> buffers_{};
};

}  // namespace

// A short copy is cut finer, so that the bus and the threads still overlap.
std::size_t Staging::piece_bytes(std::size_t bytes) {
  return std::clamp(round_up(bytes / 8, 256 * kKiB), kMiB, StagingLane::kBufferBytes);
}

void Staging::upload(const HostArray& source, void* destination, cudaStream_t stream, Gaps gaps) {
  if (std::byte* pinned = pinned_address(source)) {
    enqueue_copy(Way::up, pinned, {destination, 0, gaps}, source.bytes(), stream);
    check(cudaStreamSynchronize(stream), kCopying);
    return;
  }
  const Transfer transfer(lanes_, stream, source);
  for (std::size_t i = 0; i < transfer.pieces(); ++i) {
    transfer.send(i, {destination, transfer.offset(i), gaps}, stream);
  }
}

void Staging::download(const void* source, const HostArray& destination, cudaStream_t stream,
                       const std::function<void()>& before_first_write, Gaps gaps) {
  if (std::byte* pinned = pinned_address(destination)) {
    check(cudaStreamSynchronize(stream), "waiting for the GPU");
    before_first_write();
    overwriting([&] {
      enqueue_copy(Way::down, pinned, {source, 0, gaps}, destination.bytes(), stream);
      check(cudaStreamSynchronize(stream), kCopying);
    });
    return;
  }
  const Transfer transfer(lanes_, stream, destination);
  const auto request = [&](std::size_t i) {
    transfer.request(i, {source, transfer.offset(i), gaps}, stream);
  };
  for (std::size_t i = 0; i < transfer.depth(); ++i) request(i);
  transfer.buffer(0).wait();
  before_first_write();
  overwriting([&] {
    for (std::size_t i = 0; i < transfer.pieces(); ++i) {
      transfer.receive(i);
      if (i + transfer.depth() < transfer.pieces()) request(i + transfer.depth());
    }
  });
}

void Staging::round_trip(const HostArray& data, const RoundTrip& trip, cudaStream_t stream) {
  const Transfer transfer(lanes_, stream, data, pinned_address(data), trip.backward);
  cudaStream_t way_back = transfer.way_back();
  const auto start = [&](std::size_t i) {
    std::byte* place = trip.first_place + (i % StagingLane::kBuffers * trip.place_pitch);
    transfer.send(i, {place}, stream);
    trip.work(place, transfer.size(i));
    transfer.mark(i, stream);
    transfer.request(i, {place}, way_back);
  };
  start(0);
  try {
    overwriting([&] {
      for (std::size_t i = 1; i < transfer.pieces() + transfer.depth(); ++i) {
        if (i >= transfer.depth()) transfer.receive(i - transfer.depth());
        if (i < transfer.pieces()) start(i);
      }
    });
  } catch (...) {
    cudaStreamSynchronize(way_back);  // it may still be reading the places
    throw;
  }
}

}  // namespace upsweep::detail
