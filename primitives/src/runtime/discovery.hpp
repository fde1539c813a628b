// Finding GPUs, and choosing between them and the CPU.
#pragma once

#include <cstdint>
#include <memory>

#include "runtime/queue.hpp"

namespace upsweep::detail {

enum class Stream : std::uint8_t {
  /// A new stream in the GPU's primary context.
  own,
  /// The default stream of the calling thread's context, or else of the GPU's primary context.
  callers_default,
};

/// Throws DeviceUnavailable, with the reason.
std::shared_ptr<Queue> make_gpu_queue(int ordinal, Stream stream);

std::shared_ptr<Queue> make_best_queue(Stream stream);

// Defined only in a build with CUDA.
GpuSurvey survey_cuda_gpus();
std::shared_ptr<Queue> make_cuda_queue(int ordinal, Stream stream);

}  // namespace upsweep::detail
