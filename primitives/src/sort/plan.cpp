#include "pieces/fitting.hpp"
#include "pieces/lanes.hpp"
#include "runtime/call.hpp"
#include "runtime/checks.hpp"
#include "runtime/dispatch.hpp"
#include "runtime/offsets.hpp"
#include "sort/backend.hpp"
#include "sort/checks.hpp"
#include "upsweep/sort.hpp"

namespace upsweep {

using namespace detail;

namespace {

SortSpec checked_spec(const SortConfig& config) {
  check_valid(config.key_type);
  require(config.value_bytes == 0 || config.value_bytes == 4 || config.value_bytes == 8,
          "values: must have 4 or 8 bytes each, not ", config.value_bytes);
  const int width = static_cast<int>(8 * size_of(config.key_type));
  const int bits = config.key_bits.value_or(width);
  require(bits >= 0 && bits <= width, "key bits: ", bits, " is outside 0 to ", width);
  require(bits == width || !is_float(config.key_type), "key bits: float keys need all ", width);
  const Type as_unsigned = with_bits(config.key_type, []<class T>() { return type_of<T>; });
  return {.key_type = bits == width ? config.key_type : as_unsigned,
          .value_bytes = config.value_bytes,
          .descending = config.descending,
          .key_bits = bits};
}

void check_sides(Call& call, std::string_view name, ConstSpan input, std::string_view output_name,
                 Span output) {
  call.reads(name, input);
  call.writes(output_name, output);
  check_shape(output_name, output, input.type, input.length);
  check_same_or_disjoint(output_name, output, name, input);
}

void check_arrays(Call& call, const SortConfig& config, ConstSpan keys, Span sorted_keys) {
  check_keys_alone(config);
  check_type("keys", keys.type, config.key_type);
  check_sides(call, "keys", keys, "sorted keys", sorted_keys);
}

void check_arrays(Call& call, const SortConfig& config, ConstSpan keys, ConstSpan values,
                  Span sorted_keys, Span sorted_values) {
  check_type("keys", keys.type, config.key_type);
  check_values(config, values.type);
  check_length("values", values.length, keys.length);
  check_sides(call, "keys", keys, "sorted keys", sorted_keys);
  check_sides(call, "values", values, "sorted values", sorted_values);
  check_disjoint("sorted keys", sorted_keys, "values", values);
  check_disjoint("sorted values", sorted_values, "keys", keys);
  check_disjoint("sorted values", sorted_values, "sorted keys", sorted_keys);
}

/// Comparing no bits leaves any input in order.
bool needs_sorting(const SortPlan& plan, std::size_t length) {
  return length >= 2 && plan.config().key_bits != 0;
}

void sort_segments(Call& call, SortBackend& backend, ConstSpan keys, ConstSpan values,
                   ConstSpan offsets, Span sorted_keys, Span sorted_values) {
  check_offsets(call, offsets);
  check_disjoint("sorted keys", sorted_keys, "offsets", offsets);
  check_disjoint("sorted values", sorted_values, "offsets", offsets);
  backend.reserve(keys.length);
  backend.sort_segments({keys.data, values.data, sorted_keys.data, sorted_values.data, keys.length},
                        offsets);
}

void sort_spans(const SortPlan& plan, SortBackend& backend, ConstSpan keys, ConstSpan values,
                Span sorted_keys, Span sorted_values) {
  if (!needs_sorting(plan, keys.length)) {
    plan.device().copy(keys, sorted_keys);
    plan.device().copy(values, sorted_values);
    return;
  }
  backend.reserve(keys.length);
  backend.sort({keys.data, values.data, sorted_keys.data, sorted_values.data, keys.length});
}

/// Scratch, and on a GPU the data itself.
std::size_t bytes_to_sort(const Device& device, std::size_t data_bytes) {
  return (data_bytes / 4 * (device.is_gpu() ? 9 : 5)) + (2 * kMiB);
}

void sort_host_arrays(const SortPlan& plan, SortBackend& backend, const HostArray& keys,
                      const HostArray* values) {
  if (!needs_sorting(plan, keys.length())) return;
  const Device& device = plan.device();
  const Call call(device);
  backend.reserve(keys.length());
  if (backend.sort_on_host(keys, values)) return;

  Array device_keys = device.copy_of(keys);
  Array device_values = values != nullptr ? device.copy_of(*values) : Array();
  sort_spans(plan, backend, device_keys, device_values, device_keys, device_values);
  device.download(device_keys, keys);
  if (values == nullptr) return;
  try {
    device.download(device_values, *values);
  } catch (const Error& error) {
    throw PartlyWritten(message(error.what(), "; the keys are sorted, but not their values"));
  }
}

}  // namespace

SortPlan::SortPlan(const Device& device, const SortConfig& config, std::size_t capacity)
    : Plan(device, config) {
  const SortSpec spec = checked_spec(config);
  check_fits_memory(capacity);
  const Call call(device);
  backend_ = on_backend<SortBackend>(device.queue(), spec);
  backend_->reserve(capacity);
}

void SortPlan::run(ConstSpan keys, Span sorted_keys) const {
  Call call(device_, [=, *this] { run(keys, sorted_keys); });
  check_arrays(call, config_, keys, sorted_keys);
  sort_spans(*this, *backend_, keys, {}, sorted_keys, {});
}

void SortPlan::run(ConstSpan keys, ConstSpan values, Span sorted_keys, Span sorted_values) const {
  Call call(device_, [=, *this] { run(keys, values, sorted_keys, sorted_values); });
  check_arrays(call, config_, keys, values, sorted_keys, sorted_values);
  sort_spans(*this, *backend_, keys, values, sorted_keys, sorted_values);
}

void SortPlan::run_by_offsets(ConstSpan keys, ConstSpan offsets, Span sorted_keys) const {
  Call call(device_, [=, *this] { run_by_offsets(keys, offsets, sorted_keys); });
  check_arrays(call, config_, keys, sorted_keys);
  sort_segments(call, *backend_, keys, {}, offsets, sorted_keys, {});
}

void SortPlan::run_by_offsets(ConstSpan keys, ConstSpan values, ConstSpan offsets, Span sorted_keys,
                              Span sorted_values) const {
  Call call(device_,
            [=, *this] { run_by_offsets(keys, values, offsets, sorted_keys, sorted_values); });
  check_arrays(call, config_, keys, values, sorted_keys, sorted_values);
  sort_segments(call, *backend_, keys, values, offsets, sorted_keys, sorted_values);
}

void SortPlan::run(const HostArray& keys) const {
  refuse_while_recording("a call on host data");
  check_keys_alone(config_);
  check_type("keys", keys.type(), config_.key_type);
  whole_or_in_pieces(
      device_, bytes_to_sort(device_, keys.bytes()),
      [&] { sort_host_arrays(*this, *backend_, keys, nullptr); },
      [&](const Streaming& streaming) { streaming.sort(config_, keys); });
}

void SortPlan::run(const HostArray& keys, const HostArray& values) const {
  refuse_while_recording("a call on host data");
  check_type("keys", keys.type(), config_.key_type);
  check_values(config_, values.type());
  check_length("values", values.length(), keys.length());
  check_apart("values", values, "keys", keys);
  whole_or_in_pieces(
      device_, bytes_to_sort(device_, keys.bytes() + values.bytes()),
      [&] { sort_host_arrays(*this, *backend_, keys, &values); },
      [&](const Streaming& streaming) { streaming.sort(config_, keys, values); });
}

}  // namespace upsweep
