#include "scan/cpu/short_scan.hpp"

#include <tuple>

#include "runtime/checks.hpp"
#include "runtime/window.hpp"
#include "scan/cpu/kernels.hpp"

namespace upsweep::detail {

void short_scan(const HostArray& data, Op op, bool exclusive) {
  require(data.length() <= kBlockLength, "data: needs a plan");
  const auto kernels = BlockKernels::of({.type = data.type(), .op = op, .exclusive = exclusive});
  const Window window(data, Access::write);
  std::ignore =
      kernels->scan({window.data(), window.data(), nullptr, data.length(), 0}, kernels->start());
}

}  // namespace upsweep::detail
