// Every copy between host data and a GPU.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <functional>

#include "runtime/cuda/staging_lane.hpp"
#include "upsweep/host_array.hpp"

namespace upsweep::detail {

/// On the device, the data lies in rows of `width` bytes that start `pitch` bytes apart.
struct Gaps {
  std::size_t width = 0;
  std::size_t pitch = 0;

  [[nodiscard]] bool exist() const { return pitch != width; }
};

/// Data goes in pieces through pinned buffers: while the bus moves one, the pool's threads fill or
/// empty another. Data that is pinned itself goes straight to the bus.
class Staging {
 public:
  /// Returns once `source` has been read; the last buffers may still be on their way.
  void upload(const HostArray& source, void* destination, cudaStream_t stream, Gaps gaps = {});

  /// Calls `before_first_write` once the stream's earlier work has finished; if that throws,
  /// `destination` is unchanged.
  void download(const void* source, const HostArray& destination, cudaStream_t stream,
                const std::function<void()>& before_first_write, Gaps gaps = {});

  struct RoundTrip {
    /// Starts with the last piece.
    bool backward;
    /// StagingLane::kBuffers places on the device, which the pieces take in turn.
    std::byte* first_place;
    std::size_t place_pitch;
    /// Enqueues the kernels that change a piece in its place.
    std::function<void(std::byte* place, std::size_t bytes)> work;
  };

  /// Changes `data` in place, and waits for the result. The pieces before and after the one that
  /// the GPU works on are on the bus meanwhile, in both directions.
  void round_trip(const HostArray& data, const RoundTrip& trip, cudaStream_t stream);

  /// The size of the pieces of so many bytes.
  static std::size_t piece_bytes(std::size_t bytes);

 private:
  StagingLanes lanes_;
};

}  // namespace upsweep::detail
