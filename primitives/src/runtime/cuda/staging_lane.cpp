#include "runtime/cuda/staging_lane.hpp"

#include "runtime/cuda/status.hpp"

namespace upsweep::detail {

void StagingLane::Buffer::wait() const { check(cudaEventSynchronize(moved), "waiting for a copy"); }

bool StagingLane::Buffer::is_idle() const {
  if (moved == nullptr || cudaEventQuery(moved) == cudaSuccess) return true;
  cudaGetLastError();  // or CUB would report this after its next launch
  return false;
}

const StagingLane::Buffer& StagingLane::next_buffer() {
  Buffer& buffer = buffers_[next_ % kBuffers];
  if (buffer.moved == nullptr) {
    check(cudaEventCreateWithFlags(&buffer.moved, cudaEventDisableTiming), "creating an event");
  }
  if (buffer.pinned == nullptr) {
    void* pinned = nullptr;
    check(cudaMallocHost(&pinned, kBufferBytes), "allocating pinned memory");
    buffer.pinned = static_cast<std::byte*>(pinned);
  }
  ++next_;
  return buffer;
}

cudaStream_t StagingLane::way_back() {
  if (way_back_ == nullptr) {
    check(cudaStreamCreateWithFlags(&way_back_, cudaStreamNonBlocking), "creating a stream");
  }
  return way_back_;
}

bool StagingLane::is_idle() const {
  return next_ == 0 || buffers_[(next_ - 1) % kBuffers].is_idle();
}

// An upload leaves buffers queued behind its stream's kernels, which no other stream should await.
StagingLane* StagingLanes::best_for(cudaStream_t stream) {
  StagingLane* busy = nullptr;
  for (StagingLane& lane : lanes_) {
    if (lane.taken_) continue;
    if (lane.is_idle()) {
      lane.next_ = 0;  // so that short copies never pin more than the first buffers
      return &lane;
    }
    if (lane.last_user_ == stream) return &lane;
    busy = &lane;
  }
  return busy;
}

StagingLanes::Lease::Lease(StagingLanes& lanes, cudaStream_t stream) : lanes_(lanes) {
  std::unique_lock lock(lanes.mutex_);
  lanes.lane_freed_.wait(lock, [&] {
    lane_ = lanes.best_for(stream);
    return lane_ != nullptr;
  });
  lane_->taken_ = true;
  ++lanes.leases_;
  lane_->last_user_ = stream;
}

StagingLanes::Lease::~Lease() {
  const std::scoped_lock lock(lanes_.mutex_);
  lane_->taken_ = false;
  --lanes_.leases_;
  lanes_.lane_freed_.notify_one();
}

}  // namespace upsweep::detail
