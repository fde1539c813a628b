// The memory that plans hold after a run: at most their inputs and outputs together, plus 16 MiB.
#include <utility>

#include "runtime/portable.hpp"
#include "sort/inputs.hpp"
#include "support/device_test.hpp"
#include "upsweep/argsort.hpp"
#include "upsweep/sort.hpp"
#include "upsweep/top_k.hpp"

namespace upsweep::testing {
namespace {

constexpr std::size_t kLength = 1 << 22;
constexpr std::size_t kSlack = 16 * detail::kMiB;

/// The types of keys, and of their values or indices.
constexpr std::pair<Type, Type> kLayouts[] = {
    {Type::u8, Type::i32}, {Type::f32, Type::i32}, {Type::i64, Type::i32}, {Type::f64, Type::i64}};

class ScratchBound : public DeviceTest {
 protected:
  Array keys_of(Type type) { return device.copy_of(make_keys("uniform", type, kLength, 1).view()); }
  std::size_t live() { return device.counters().bytes_live; }
};
UPSWEEP_RUN_ON_EVERY_BACKEND(ScratchBound);

TEST_P(ScratchBound, HoldsForLargeSortsWholeAndInSegments) {
  for (const auto& [key_type, value_type] : kLayouts) {
    Array keys = keys_of(key_type);
    Array values = device.zeros(value_type, kLength);
    const Array offsets = device.copy_of(std::vector<int>{0, 9, 2000, 100'000, kLength});
    const std::size_t arrays = live();
    const SortPlan plan(device, {key_type, size_of(value_type)}, kLength);
    plan.run_by_offsets(keys, values, offsets, keys, values);
    plan.run(keys, values, keys, values);
    EXPECT_LE(live() - arrays, (arrays * 5 / 4) + kSlack) << name_of(key_type);
  }
}

TEST_P(ScratchBound, HoldsForLargeTopK) {
  for (const auto& [key_type, index_type] : kLayouts) {
    const Array keys = keys_of(key_type);
    for (const std::size_t k : {10UL, 30'000UL, 1UL << 17, kLength / 16, kLength}) {
      Array top_keys = device.allocate(key_type, k);
      Array indices = device.allocate(index_type, k);
      const std::size_t arrays = live();
      const TopKPlan plan(device, {.key_type = key_type, .k = k, .index_type = index_type},
                          kLength);
      plan.run(keys, top_keys, indices);
      EXPECT_LE(live() - arrays, arrays + kSlack) << k << " of " << name_of(key_type);
    }
  }
}

TEST_P(ScratchBound, ALargeArgsortNeedsAPairSortsAndACopyOfTheKeys) {
  for (const auto& [key_type, index_type] : kLayouts) {
    const Array keys = keys_of(key_type);
    Array indices = device.allocate(index_type, kLength);
    const std::size_t arrays = live();
    const ArgsortPlan plan(device, {.key_type = key_type, .index_type = index_type}, kLength);
    plan.run(keys, indices);
    EXPECT_LE(live() - arrays, (arrays * 5 / 4) + keys.span().bytes() + kSlack)
        << name_of(key_type);
  }
}

}  // namespace
}  // namespace upsweep::testing
