#include "cudart/driver_api.hpp"

#include <cstdlib>

#include "cudart/runtime.hpp"
#include "kernel/compiler.hpp"
#include "kernel/state.hpp"

namespace upsweep::cudart {

using namespace detail;

namespace {

/// Such as -arch=sm_20. Code for the oldest architecture that is left runs wherever that would.
bool names_retired_architecture(const std::string& option) {
  if (!names_architecture(option)) return false;
  const long number = std::strtol(option.c_str() + (option.rfind('_') + 1), nullptr, 10);
  return number > 0 && number < kOldestArchitecture;
}

}  // namespace

DriverApi& DriverApi::get() {
  if constexpr (kHasCuda) {
    if (Runtime::get().is_gpu()) return gpu_driver_api();
  }
  throw DeviceUnavailable(message(
      "the driver API needs a GPU, and there is none: ",
      preference() == Preference::cpu ? "the device setting is cpu" : survey_gpus().problem));
}

std::shared_ptr<const Compiled> compile_for_nvrtc_api(Source source) {
  std::erase_if(source.options, names_retired_architecture);
  return Compiler::shared().compile(source);
}

std::shared_ptr<const Compiled> compile_like_nvcc(Source source) {
  std::erase_if(source.options, names_retired_architecture);
  add_standard_headers(source);
  int architecture = kOldestArchitecture;
  if constexpr (kHasCuda) {
    if (Runtime& cuda = Runtime::get(); cuda.is_gpu()) {
      architecture = architecture_of_gpu(cuda.selected());
    }
  }
  aim_at(source, architecture);
  return Compiler::shared().compile(source);
}

}  // namespace upsweep::cudart
