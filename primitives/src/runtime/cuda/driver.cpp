#include "runtime/cuda/driver.hpp"

#include "runtime/message.hpp"
#include "upsweep/errors.hpp"

namespace upsweep::detail {
namespace {

template <class Function>
void look_up(const char* name, Function*& function, unsigned version = CUDA_VERSION) {
  function = reinterpret_cast<Function*>(driver_entry(name, version));
}

}  // namespace

void* driver_entry(const char* name, unsigned version) {
  void* address = nullptr;
  check(cudaGetDriverEntryPointByVersion(name, &address, version, cudaEnableLegacyStream),
        "loading the driver");
  if (address == nullptr) throw DeviceUnavailable(message("the driver lacks ", name));
  return address;
}

const Driver& driver() {
  static const Driver functions = [] {
    Driver found{};
    look_up("cuCtxGetCurrent", found.current_context);
    look_up("cuCtxSetCurrent", found.set_current_context);
    look_up("cuCtxGetId", found.context_id);
    look_up("cuDeviceGet", found.device);
    look_up("cuDevicePrimaryCtxRetain", found.retain_primary_context);
    look_up("cuStreamGetCtx", found.stream_context, 12000);  // later ones take a third argument
    look_up("cuMemGetAddressRange", found.address_range);
    look_up("cuPointerGetAttributes", found.pointer_attributes);
    look_up("cuMemFree", found.free_memory);
    return found;
  }();
  return functions;
}

}  // namespace upsweep::detail
