// The driver API, reached through the runtime so that nothing links to libcuda.
#pragma once

#include <cuda.h>

#include <string_view>

#include "runtime/cuda/status.hpp"

namespace upsweep::detail {

struct Driver {
  decltype(&cuCtxGetCurrent) current_context;
  decltype(&cuCtxSetCurrent) set_current_context;
  decltype(&cuCtxGetId) context_id;
  decltype(&cuDeviceGet) device;
  decltype(&cuDevicePrimaryCtxRetain) retain_primary_context;
  decltype(&cuStreamGetCtx) stream_context;
  decltype(&cuMemGetAddressRange) address_range;
  decltype(&cuPointerGetAttributes) pointer_attributes;
  decltype(&cuMemFree) free_memory;
};

const Driver& driver();

/// The runtime numbers its codes as the driver does.
inline void check(CUresult status, std::string_view action) {
  check(static_cast<cudaError_t>(status), action);
}

}  // namespace upsweep::detail
