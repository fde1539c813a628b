// Copies between pageable host memory and a GPU, through lasting pinned buffers.
#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>

#include "runtime/portable.hpp"
#include "upsweep/host_array.hpp"

namespace upsweep::detail {

/// While the bus moves one buffer, the pool's threads fill or empty the next.
class Staging {
 public:
  /// Returns once `source` has been read; the last buffers may still be on their way.
  void upload(const HostArray& source, void* destination, cudaStream_t stream);

  /// Calls `before_first_write` once the stream's earlier work has finished; if that throws,
  /// `destination` is unchanged.
  void download(const void* source, const HostArray& destination, cudaStream_t stream,
                const std::function<void()>& before_first_write);

  static constexpr std::size_t kBufferBytes = 4 * kMiB;

 private:
  static constexpr std::size_t kBuffersPerLane = 4;

  struct Buffer {
    void* pinned = nullptr;
    cudaEvent_t moved = nullptr;
  };

  /// The buffers that one copy at a time uses in turn.
  struct Lane {
    std::array<Buffer, kBuffersPerLane> buffers;
    std::size_t next = 0;
    bool taken = false;

    /// Waits until the bus is done with it.
    Buffer& next_buffer();
  };

  class Lease;

  std::mutex mutex_;
  std::condition_variable lane_freed_;
  // Their number bounds the pinned memory; further copies wait their turn.
  std::array<Lane, 4> lanes_;
};

}  // namespace upsweep::detail
