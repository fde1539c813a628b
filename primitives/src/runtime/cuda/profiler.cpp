#include "runtime/profiler.hpp"

#include <nvtx3/nvToolsExt.h>

namespace upsweep::detail {
namespace {

nvtxDomainHandle_t domain() {
  static auto* const handle = nvtxDomainCreateA("Upsweep");
  return handle;
}

}  // namespace

bool is_profiled() { return domain() != nullptr; }

void push_range(const std::string& name) {
  nvtxEventAttributes_t range{};
  range.version = NVTX_VERSION;
  range.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  range.messageType = NVTX_MESSAGE_TYPE_ASCII;
  range.message.ascii = name.c_str();
  nvtxDomainRangePushEx(domain(), &range);
}

void pop_range() noexcept { nvtxDomainRangePop(domain()); }

}  // namespace upsweep::detail
