// What a sort plan promises besides its results, on every back end.
#include "runtime/portable.hpp"
#include "sort/check.hpp"
#include "sort/inputs.hpp"
#include "support/arrays.hpp"
#include "support/device_test.hpp"

namespace upsweep::testing {
namespace {

class SortPlans : public DeviceTest {};
UPSWEEP_RUN_ON_EVERY_BACKEND(SortPlans);

TEST_P(SortPlans, RejectABadConfiguration) {
  const auto planning = [&](SortConfig config) {
    return [=, this] { SortPlan(device, config, 8); };
  };
  EXPECT_THAT(planning({static_cast<Type>(99)}), throws("type"));
  EXPECT_THAT(planning({.value_bytes = 2}), throws("values: must have 4 or 8 bytes"));
  EXPECT_THAT(planning({.key_bits = 33}), throws("key bits: 33"));
  EXPECT_THAT(planning({.key_bits = -1}), throws("key bits: -1"));
  EXPECT_THAT(planning({.key_type = Type::f32, .key_bits = 16}), throws("key bits: float"));
  EXPECT_THROW(SortPlan(device, {}, std::size_t{1} << 60), OutOfMemory);
}

TEST_P(SortPlans, RejectArraysThatDoNotFit) {
  const SortPlan alone(device, {Type::i32}, 8);
  const SortPlan pairs(device, {Type::i32, 4}, 8);
  Array a = device.zeros(Type::i32, 8);
  Array b = device.zeros(Type::i32, 8);
  Array floats = device.zeros(Type::f32, 8);
  Array longs = device.zeros(Type::i64, 8);
  Array foreign = open_device().zeros(Type::i32, 8);
  const Span head = a.span().slice(0, 7);

  EXPECT_THAT([&] { alone.run(floats, floats); }, throws("keys: holds"));
  EXPECT_THAT([&] { alone.run(a, floats); }, throws("sorted keys: holds"));
  EXPECT_THAT([&] { alone.run(b, head); }, throws("sorted keys: has 7"));
  EXPECT_THAT([&] { alone.run(head, a.span().slice(1, 8)); }, throws("sorted keys: overlaps"));
  EXPECT_THAT([&] { alone.run(foreign, a); }, throws("keys"));
  EXPECT_THAT([&] { alone.run(a, b, a, b); }, throws("values: are given"));
  EXPECT_THAT([&] { pairs.run(a, a); }, throws("values: are missing"));
  EXPECT_THAT([&] { pairs.run(a, longs, a, longs); }, throws("values: hold"));
  EXPECT_THAT([&] { pairs.run(b, head, b, head); }, throws("values: has 7"));
  EXPECT_THAT([&] { pairs.run(a, b, b, a); }, throws("overlaps"));
  EXPECT_THAT([&] { pairs.run(a, a, a, a); }, throws("overlaps"));
}

TEST_P(SortPlans, RejectHostArraysThatDoNotFit) {
  const std::vector keys{3, 2, 1};
  const SortPlan pairs(device, {Type::i32, 4}, 3);
  EXPECT_THAT([&] { pairs.run(HostView(keys)); }, throws("values: are missing"));
  EXPECT_THAT([&] { pairs.run(HostView(keys), HostView(std::vector<int>(2))); },
              throws("values: has 2"));
  EXPECT_THAT([&] { pairs.run(HostView(std::vector<float>(3)), HostView(keys)); },
              throws("keys: holds"));
  const HostView all(keys);
  EXPECT_THAT([&] { pairs.run(HostSlice(all, 0, 2), HostSlice(all, 1, 3)); },
              throws("values: overlaps keys"));
  EXPECT_EQ(keys, std::vector({3, 2, 1}));
}

TEST_P(SortPlans, AllocateNothingWithinTheirCapacity) {
  constexpr std::size_t kCapacity = 300'000;
  for (const SortConfig& config : {SortConfig{Type::i32}, SortConfig{Type::f64, 4},
                                   SortConfig{Type::u16}, SortConfig{Type::i8, 8}}) {
    const SortPlan plan(device, config, kCapacity);
    for (const std::string_view shape : {"uniform", "half one key", "nearly sorted"}) {
      for (const std::size_t length : {kCapacity, 2UL, 5000UL, 70'000UL}) {
        Array keys = device.copy_of(make_keys(shape, config.key_type, length, 1).view());
        Array values = device.copy_of(make_values(config.value_bytes, length).view());
        const Counters before = device.counters();
        config.value_bytes == 0 ? plan.run(keys, keys) : plan.run(keys, values, keys, values);
        EXPECT_EQ(device.counters().allocations, before.allocations);
        EXPECT_EQ(device.counters().launches > before.launches, device.is_gpu());
      }
    }
  }
}

TEST_P(SortPlans, KeepScratchWithinInputsAndOutputs) {
  for (const Type type : {Type::u8, Type::i16, Type::f32, Type::i64}) {
    for (const std::size_t value_bytes : {0, 4, 8}) {
      for (const std::size_t capacity : {100, 1 << 20, 1 << 24}) {
        const SortPlan plan(device, {type, value_bytes}, capacity);
        EXPECT_LE(device.counters().bytes_live,
                  (2 * capacity * (size_of(type) + value_bytes)) + (16 * detail::kMiB));
      }
    }
  }
  EXPECT_EQ(device.counters().bytes_live, 0);
}

TEST_P(SortPlans, GrowAndCarryNothingFromRunToRun) {
  const SortPlan plan(device, {Type::f32}, 10);
  for (std::size_t turn = 0; const std::string_view shape : key_shapes()) {
    SCOPED_TRACE(shape);
    const std::size_t length = ++turn % 2 == 0 ? 10'000 * turn : 50 * turn;
    check_sort(device, plan, make_keys(shape, Type::f32, length, turn));
  }
}

}  // namespace
}  // namespace upsweep::testing
