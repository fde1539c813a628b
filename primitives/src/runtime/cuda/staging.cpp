#include "runtime/cuda/staging.hpp"

#include <algorithm>

#include "runtime/cuda/status.hpp"
#include "runtime/window.hpp"
#include "upsweep/errors.hpp"

namespace upsweep::detail {
namespace {

/// A short copy is cut finer, so that the bus and the threads still overlap.
std::size_t piece_bytes(std::size_t bytes) {
  return std::clamp(round_up(bytes / 4, 256 * kKiB), kMiB, Staging::kBufferBytes);
}

}  // namespace

class Staging::Lease {
 public:
  explicit Lease(Staging& staging) : staging_(staging) {
    std::unique_lock lock(staging.mutex_);
    staging.lane_freed_.wait(lock, [&] {
      lane_ = std::ranges::find(staging.lanes_, false, &Lane::taken);
      return lane_ != staging.lanes_.end();
    });
    lane_->taken = true;
  }
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease() {
    const std::scoped_lock lock(staging_.mutex_);
    lane_->taken = false;
    staging_.lane_freed_.notify_one();
  }

  Buffer& next_buffer() { return lane_->next_buffer(); }

 private:
  Staging& staging_;
  Lane* lane_ = nullptr;
};

Staging::Buffer& Staging::Lane::next_buffer() {
  Buffer& buffer = buffers[next++ % kBuffersPerLane];
  if (buffer.moved == nullptr) {
    check(cudaEventCreateWithFlags(&buffer.moved, cudaEventDisableTiming), "creating an event");
  }
  if (buffer.pinned == nullptr) {
    check(cudaMallocHost(&buffer.pinned, kBufferBytes), "allocating pinned memory");
  }
  check(cudaEventSynchronize(buffer.moved), "waiting for a copy");
  return buffer;
}

void Staging::upload(const HostArray& source, void* destination, cudaStream_t stream) {
  Lease lane(*this);
  const std::size_t piece = piece_bytes(source.bytes());
  for (std::size_t at = 0; at < source.bytes(); at += piece) {
    const std::size_t size = std::min(piece, source.bytes() - at);
    const Buffer& buffer = lane.next_buffer();
    read_host(source, at, size, buffer.pinned);
    check(cudaMemcpyAsync(static_cast<std::byte*>(destination) + at, buffer.pinned, size,
                          cudaMemcpyHostToDevice, stream),
          "copying to the GPU");
    check(cudaEventRecord(buffer.moved, stream), "copying to the GPU");
  }
}

void Staging::download(const void* source, const HostArray& destination, cudaStream_t stream,
                       const std::function<void()>& before_first_write) {
  Lease lane(*this);
  const std::size_t piece = piece_bytes(destination.bytes());
  const std::size_t pieces = ceil_div(destination.bytes(), piece);
  const auto size_of_piece = [&](std::size_t i) {
    return std::min(piece, destination.bytes() - (i * piece));
  };

  // Every buffer is in hand before the first write, so running out of memory changes nothing.
  std::array<const Buffer*, kBuffersPerLane> buffers{};
  const std::size_t depth = std::min(pieces, kBuffersPerLane);
  for (std::size_t i = 0; i < depth; ++i) buffers[i] = &lane.next_buffer();

  const auto request = [&](std::size_t i) {
    const Buffer& buffer = *buffers[i % depth];
    check(cudaMemcpyAsync(buffer.pinned, static_cast<const std::byte*>(source) + (i * piece),
                          size_of_piece(i), cudaMemcpyDeviceToHost, stream),
          "copying from the GPU");
    check(cudaEventRecord(buffer.moved, stream), "copying from the GPU");
  };
  for (std::size_t i = 0; i < depth; ++i) request(i);
  check(cudaEventSynchronize(buffers[0]->moved), "waiting for the GPU");
  before_first_write();

  try {
    for (std::size_t i = 0; i < pieces; ++i) {
      check(cudaEventSynchronize(buffers[i % depth]->moved), "copying from the GPU");
      write_host(buffers[i % depth]->pinned, destination, i * piece, size_of_piece(i));
      if (i + depth < pieces) request(i + depth);
    }
  } catch (const Error& error) {
    throw PartlyWritten(error.what() + std::string("; the host array is partly overwritten"));
  }
}

}  // namespace upsweep::detail
