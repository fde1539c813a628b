#include "sort/check.hpp"

#include <numeric>
#include <optional>
#include <string>

#include "runtime/message.hpp"
#include "sort/inputs.hpp"
#include "sort/oracle.hpp"
#include "support/arrays.hpp"

namespace upsweep::testing {
namespace {

/// The keys or the values of a sort on device arrays.
class Side {
 public:
  Side(const Device& device, const Column& data, bool in_place, std::size_t offset)
      : device_(device), data_(data), input_(device, data.type(), data.length(), offset) {
    device.upload(data.view(), input_);
    if (!in_place) output_.emplace(device, data.type(), data.length(), 3 * offset);
  }

  [[nodiscard]] ConstSpan input() const { return input_; }
  [[nodiscard]] Span output() const { return output_ ? output_->span() : input_.span(); }

  [[nodiscard]] Column result() const {
    if (output_) {
      EXPECT_TRUE(same_bits(Column(device_, input_), data_)) << "the input changed";
    }
    return {device_, output()};
  }

 private:
  Device device_;
  const Column& data_;
  Guarded input_;
  std::optional<Guarded> output_;
};

struct Sorted {
  Column keys;
  Column values;
};

/// By segments, if there are `offsets`.
Sorted sort_on_device(const Device& device, const SortPlan& plan, const Column& keys,
                      const Column& values, Placement placement, std::size_t offset,
                      std::optional<ConstSpan> offsets = std::nullopt) {
  const Side key_side(device, keys, placement != Placement::separate, offset);
  const Side value_side(device, values, placement == Placement::in_place, offset);
  const bool pairs = plan.config().value_bytes != 0;
  if (offsets && pairs) {
    plan.run_by_offsets(key_side.input(), value_side.input(), *offsets, key_side.output(),
                        value_side.output());
  } else if (offsets) {
    plan.run_by_offsets(key_side.input(), *offsets, key_side.output());
  } else if (!pairs) {
    plan.run(key_side.input(), key_side.output());
  } else {
    plan.run(key_side.input(), value_side.input(), key_side.output(), value_side.output());
  }
  return {key_side.result(), value_side.result()};
}

Sorted sort_on_host(const SortPlan& plan, const Column& keys, const Column& values) {
  const MovingArray host_keys(keys.type(), keys.length(), keys.view().acquire());
  const MovingArray host_values(values.type(), values.length(), values.view().acquire());
  if (plan.config().value_bytes == 0) {
    plan.run(host_keys);
  } else {
    plan.run(host_keys, host_values);
  }
  const Device cpu = Device::cpu();
  return {{cpu, cpu.copy_of(host_keys)}, {cpu, cpu.copy_of(host_values)}};
}

std::string describe(const SortConfig& config, const Column& keys, Placement placement,
                     std::size_t offset) {
  return detail::message(keys.length(), " keys of ", config.key_type, ", ", config.value_bytes,
                         "-byte values, descending ", config.descending, ", key bits ",
                         config.key_bits.value_or(-1), ", placement ", static_cast<int>(placement),
                         ", offset ", offset);
}

Column values_for(const SortConfig& config, const Column& keys) {
  return make_values(config.value_bytes, config.value_bytes == 0 ? 0 : keys.length());
}

void expect_order(const Sorted& sorted, const Column& keys, const Column& values,
                  const std::vector<std::size_t>& order) {
  EXPECT_TRUE(same_bits(sorted.keys, keys.gather(order))) << "in the keys";
  if (values.length() == 0) return;
  EXPECT_TRUE(same_bits(sorted.values, values.gather(order))) << "in the values";
}

}  // namespace

void check_sort(const Device& device, const SortPlan& plan, const Column& keys, Placement placement,
                std::size_t offset) {
  SCOPED_TRACE(describe(plan.config(), keys, placement, offset));
  const Column values = values_for(plan.config(), keys);
  const Sorted sorted = placement == Placement::host
                            ? sort_on_host(plan, keys, values)
                            : sort_on_device(device, plan, keys, values, placement, offset);
  expect_order(sorted, keys, values, stable_order(plan.config(), keys));
}

void check_sort(const Device& device, const SortConfig& config, const Column& keys,
                Placement placement, std::size_t offset) {
  check_sort(device, SortPlan(device, config, keys.length()), keys, placement, offset);
}

void check_segmented_sort(const Device& device, const SortPlan& plan, const Column& keys,
                          const std::vector<std::size_t>& lengths, Placement placement,
                          std::size_t offset) {
  SCOPED_TRACE(detail::message(lengths.size(), " segments in ",
                               describe(plan.config(), keys, placement, offset)));
  std::vector<std::uint64_t> bounds{0};
  std::vector<std::size_t> order;
  for (const std::size_t length : lengths) {
    std::vector<std::size_t> indices(length);
    std::iota(indices.begin(), indices.end(), bounds.back());
    for (const std::size_t i : stable_order(plan.config(), keys.gather(indices))) {
      order.push_back(indices[i]);
    }
    bounds.push_back(order.size());
  }
  const Array offsets =
      offset != 0 ? device.copy_of(bounds)
                  : device.copy_of(std::vector<std::uint32_t>(bounds.begin(), bounds.end()));
  const Column values = values_for(plan.config(), keys);
  expect_order(sort_on_device(device, plan, keys, values, placement, offset, offsets.span()), keys,
               values, order);
}

}  // namespace upsweep::testing
