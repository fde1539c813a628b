// The lasting pinned buffers that copies go through.
#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <span>

#include "runtime/portable.hpp"

namespace upsweep::detail {

/// The buffers that one copy at a time uses in turn. Each is made on first use.
class StagingLane {
 public:
  /// Enough that the bus moves a buffer for much longer than the threads take to start on one.
  static constexpr std::size_t kBufferBytes = 8 * kMiB;
  /// Few enough that the shared cache holds them.
  static constexpr std::size_t kBuffers = 4;

  struct Buffer {
    std::byte* pinned = nullptr;
    /// Recorded after each copy from or to `pinned`.
    cudaEvent_t moved = nullptr;

    /// Returns once the bus is done with the buffer.
    void wait() const;
    [[nodiscard]] bool is_idle() const;
  };

  /// The next buffer in turn, which may still be on the bus.
  const Buffer& next_buffer();

  /// A second stream, on which results return while the first brings more input.
  [[nodiscard]] cudaStream_t way_back();

 private:
  friend class StagingLanes;

  [[nodiscard]] bool is_idle() const;

  std::array<Buffer, kBuffers> buffers_;
  std::size_t next_ = 0;
  cudaStream_t way_back_ = nullptr;
  cudaStream_t last_user_ = nullptr;
  bool taken_ = false;
};

/// A context's lanes. Their number bounds the pinned memory; further copies wait their turn.
class StagingLanes {
 public:
  class Lease {
   public:
    Lease(StagingLanes& lanes, cudaStream_t stream);
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease();

    StagingLane* operator->() const { return lane_; }

    /// Whether another copy holds a lane just now.
    [[nodiscard]] bool has_company() const { return lanes_.leases_ > 1; }

   private:
    StagingLanes& lanes_;
    StagingLane* lane_ = nullptr;
  };

 private:
  /// Null if all are taken.
  StagingLane* best_for(cudaStream_t stream);

  std::mutex mutex_;
  std::condition_variable lane_freed_;
  std::array<StagingLane, 4> lanes_;
  std::atomic<int> leases_ = 0;
};

}  // namespace upsweep::detail
