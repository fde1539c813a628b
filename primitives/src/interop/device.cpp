// The members of Device that share memory and streams with other CUDA libraries.
#include "upsweep/device.hpp"

#include <cstdint>

#include "cudart/pointer.hpp"
#include "interop/gpu.hpp"
#include "runtime/call.hpp"
#include "runtime/checks.hpp"
#include "runtime/discovery.hpp"

namespace upsweep {

using namespace detail;

Device Device::on_stream(void* stream) {
  // The values of cudaStreamLegacy and cudaStreamPerThread.
  constexpr std::uintptr_t kLegacy = 1;
  constexpr std::uintptr_t kPerThread = 2;
  const auto handle = reinterpret_cast<std::uintptr_t>(stream);
  require(handle != kPerThread, "stream: a device serves many threads, so it cannot use ",
          "cudaStreamPerThread; create a stream");
  const GpuSurvey& survey = survey_gpus();
  if constexpr (kHasCuda) {
    if (!survey.usable.empty()) {
      return Device(handle > kLegacy ? make_queue_on(stream)
                                     : make_gpu_queue(survey.usable[0], Stream::callers_default));
    }
  }
  throw DeviceUnavailable("a CUDA stream needs a GPU, but none is usable: " + survey.problem);
}

void* Device::stream() const {
  if constexpr (kHasCuda) {
    if (is_gpu()) return stream_of(as_cuda(*queue_));
  }
  return nullptr;
}

Array Device::wrap(void* address, std::size_t length, Type type) const {
  const Span span(address, length, type, queue_.get());
  const Call call(*this);
  call.writes("address", span);
  if (length > 0)
    cudart::locate("address", {.address = address}, {.bytes = span.bytes()}, is_gpu());
  return Array(span);
}

}  // namespace upsweep
