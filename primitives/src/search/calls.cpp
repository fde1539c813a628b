#include "runtime/call.hpp"
#include "runtime/checks.hpp"
#include "runtime/index_checks.hpp"
#include "search/backend.hpp"
#include "upsweep/search.hpp"

namespace upsweep {

using namespace detail;

namespace {

IndexWriter checked_bounds(Call& call, ConstSpan sorted, ConstSpan keys, std::string_view name,
                           Span indices) {
  call.reads("sorted", sorted);
  call.reads("keys", keys);
  check_type("keys", keys.type, sorted.type);
  check_index_output(call, name, indices, sorted.length + 1);
  check_length(name, indices.length, keys.length);
  check_disjoint(name, indices, "sorted", sorted);
  check_disjoint(name, indices, "keys", keys);
  return IndexWriter(indices);
}

void find_bounds(const Device& device, const BoundJob& job) {
  if (job.keys.length > 0) on_backend<BoundBackend>(device.queue(), job);
}

void check_merge(Call& call, const MergeJob& job) {
  call.reads("first", job.first_keys);
  call.reads("second", job.second_keys);
  call.writes("merged", job.keys);
  check_type("second", job.second_keys.type, job.first_keys.type);
  check_shape("merged", job.keys, job.first_keys.type,
              job.first_keys.length + job.second_keys.length);
  for (const ConstSpan input :
       {job.first_keys, job.second_keys, job.first_values, job.second_values}) {
    check_disjoint("merged", job.keys, "an input", input);
    check_disjoint("merged values", job.values, "an input", input);
  }
}

void find_extreme(Call& call, const Device& device, ConstSpan input, Op op, Span index) {
  call.reads("input", input);
  check_index_output(call, "index", index, input.length);
  check_length("index", index.length, 1);
  check_disjoint("index", index, "input", input);
  if (input.length == 0) {
    device.fill_bytes(index, 0xff);
  } else {
    on_backend<ExtremeBackend>(device.queue(), input, op, IndexWriter(index));
  }
}

}  // namespace

void lower_bound(const Device& device, ConstSpan sorted, ConstSpan keys, Span indices) {
  Call call(device, [=] { lower_bound(device, sorted, keys, indices); });
  find_bounds(device,
              {sorted, keys, false, checked_bounds(call, sorted, keys, "indices", indices), {}});
}

void upper_bound(const Device& device, ConstSpan sorted, ConstSpan keys, Span indices) {
  Call call(device, [=] { upper_bound(device, sorted, keys, indices); });
  find_bounds(device,
              {sorted, keys, true, checked_bounds(call, sorted, keys, "indices", indices), {}});
}

void equal_range(const Device& device, ConstSpan sorted, ConstSpan keys, Span from, Span to) {
  Call call(device, [=] { equal_range(device, sorted, keys, from, to); });
  const BoundJob job{sorted, keys, false, checked_bounds(call, sorted, keys, "from", from),
                     checked_bounds(call, sorted, keys, "to", to)};
  check_disjoint("to", to, "from", from);
  find_bounds(device, job);
}

void merge(const Device& device, ConstSpan first, ConstSpan second, Span merged) {
  Call call(device, [=] { merge(device, first, second, merged); });
  const MergeJob job{first, {}, second, {}, merged, {}};
  check_merge(call, job);
  if (merged.length > 0) on_backend<MergeBackend>(device.queue(), job);
}

void merge(const Device& device, ConstSpan first_keys, ConstSpan first_values,
           ConstSpan second_keys, ConstSpan second_values, Span merged_keys, Span merged_values) {
  Call call(device, [=] {
    merge(device, first_keys, first_values, second_keys, second_values, merged_keys, merged_values);
  });
  call.reads("first values", first_values);
  call.reads("second values", second_values);
  call.writes("merged values", merged_values);
  const MergeJob job{first_keys,    first_values, second_keys,
                     second_values, merged_keys,  merged_values};
  check_merge(call, job);
  const Type type = first_values.type;
  require(size_of(type) >= 4, "first values: must have 4 or 8 bytes, but hold ", type);
  check_length("first values", first_values.length, first_keys.length);
  check_shape("second values", second_values, type, second_keys.length);
  check_shape("merged values", merged_values, type, merged_keys.length);
  check_disjoint("merged values", merged_values, "merged keys", merged_keys);
  if (merged_keys.length > 0) on_backend<MergeBackend>(device.queue(), job);
}

void argmin(const Device& device, ConstSpan input, Span index) {
  Call call(device, [=] { argmin(device, input, index); });
  find_extreme(call, device, input, Op::min, index);
}

void argmax(const Device& device, ConstSpan input, Span index) {
  Call call(device, [=] { argmax(device, input, index); });
  find_extreme(call, device, input, Op::max, index);
}

}  // namespace upsweep
