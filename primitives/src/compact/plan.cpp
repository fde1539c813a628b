#include <algorithm>
#include <cstring>

#include "compact/backend.hpp"
#include "runtime/call.hpp"
#include "runtime/checks.hpp"
#include "scan/checks.hpp"
#include "upsweep/compact.hpp"

namespace upsweep {

using namespace detail;

namespace {

void check_sides(Call& call, const CompactConfig& config, ConstSpan input, const Argument& output) {
  call.reads("input", input);
  call.writes(output.name, output.span);
  check_type("input", input.type, config.type);
  check_type(output.name, output.span.type, config.type);
  if (config.backward || output.span.data != input.data) {
    check_disjoint(output.name, output.span, "input", input);
  }
}

}  // namespace

CompactPlan::CompactPlan(const Device& device, const CompactConfig& config, std::size_t capacity)
    : Plan(device, config) {
  check_valid(config.type);
  check_fits_memory(capacity);
  const Call call(device);
  backend_ = on_backend<CompactBackend>(device.queue(), config);
  backend_->reserve(capacity);
}

bool CompactPlan::prepare(std::size_t length, Span count) const {
  if (length == 0) device_.fill_bytes(count, 0);
  backend_->reserve(length);
  return length > 0;
}

void CompactPlan::run(ConstSpan input, ConstSpan flags, Span output, Span count,
                      std::optional<ConstSpan> limit) const {
  Call call(device_, [=, *this] { run(input, flags, output, count, limit); });
  check_sides(call, config_, input, {"output", output});
  check_flags(call, flags, input.length);
  check_disjoint("output", output, "flags", flags);
  check_count(call, count, {{"input", input}, {"flags", flags}, {"output", output}});
  if (limit) {
    call.reads("limit", *limit);
    check_shape("limit", *limit, Type::i64, 1);
    check_disjoint("output", output, "limit", *limit);
  }
  if (!prepare(input.length, count)) return;
  backend_->keep_flagged(
      input, flags, limit ? limit->as<std::int64_t>() : nullptr,
      {output, count, "compact: the output is too short for the flagged elements"});
}

void CompactPlan::run_if(ConstSpan input, Comparison comparison, const void* value, Span output,
                         Span count) const {
  require(value != nullptr, "value: is null");
  std::uint64_t copy = 0;
  std::memcpy(&copy, value, size_of(config_.type));
  Call call(device_, [=, *this] { run_if(input, comparison, &copy, output, count); });
  require(comparison <= Comparison::not_equal, "comparison: not a comparison");
  check_sides(call, config_, input, {"output", output});
  check_count(call, count, {{"input", input}, {"output", output}});
  if (!prepare(input.length, count)) return;
  backend_->keep_if(input, comparison, value,
                    {output, count, "select: the output is too short for the selected elements"});
}

void CompactPlan::run_indices(ConstSpan flags, Span indices, Span count) const {
  Call call(device_, [=, *this] { run_indices(flags, indices, count); });
  check_flags(call, flags, flags.length);
  check_holds("indices", indices.type, std::max<std::size_t>(flags.length, 1) - 1);
  check_type("indices", indices.type, config_.type);
  check_output(call, {"indices", indices}, {{"flags", flags}});
  check_count(call, count, {{"flags", flags}, {"indices", indices}});
  if (!prepare(flags.length, count)) return;
  backend_->list_indices(flags, {indices, count, "indices of flags: the output is too short"});
}

void CompactPlan::partition(ConstSpan input, ConstSpan flags, Span kept, Span rest,
                            Span count) const {
  Call call(device_, [=, *this] { partition(input, flags, kept, rest, count); });
  check_sides(call, config_, input, {"kept", kept});
  check_flags(call, flags, input.length);
  check_disjoint("kept", kept, "flags", flags);
  check_type("rest", rest.type, config_.type);
  check_output(call, {"rest", rest}, {{"input", input}, {"flags", flags}, {"kept", kept}});
  check_count(call, count, {{"input", input}, {"flags", flags}, {"kept", kept}, {"rest", rest}});
  if (!prepare(input.length, count)) return;
  backend_->partition(input, flags,
                      {kept, count, "partition: an output is too short for its elements"}, rest);
}

void CompactPlan::unique(ConstSpan input, Span output, Span count) const {
  Call call(device_, [=, *this] { unique(input, output, count); });
  check_sides(call, config_, input, {"output", output});
  check_count(call, count, {{"input", input}, {"output", output}});
  if (!prepare(input.length, count)) return;
  backend_->encode_runs(input, {output, count, "unique: the output is too short for the runs"}, {});
}

void CompactPlan::run_length_encode(ConstSpan input, Span values, Span lengths, Span count) const {
  Call call(device_, [=, *this] { run_length_encode(input, values, lengths, count); });
  check_sides(call, config_, input, {"values", values});
  check_holds("lengths", lengths.type, input.length);
  check_output(call, {"lengths", lengths}, {{"input", input}, {"values", values}});
  check_count(call, count, {{"input", input}, {"values", values}, {"lengths", lengths}});
  if (!prepare(input.length, count)) return;
  const Span room = values.slice(0, std::min(values.length, lengths.length));
  backend_->encode_runs(
      input, {room, count, "run-length encode: an output is too short for the runs"}, lengths);
}

}  // namespace upsweep
