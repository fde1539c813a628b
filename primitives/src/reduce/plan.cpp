#include "reduce/backend.hpp"
#include "runtime/call.hpp"
#include "runtime/checks.hpp"
#include "runtime/offsets.hpp"
#include "scan/checks.hpp"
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

void ReducePlan::run_by_offsets(ConstSpan input, ConstSpan offsets, Span results) const {
  Call call(device_, [=, *this] { run_by_offsets(input, offsets, results); });
  call.reads("input", input);
  check_type("input", input.type, config_.type);
  check_offsets(call, offsets);
  check_shape("results", results, config_.type, offsets.length - 1);
  check_output(call, {"results", results}, {{"input", input}, {"offsets", offsets}});
  backend_->reserve(input.length);
  backend_->reduce_by_offsets(input, offsets, results);
}

void ReducePlan::run_by_key(ConstSpan keys, ConstSpan input, Span unique_keys, Span results,
                            Span count) const {
  Call call(device_, [=, *this] { run_by_key(keys, input, unique_keys, results, count); });
  call.reads("input", input);
  check_type("input", input.type, config_.type);
  check_keys(call, keys, input.length);
  check_type("unique keys", unique_keys.type, keys.type);
  check_type("results", results.type, config_.type);
  const Argument keys_in{"keys", keys};
  const Argument keys_out{"unique keys", unique_keys};
  check_output(call, keys_out, {keys_in, {"input", input}});
  check_output(call, {"results", results}, {keys_in, {"input", input}, keys_out});
  check_count(call, count, {keys_in, {"input", input}, keys_out, {"results", results}});
  if (input.length == 0) return device_.fill_bytes(count, 0);
  backend_->reserve(input.length);
  backend_->reduce_by_key({keys, input, unique_keys, results, count});
}

}  // namespace upsweep
