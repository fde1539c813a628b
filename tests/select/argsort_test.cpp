#include "upsweep/argsort.hpp"

#include "select/check.hpp"
#include "sort/inputs.hpp"
#include "sort/oracle.hpp"
#include "support/arrays.hpp"
#include "support/device_test.hpp"

namespace upsweep::testing {
namespace {

class Argsort : public DeviceTest {
 protected:
  void check(const ArgsortPlan& plan, const Column& keys) {
    const ArgsortConfig& config = plan.config();
    const Guarded input(device, keys.type(), keys.length(), 1);
    const Guarded indices(device, config.index_type, keys.length(), 3);
    device.upload(keys.view(), input);
    plan.run(input, indices);
    EXPECT_TRUE(is_stable_order({.key_type = config.key_type, .descending = config.descending},
                                keys, to_indices(Column(device, indices))))
        << keys.length() << ' ' << name_of(keys.type());
    EXPECT_TRUE(same_bits(Column(device, input), keys));
  }
};
UPSWEEP_RUN_ON_EVERY_BACKEND(Argsort);

TEST_P(Argsort, IsStableForEveryTypeBothWays) {
  for (const Type type : kAllTypes) {
    for (const bool descending : {false, true}) {
      const ArgsortPlan plan(device, {type, descending, descending ? Type::i64 : Type::u32}, 33);
      for (const std::size_t length : {0, 1, 2, 33, 2047, 2048, 2049, 140'001}) {
        check(plan, make_keys(length % 2 == 0 ? "special" : "zipf", type, length, length));
      }
    }
  }
}

TEST_P(Argsort, HostArraysThatMove) {
  const ArgsortPlan plan(device, {.key_type = Type::f64}, 0);
  for (const std::size_t length : {0, 1, 70'001}) {
    const Column keys = make_keys("zipf", Type::f64, length, 1);
    const MovingArray input(Type::f64, length, keys.as<double>().data());
    const MovingArray indices(std::vector(length, -1));
    plan.run(input, indices);
    EXPECT_TRUE(is_stable_order({Type::f64}, keys, to_indices(Column(indices.read<int>()))));
    EXPECT_TRUE(same_bits(Column(input.read<double>()), keys));
  }
}

TEST_P(Argsort, RunsWithinTheCapacityAllocateNothing) {
  const Array keys = device.copy_of(random_bits<int>(100'000, 1));
  Array indices = device.allocate(Type::i32, keys.length());
  const ArgsortPlan plan(device, {}, keys.length());
  const std::uint64_t allocations = device.counters().allocations;
  for (const std::size_t length : {10, 5000, 100'000}) {
    plan.run(keys.span().slice(0, length), indices.span().slice(0, length));
  }
  EXPECT_EQ(device.counters().allocations, allocations);
}

TEST_P(Argsort, MisuseNamesTheArgument) {
  Array ints = device.zeros(Type::i32, 9);
  Array fewer = device.zeros(Type::i32, 8);
  Array floats = device.zeros(Type::f32, 9);
  const ArgsortPlan plan(device, {}, 9);
  EXPECT_THAT([&] { plan.run(floats, ints); }, throws("keys: holds"));
  EXPECT_THAT([&] { plan.run(ints, floats); }, throws("indices: holds"));
  EXPECT_THAT([&] { plan.run(ints, fewer); }, throws("indices: has 8 elements"));
  EXPECT_THAT([&] { plan.run(ints, ints); }, throws("indices: overlaps keys"));
  EXPECT_THAT([&] { ArgsortPlan(device, {.index_type = Type::i16}, 9); }, throws("indices: must"));
  EXPECT_THAT([&] { ArgsortPlan(device, {.index_type = Type::u32}, std::size_t{5} << 30); },
              throws("8-byte integers"));
}

}  // namespace
}  // namespace upsweep::testing
