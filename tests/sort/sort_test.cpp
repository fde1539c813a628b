// Results of sorts, on every back end.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <random>

#include "sort/check.hpp"
#include "sort/inputs.hpp"
#include "sort/oracle.hpp"
#include "support/arrays.hpp"
#include "support/device_test.hpp"

namespace upsweep::testing {
namespace {

constexpr std::array kWideTypes{Type::i32, Type::f64, Type::f32, Type::u64, Type::u32, Type::i64};
constexpr std::array<std::size_t, 3> kValueBytes{0, 4, 8};

Placement placement_for(std::size_t turn) { return static_cast<Placement>(turn % 4); }

class Sort : public DeviceTest {
 protected:
  /// Draws everything else from `seed`.
  void check_random_case(std::uint64_t seed, double min_log_length, double max_log_length) {
    std::mt19937_64 random(seed);
    const auto length = static_cast<std::size_t>(
        std::exp2(std::uniform_real_distribution(min_log_length, max_log_length)(random)));
    SortConfig config{.key_type = random() % 4 == 0 ? kAllTypes[random() % kAllTypes.size()]
                                                    : kWideTypes[random() % kWideTypes.size()],
                      .value_bytes = random() % 2 == 0 ? 0 : kValueBytes[1 + (random() % 2)],
                      .descending = random() % 3 == 0};
    if (!is_float(config.key_type) && random() % 6 == 0) {
      config.key_bits = static_cast<int>(1 + (random() % (8 * size_of(config.key_type))));
    }
    const std::string_view shape = key_shapes()[seed % key_shapes().size()];
    SCOPED_TRACE(::testing::Message() << shape << ", seed " << seed);
    const Placement placement = placement_for(random());
    check_sort(device, config, make_keys(shape, config.key_type, length, seed), placement,
               random() % 9);
  }

  /// --gtest_shuffle with --gtest_repeat gives fresh cases on every round.
  void check_random_cases(std::size_t count, double min_log_length, double max_log_length) {
    const std::uint64_t round =
        GTEST_FLAG_GET(shuffle) ? ::testing::UnitTest::GetInstance()->random_seed() : 0;
    for (std::size_t i = 0; i < count && !HasFailure(); ++i) {
      check_random_case((round * count) + i, min_log_length, max_log_length);
    }
  }

  void check_around_powers_of_two(int first, int last) {
    for (std::size_t turn = 0, power = 1UL << first; power <= 1UL << last; power *= 2) {
      for (const std::size_t length : {power - 1, power, power + 1}) {
        // Longer inputs take turns among the configurations.
        for (int repeat = power <= 1 << 15 ? 12 : 1; repeat > 0; --repeat, ++turn) {
          const SortConfig config{.key_type = kWideTypes[turn % kWideTypes.size()],
                                  .value_bytes = kValueBytes[turn / 2 % kValueBytes.size()]};
          check_sort(device, config, make_keys("uniform", config.key_type, length, turn),
                     placement_for(turn / 3));
        }
      }
    }
  }
};
UPSWEEP_RUN_ON_EVERY_BACKEND(Sort);

TEST_P(Sort, EveryTypeDirectionAndValueWidth) {
  std::size_t turn = 0;
  for (const Type type : kAllTypes) {
    for (const std::size_t value_bytes : kValueBytes) {
      for (const bool descending : {false, true}) {
        const SortPlan plan(device, {type, value_bytes, descending}, 0);
        for (const std::size_t length : {0, 1, 2, 100, 40'001}) {
          for (const std::string_view shape : {"uniform", "special"}) {
            check_sort(device, plan, make_keys(shape, type, length, turn), placement_for(turn / 3));
            ++turn;
          }
        }
      }
    }
  }
}

TEST_P(Sort, LengthsAroundPowersOfTwo) { check_around_powers_of_two(0, 20); }

TEST_P(Sort, LargeLengthsAroundPowersOfTwo) { check_around_powers_of_two(21, 22); }

TEST_P(Sort, EveryShape) {
  std::size_t turn = 0;
  for (const std::string_view shape : key_shapes()) {
    SCOPED_TRACE(shape);
    for (const Type type : {Type::i32, Type::f32, Type::i64, Type::f64}) {
      for (const std::size_t value_bytes : {0, 4}) {
        check_sort(device, {type, value_bytes}, make_keys(shape, type, 100'003, turn),
                   placement_for(turn / 3));
        ++turn;
      }
    }
  }
}

TEST_P(Sort, RandomShortCases) { check_random_cases(1000, 1, 15); }

TEST_P(Sort, RandomCases) { check_random_cases(120, 15, 19); }

TEST_P(Sort, RandomLargeCases) { check_random_cases(key_shapes().size(), 19, 21.5); }

TEST_P(Sort, KeyBitsCompareTheLowBitsAndKeepTheRestInOrder) {
  std::size_t turn = 0;
  for (const Type type : {Type::i8, Type::u16, Type::i32, Type::i64}) {
    const int width = static_cast<int>(8 * size_of(type));
    for (const int bits : {1, 7, (width / 2) + 1, width - 1, width}) {
      for (const std::size_t length : {50, 3000, 70'001}) {
        const SortConfig config{type, kValueBytes[turn / 2 % 3], turn % 2 == 1, bits};
        check_sort(device, config, make_keys("uniform", type, length, turn), placement_for(turn));
        ++turn;
      }
    }
  }
}

TEST_P(Sort, ZeroKeyBitsChangeNothing) {
  for (const std::size_t length : {10, 1'000'000}) {
    const Column keys = make_keys("uniform", Type::u32, length, 1);
    check_sort(device, {.key_type = Type::u32, .value_bytes = 4, .key_bits = 0}, keys);
  }
}

TEST_P(Sort, NansComeLastAndKeepTheirBits) {
  const auto negative_nan = std::bit_cast<double>(0xfff8000000000123);
  for (const std::size_t length : {10, 1'000'000}) {
    Column keys = make_keys("normal", Type::f64, length, 2);
    for (std::size_t i = 0; i < length; i += 5) keys.as<double>()[i] = negative_nan;
    keys.as<double>()[1] = std::numeric_limits<double>::infinity();
    SortPlan(device, {Type::f64}, length).run(keys.view());

    const auto numbers = keys.as<double>().first(length - (length / 5));
    EXPECT_TRUE(std::ranges::is_sorted(numbers));
    EXPECT_EQ(numbers.back(), std::numeric_limits<double>::infinity());
    EXPECT_EQ(std::ranges::count(keys.as<std::uint64_t>().last(length / 5), 0xfff8000000000123),
              length / 5);
  }
}

TEST_P(Sort, NegativeZeroComesBeforeZero) {
  for (const bool descending : {false, true}) {
    std::vector keys{0.0F, -0.0F, 0.0F, -0.0F};
    std::vector values{0, 1, 2, 3};
    SortPlan(device, {Type::f32, 4, descending}, 4).run(HostView(keys), HostView(values));
    EXPECT_EQ(values, descending ? std::vector({0, 2, 1, 3}) : std::vector({1, 3, 0, 2}));
  }
}

TEST_P(Sort, TwoMillionKeysInPlace) {
  check_sort(device, {Type::u32}, make_keys("uniform", Type::u32, 2'000'000, 3),
             Placement::in_place);
}

TEST_P(Sort, LargeInputOfTwoToThe26PlusOne) {
  constexpr std::size_t kLength = (1 << 26) + 1;
  const Column keys = make_keys("uniform", Type::i32, kLength, 4);
  Column sorted = keys;
  Column values = make_values(4, kLength);
  SortPlan(device, {Type::i32, 4}, kLength).run(HostView(sorted.as<std::int32_t>()), values.view());
  const std::vector<std::size_t> order(values.as<std::uint32_t>().begin(),
                                       values.as<std::uint32_t>().end());
  ASSERT_TRUE(is_stable_order({Type::i32}, keys, order));
  EXPECT_TRUE(same_bits(sorted, keys.gather(order)));

  SortPlan(device, {Type::i32}, kLength).run(keys.view());
  EXPECT_TRUE(same_bits(keys, sorted));
}

void check_billions_of_bytes(const Device& device, std::size_t length) {
  constexpr std::size_t kPeriod = 1'000'003;
  const Column period = make_keys("uniform", Type::u8, kPeriod, 5);
  Array array = device.allocate(Type::u8, length);
  const Span keys = array;
  device.upload(period.view(), keys.slice(0, kPeriod));
  for (std::size_t done = kPeriod; done < length; done *= 2) {
    const std::size_t count = std::min(done, length - done);
    device.copy(keys.slice(0, count), keys.slice(done, done + count));
  }
  std::array<std::size_t, 256> counts{};
  for (std::size_t i = 0; const std::uint8_t key : period.as<std::uint8_t>()) {
    counts[key] += (length / kPeriod) + (i++ < length % kPeriod ? 1 : 0);
  }

  SortPlan(device, {Type::u8}, length).run(keys, keys);
  std::vector<std::uint8_t> run;
  for (std::size_t key = 0, begin = 0; key < counts.size(); begin += counts[key++]) {
    run.resize(counts[key]);
    device.download(keys.slice(begin, begin + run.size()), HostView(run));
    ASSERT_EQ(run.front(), key);
    ASSERT_EQ(std::memcmp(run.data(), run.data() + 1, run.size() - 1), 0) << "among the " << key;
  }
}

TEST_P(Sort, LargeInputOfMoreThanTwoToThe31Bytes) {
  check_billions_of_bytes(device, (std::size_t{1} << 31) + 41);
  check_billions_of_bytes(device, (std::size_t{1} << 32) - 1);
}

TEST_P(Sort, LargeInputOfMoreThanTwoToThe32Bytes) {
  check_billions_of_bytes(device, (std::size_t{1} << 32) + 41);
}

}  // namespace
}  // namespace upsweep::testing
