#include "cudart/runtime.hpp"

#include "runtime/backend.hpp"

namespace upsweep::cudart {
namespace {

Runtime& choose_runtime() {
  const Preference wanted = preference();
  if constexpr (detail::kHasCuda) {
    if (wanted != Preference::cpu && !survey_gpus().usable.empty()) return gpu_runtime();
  }
  if (wanted == Preference::cuda) {
    throw DeviceUnavailable("the device setting demands cuda, but " + survey_gpus().problem);
  }
  return host_runtime();
}

}  // namespace

Runtime& Runtime::get() {
  static Runtime& chosen = choose_runtime();
  return chosen;
}

std::string describe(int status) {
  if constexpr (detail::kHasCuda) return cuda_error_string(status);
  return status == 0 ? "no error" : detail::message("CUDA error ", status);
}

}  // namespace upsweep::cudart
