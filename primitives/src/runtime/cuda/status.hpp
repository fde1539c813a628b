// CUDA's status codes as exceptions.
#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

namespace upsweep::detail {

/// Throws OutOfMemory, DeviceLost or Error.
[[noreturn]] void throw_status(cudaError_t status, std::string_view action);

/// `action` completes "while ...", as in "copying to the GPU".
inline void check(cudaError_t status, std::string_view action) {
  if (status != cudaSuccess) [[unlikely]] {
    throw_status(status, action);
  }
}

}  // namespace upsweep::detail
