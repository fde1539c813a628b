#include "compact/backend.hpp"
#include "runtime/call.hpp"
#include "runtime/checks.hpp"
#include "scan/flags.hpp"
#include "upsweep/compact.hpp"

namespace upsweep {

using namespace detail;

CompactPlan::CompactPlan(const Device& device, const CompactConfig& config, std::size_t capacity)
    : Plan(device, config) {
  check_valid(config.type);
  check_fits_memory(capacity);
  const Call call(device);
  backend_ = on_backend<CompactBackend>(device.queue(), config);
  backend_->reserve(capacity);
}

void CompactPlan::run(ConstSpan input, ConstSpan flags, Span output, Span count) const {
  Call call(device_, [=, *this] { run(input, flags, output, count); });
  call.reads("input", input);
  call.writes("output", output);
  call.writes("count", count);
  check_type("input", input.type, config_.type);
  check_type("output", output.type, config_.type);
  check_flags(call, flags, input.length, output);
  check_shape("count", count, Type::i64, 1);
  if (config_.backward || output.data != input.data) {
    check_disjoint("output", output, "input", input);
  }
  check_disjoint("count", count, "input", input);
  check_disjoint("count", count, "flags", flags);
  check_disjoint("count", count, "output", output);
  if (input.length == 0) {
    device_.fill_bytes(count, 0);
    return;
  }
  backend_->reserve(input.length);
  backend_->compact(input, flags, output, count.as<std::uint64_t>());
}

}  // namespace upsweep
