#include "reduce/backend.hpp"
#include "runtime/call.hpp"
#include "runtime/checks.hpp"
#include "upsweep/reduce.hpp"

namespace upsweep {

using namespace detail;

ReducePlan::ReducePlan(const Device& device, const ReduceConfig& config, std::size_t capacity)
    : Plan(device, config) {
  check_valid(config.type);
  check_valid(config.op);
  check_fits_memory(capacity);
  const Call call(device);
  backend_ = on_backend<ReduceBackend>(device.queue(), config);
  backend_->reserve(capacity);
}

void ReducePlan::run(ConstSpan input, Span result) const {
  Call call(device_, [=, *this] { run(input, result); });
  call.reads("input", input);
  call.writes("result", result);
  check_type("input", input.type, config_.type);
  check_shape("result", result, config_.type, 1);
  check_disjoint("result", result, "input", input);
  backend_->reserve(input.length);
  backend_->reduce(input, result);
}

}  // namespace upsweep
