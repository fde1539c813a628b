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

/// The address of a driver function. Throws DeviceUnavailable if there is none.
void* driver_entry(const char* name, unsigned version = CUDA_VERSION);

/// One of the driver's functions that a single file needs, looked up at its first use.
#define UPSWEEP_DRIVER(function)                                                             \
  ([] {                                                                                      \
    static auto* const entry_point =                                                         \
        reinterpret_cast<decltype(&(function))>(::upsweep::detail::driver_entry(#function)); \
    return entry_point;                                                                      \
  }())

/// The runtime numbers its codes as the driver does.
inline void check(CUresult status, std::string_view action) {
  check(static_cast<cudaError_t>(status), action);
}

}  // namespace upsweep::detail
