#include "sort/check.hpp"

#include <optional>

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

Sorted sort_on_device(const Device& device, const SortPlan& plan, const Column& keys,
                      const Column& values, Placement placement, std::size_t offset) {
  const Side key_side(device, keys, placement != Placement::separate, offset);
  const Side value_side(device, values, placement == Placement::in_place, offset);
  if (plan.config().value_bytes == 0) {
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

}  // namespace

void check_sort(const Device& device, const SortPlan& plan, const Column& keys, Placement placement,
                std::size_t offset) {
  const SortConfig& config = plan.config();
  SCOPED_TRACE(detail::message(keys.length(), " keys of ", config.key_type, ", ",
                               config.value_bytes, "-byte values, descending ", config.descending,
                               ", key bits ", config.key_bits.value_or(-1), ", placement ",
                               static_cast<int>(placement), ", offset ", offset));
  const Column values =
      make_values(config.value_bytes, config.value_bytes == 0 ? 0 : keys.length());
  const Sorted sorted = placement == Placement::host
                            ? sort_on_host(plan, keys, values)
                            : sort_on_device(device, plan, keys, values, placement, offset);
  const std::vector<std::size_t> order = stable_order(config, keys);
  EXPECT_TRUE(same_bits(sorted.keys, keys.gather(order))) << "in the keys";
  if (config.value_bytes == 0) return;
  EXPECT_TRUE(same_bits(sorted.values, values.gather(order))) << "in the values";
}

void check_sort(const Device& device, const SortConfig& config, const Column& keys,
                Placement placement, std::size_t offset) {
  check_sort(device, SortPlan(device, config, keys.length()), keys, placement, offset);
}

}  // namespace upsweep::testing
