// Which GPUs can run this build, and why the others cannot.
#include <cuda_runtime_api.h>

#include <filesystem>

#include "runtime/discovery.hpp"
#include "runtime/message.hpp"

namespace upsweep::detail {
namespace {

/// Machine code runs on later GPUs of its own major version, PTX on any later GPU.
bool build_runs_on(int architecture) {
  for (const int built : {UPSWEEP_CUDA_MACHINE_CODE}) {
    if (built / 10 == architecture / 10 && built <= architecture) return true;
  }
  return UPSWEEP_CUDA_PTX <= architecture;
}

std::string problem_with(int ordinal) {
  int major = 0;
  int minor = 0;
  int has_pools = 0;
  cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, ordinal);
  cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, ordinal);
  cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, ordinal);
  if (!build_runs_on((10 * major) + minor)) {
    return message("this build has no code for GPU ", ordinal, " (compute capability ", major, ".",
                   minor, ")");
  }
  return has_pools != 0 ? "" : message("GPU ", ordinal, " does not support memory pools");
}

GpuSurvey explain_no_gpu(cudaError_t status) {
  int version = 0;
  cudaDriverGetVersion(&version);
  cudaGetLastError();
  if (version == 0) {
    std::error_code unreadable;
    return {.usable = {},
            .problem = "no NVIDIA driver was found (libcuda.so.1 cannot be loaded)",
            .any_present = std::filesystem::exists("/dev/nvidiactl", unreadable)};
  }
  if (status == cudaErrorInsufficientDriver) {
    return {.usable = {},
            .problem = message("the NVIDIA driver supports CUDA ", version / 1000, ".",
                               version % 1000 / 10, ", but CUDA ", CUDART_VERSION / 1000,
                               " is needed (driver 580 or later)"),
            .any_present = true};
  }
  return {.usable = {},
          .problem = cudaGetErrorString(status),
          .any_present = status != cudaErrorNoDevice && status != cudaErrorStubLibrary};
}

}  // namespace

GpuSurvey survey_cuda_gpus() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess) return explain_no_gpu(status);
  GpuSurvey survey{.usable = {}, .problem = {}, .any_present = true};
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    if (const std::string problem = problem_with(ordinal); problem.empty()) {
      survey.usable.push_back(ordinal);
    } else {
      survey.problem += (survey.problem.empty() ? "" : "; ") + problem;
    }
  }
  return survey;
}

}  // namespace upsweep::detail
