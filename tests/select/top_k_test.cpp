#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "runtime/queue.hpp"
#include "select/check.hpp"
#include "select/cpu/geometry.hpp"
#include "sort/inputs.hpp"
#include "support/arrays.hpp"
#include "support/device_test.hpp"

namespace upsweep::testing {
namespace {

using Lengths = std::initializer_list<std::size_t>;

class TopK : public DeviceTest {
 protected:
  /// Checks each of `ks` that the keys allow.
  void check(TopKConfig config, const Column& keys, Lengths ks, std::size_t offset = 0) {
    const std::vector<std::size_t> ranked = ranking(config, keys);
    for (const std::size_t k : ks) {
      config.k = k;
      if (k > keys.length()) continue;
      check_top_k(TopKPlan(device, config, keys.length()), keys, ranked, offset);
    }
  }
};
UPSWEEP_RUN_ON_EVERY_BACKEND(TopK);

TEST_P(TopK, OrdersFloatsAsJavaAndBreaksTiesByIndex) {
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const Array keys = device.copy_of(std::vector{-0.0F, 2.0F, kNan, 0.0F, 2.0F, kInfinity, -0.0F});
  Array top_keys = device.allocate(Type::f32, 5);
  Array indices = device.allocate(Type::i32, 5);
  TopKPlan(device, {.key_type = Type::f32, .k = 5}, 7).run(keys, top_keys, indices);
  EXPECT_EQ(device.to_vector<int>(indices), (std::vector{2, 5, 1, 4, 3}));
  EXPECT_TRUE(same_bits(device.to_vector<float>(top_keys), {kNan, kInfinity, 2, 2, 0}));
  TopKPlan(device, {.key_type = Type::f32, .k = 5, .smallest = true}, 7)
      .run(keys, top_keys, indices);
  EXPECT_EQ(device.to_vector<int>(indices), (std::vector{0, 6, 3, 1, 4}));
}

TEST_P(TopK, EveryTypeBothWays) {
  for (const Type type : kAllTypes) {
    for (const char* shape : {"uniform", "special"}) {
      for (const std::size_t n : Lengths{300, 9001}) {
        const Column keys = make_keys(shape, type, n, n);
        check({.key_type = type}, keys, {1, 100, n}, 1);
        check({.key_type = type, .smallest = true, .index_type = Type::u64}, keys, {7, n / 2});
      }
    }
  }
}

TEST_P(TopK, LengthsAroundEveryBoundary) {
  for (const std::size_t n :
       Lengths{0,   1,    2,    31,   32,   33,   63,   64,     65,     511,   512,
               513, 4095, 4096, 4097, 8191, 8192, 8193, 65'535, 65'536, 65'537}) {
    check({.key_type = Type::i32}, make_keys("zipf", Type::i32, n, n),
          {0, 1, 2, n / 16, (n / 16) + 1, n - 1, n});
  }
}

TEST_P(TopK, FindsTheBestAtEitherEndOfAnySlice) {
  for (const Type type : {Type::i8, Type::u16, Type::f32, Type::i64}) {
    for (std::size_t offset = 0; offset < 16 / size_of(type); ++offset) {
      const Column keys = make_keys("sorted", type, 5000 + (offset * offset), 1);
      check({.key_type = type}, keys, {40}, offset);
      check({.key_type = type, .smallest = true}, keys, {40}, offset);
    }
  }
}

TEST_P(TopK, EveryShapeWithSeededParameters) {
  std::mt19937_64 random(4);
  const auto log_uniform = [&](std::size_t most) {
    return static_cast<std::size_t>(std::pow(most, std::uniform_real_distribution()(random)));
  };
  for (const std::string_view shape : key_shapes()) {
    SCOPED_TRACE(shape);
    for (int round = 0; round < 4; ++round) {
      const Type type = kAllTypes[random() % kAllTypes.size()];
      const std::size_t n = 3000 + log_uniform(400'000);
      const TopKConfig config{.key_type = type,
                              .smallest = round % 2 == 0,
                              .index_type = round < 2 ? Type::i32 : Type::i64};
      const Column keys = make_keys(shape, type, n, random());
      const std::size_t offset = random() % 16;
      check(config, keys, {log_uniform(100), log_uniform(n), n - log_uniform(n)}, offset);
    }
  }
}

TEST_P(TopK, KTooGreatForASample) {
  constexpr std::size_t kLength = 300'007;
  constexpr std::size_t kEdge = std::size_t{1} << 17;
  for (const Type type : {Type::u8, Type::i16, Type::f32, Type::f64}) {
    for (const char* shape : {"normal", "few distinct", "all equal"}) {
      SCOPED_TRACE(shape);
      check({.key_type = type}, make_keys(shape, type, kLength, 2), {kEdge, kEdge + 1, kLength}, 1);
    }
  }
}

TEST_P(TopK, LargeInputs) {
  constexpr std::size_t kEdge = std::size_t{1} << 17;
  check({.key_type = Type::f64}, make_keys("zipf", Type::f64, 5'000'011, 3),
        {10, 10'000, kEdge, kEdge + 1, 2'000'000}, 1);
}

TEST_P(TopK, LargeInputOfMoreThanTwoToThe32Keys) {
  if (!device.is_gpu() && max_threads() < 8) GTEST_SKIP() << "4 GiB take too long on few cores";
  constexpr std::size_t kFar = std::size_t{1} << 32;
  Array array = device.zeros(Type::u8, kFar + 300'000);
  const Span keys = array;
  device.fill_bytes(keys.slice(kFar - 5, keys.length), 1);
  device.fill_bytes(keys.slice(keys.length - 1, keys.length), 2);
  for (const std::size_t k : Lengths{100, 200'000}) {
    Array top_keys = device.allocate(Type::u8, k);
    Array indices = device.allocate(Type::i64, k);
    TopKPlan(device, {.key_type = Type::u8, .k = k, .index_type = Type::i64}, keys.length)
        .run(keys, top_keys, indices);
    std::vector<std::size_t> expected{keys.length - 1};
    while (expected.size() < k) expected.push_back(kFar - 6 + expected.size());
    EXPECT_TRUE(same_bits(to_indices(Column(device, indices)), expected));
  }
}

TEST_P(TopK, HostArraysThatMove) {
  for (const std::size_t n : Lengths{50, 5000, 300'000}) {
    const Column keys = make_keys("zipf", Type::f32, n, n);
    const std::vector<std::size_t> ranked = ranking({.key_type = Type::f32}, keys);
    for (const std::size_t k : Lengths{0, 1, 20, n / 2}) {
      const MovingArray input(Type::f32, n, keys.as<float>().data());
      const MovingArray indices(std::vector(k, -1));
      TopKPlan(device, {.key_type = Type::f32, .k = k}, 0).run(input, indices);
      EXPECT_TRUE(std::ranges::equal(indices.read<unsigned>(), std::span(ranked).first(k))) << k;
    }
  }
}

TEST_P(TopK, RunsWithinTheCapacityAllocateNothingAndLongerOnesGrow) {
  constexpr std::size_t kCapacity = 200'000;
  const Column keys = make_keys("uniform", Type::i32, 2 * kCapacity, 1);
  const Array input = device.copy_of(keys.view());
  for (const std::size_t k : Lengths{10, 5000, 150'000}) {
    const TopKPlan plan(device, {.k = k}, kCapacity);
    Array top_keys = device.allocate(Type::i32, k);
    Array indices = device.allocate(Type::i32, k);
    const std::uint64_t allocations = device.counters().allocations;
    for (const std::size_t n : Lengths{k, k + 4096, kCapacity - 1, kCapacity}) {
      plan.run(input.span().slice(0, n), top_keys, indices);
    }
    EXPECT_EQ(device.counters().allocations, allocations);
    check_top_k(plan, keys, ranking(plan.config(), keys));
  }
}

TEST_P(TopK, APlanThatFailsToGrowStillWorks) {
  const Column keys = make_keys("uniform", Type::i32, 50'000, 1);
  const Array input = device.copy_of(keys.view());
  Array top_keys = device.allocate(Type::i32, 10);
  Array indices = device.allocate(Type::i32, 10);
  const TopKPlan plan(device, {.k = 10}, 5000);
  detail::fail_allocation(1);
  EXPECT_THROW(plan.run(input, top_keys, indices), OutOfMemory);
  detail::fail_allocation(0);
  for (const Column& next : {make_keys("uniform", Type::i32, 5000, 2), keys}) {
    check_top_k(plan, next, ranking(plan.config(), next));
  }
}

TEST_P(TopK, MisuseNamesTheArgument) {
  Array keys = device.zeros(Type::i32, 9);
  Array three = device.zeros(Type::i32, 3);
  Array other = device.zeros(Type::i32, 3);
  Array longs = device.zeros(Type::i64, 3);
  const Span start = keys.span().slice(0, 3);
  const TopKPlan plan(device, {.k = 3}, 9);
  const auto run = [&](ConstSpan input, Span top_keys, Span indices) {
    return [=] { plan.run(input, top_keys, indices); };
  };
  EXPECT_THAT(run(start.slice(0, 2), three, other), throws("k: is 3, but there are only 2 keys"));
  EXPECT_THAT(run(longs, three, other), throws("keys: holds"));
  EXPECT_THAT(run(keys, longs, other), throws("top keys: holds"));
  EXPECT_THAT(run(keys, three, longs), throws("indices: holds"));
  EXPECT_THAT(run(three, keys, other), throws("top keys: has 9 elements"));
  EXPECT_THAT(run(three, other, keys), throws("indices: has 9 elements"));
  EXPECT_THAT(run(keys, start, other), throws("top keys: overlaps keys"));
  EXPECT_THAT(run(keys, three, start), throws("indices: overlaps keys"));
  EXPECT_THAT(run(keys, three, three), throws("indices: overlaps top keys"));
  EXPECT_THAT([&] { TopKPlan(device, {.index_type = Type::f32}, 9); }, throws("indices: must be"));
  EXPECT_THAT([&] { TopKPlan(device, {}, (std::size_t{1} << 31) + 1); }, throws("8-byte integers"));
}

TEST(TopKOnCpu, AMisleadingSampleChangesNothing) {
  check_misleading_samples(Device::cpu(), detail::selection::cpu_sample(70'000, 0), 300);
}

}  // namespace
}  // namespace upsweep::testing
