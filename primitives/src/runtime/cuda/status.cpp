#include "runtime/cuda/status.hpp"

#include "runtime/message.hpp"
#include "upsweep/errors.hpp"

namespace upsweep::detail {
namespace {

// The codes after which, as driver_types.h says, any further work in the context fails too.
bool is_fatal(cudaError_t status) {
  switch (status) {
    case cudaErrorAssert:
    case cudaErrorContextIsDestroyed:
    case cudaErrorDeviceUninitialized:
    case cudaErrorECCUncorrectable:
    case cudaErrorHardwareStackError:
    case cudaErrorIllegalAddress:
    case cudaErrorIllegalInstruction:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorInvalidPc:
    case cudaErrorLaunchFailure:
    case cudaErrorLaunchTimeout:
    case cudaErrorMisalignedAddress:
    case cudaErrorNvlinkUncorrectable:
      return true;
    default:
      return false;
  }
}

}  // namespace

void throw_status(cudaError_t status, std::string_view action) {
  cudaGetLastError();  // or CUB would report this error again after its next launch
  const std::string text =
      message(cudaGetErrorString(status), " while ", action, " (", cudaGetErrorName(status), ")");
  if (status == cudaErrorMemoryAllocation) throw OutOfMemory(text);
  if (is_fatal(status)) throw DeviceLost("the GPU is lost: " + text);
  throw Error(text);
}

}  // namespace upsweep::detail
