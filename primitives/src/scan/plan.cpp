#include "pieces/fitting.hpp"
#include "runtime/call.hpp"
#include "runtime/checks.hpp"
#include "runtime/offsets.hpp"
#include "scan/backend.hpp"
#include "scan/checks.hpp"
#include "scan/round_trip.hpp"
#include "upsweep/scan.hpp"

namespace upsweep {

using namespace detail;

namespace {

void check_sides(Call& call, Type type, ConstSpan input, Span output) {
  call.reads("input", input);
  call.writes("output", output);
  const bool widens = same_storage(input.type, Type::i32) && same_storage(type, Type::i64);
  if (!widens) check_type("input", input.type, type);
  check_shape("output", output, type, input.length);
  if (widens || output.data != input.data) check_disjoint("output", output, "input", input);
}

void check_rows(const Rows& rows, std::size_t elements) {
  require(rows.count == 1 || rows.pitch >= rows.length, "rows: the pitch, ", rows.pitch,
          ", is less than the length, ", rows.length);
  // Dividing, because the end of the last row may not fit in 64 bits.
  require(rows.length <= elements &&
              (rows.count == 1 || rows.count - 1 <= (elements - rows.length) / rows.pitch),
          "rows: ", rows.count, " of length ", rows.length, " and pitch ", rows.pitch,
          " do not fit in ", elements, " elements");
}

void scan_spans(ScanBackend& backend, ConstSpan input, Span output) {
  if (input.length == 0) return;
  backend.reserve(input.length);
  backend.scan(input, output);
}

void scan_host_array(const Device& device, ScanBackend& backend,
                     [[maybe_unused]] const ScanConfig& config, const HostArray& data) {
  const Call call(device);
  backend.reserve(data.length());
  if (backend.scan_on_host(data)) return;
  if constexpr (kHasCuda) {
    if (scan_on_round_trip(as_cuda(device.queue()), backend, config, data)) return;
  }

  Array copy = device.copy_of(data);
  backend.scan(copy, copy);
  device.download(copy, data);
}

}  // namespace

ScanPlan::ScanPlan(const Device& device, const ScanConfig& config, std::size_t capacity)
    : Plan(device, config) {
  check_valid(config.type);
  check_valid(config.op);
  check_fits_memory(capacity);
  const Call call(device);
  backend_ = on_backend<ScanBackend>(device.queue(), config);
  backend_->reserve(capacity);
}

void ScanPlan::run(ConstSpan input, Span output) const {
  Call call(device_, [=, *this] { run(input, output); });
  check_sides(call, config_.type, input, output);
  scan_spans(*backend_, input, output);
}

void ScanPlan::run(const HostArray& data) const {
  refuse_while_recording("a call on host data");
  check_type("data", data.type(), config_.type);
  check_fits_memory(data.length());
  if (data.length() == 0) return;
  whole_or_in_pieces(
      device_, device_.is_gpu() ? data.bytes() + (data.bytes() / 16) : 0,
      [&] { scan_host_array(device_, *backend_, config_, data); },
      [&](const Streaming& streaming) { streaming.scan(config_, data); });
}

void ScanPlan::run_rows(ConstSpan input, const Rows& rows, Span output) const {
  Call call(device_, [=, *this] { run_rows(input, rows, output); });
  check_sides(call, config_.type, input, output);
  if (rows.count == 0 || rows.length == 0) return;
  check_rows(rows, input.length);
  if (rows.count == 1) {
    scan_spans(*backend_, input.slice(0, rows.length), output.slice(0, rows.length));
    return;
  }
  backend_->reserve(rows.count * rows.length);
  backend_->scan_rows(input, rows, output);
}

void ScanPlan::run_by_flags(ConstSpan input, ConstSpan flags, Span output) const {
  Call call(device_, [=, *this] { run_by_flags(input, flags, output); });
  check_sides(call, config_.type, input, output);
  check_flags(call, flags, input.length);
  check_disjoint("output", output, "flags", flags);
  if (input.length == 0) return;
  backend_->reserve(input.length);
  backend_->scan_by_flags(input, {.values = flags}, output);
}

void ScanPlan::run_by_key(ConstSpan keys, ConstSpan input, Span output) const {
  Call call(device_, [=, *this] { run_by_key(keys, input, output); });
  check_sides(call, config_.type, input, output);
  check_keys(call, keys, input.length);
  check_disjoint("output", output, "keys", keys);
  if (input.length == 0) return;
  backend_->reserve(input.length);
  backend_->scan_by_flags(input, {.values = keys, .are_keys = true}, output);
}

void ScanPlan::run_by_offsets(ConstSpan input, ConstSpan offsets, Span output) const {
  Call call(device_, [=, *this] { run_by_offsets(input, offsets, output); });
  check_sides(call, config_.type, input, output);
  check_offsets(call, offsets);
  check_disjoint("output", output, "offsets", offsets);
  backend_->reserve(input.length);
  backend_->scan_by_offsets(input, offsets, output);
}

}  // namespace upsweep
