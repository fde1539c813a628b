#include <algorithm>
#include <limits>

#include "scan/oracle.hpp"
#include "support/device_test.hpp"

namespace upsweep::testing {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

class Scan : public DeviceTest {
 protected:
  /// Scans out of place, then in place.
  void check(const ScanConfig& config, const Words& words, std::size_t input_offset = 0,
             std::size_t output_offset = 0) {
    SCOPED_TRACE(describe(config));
    const Words expected = serial_scan(config, words, {0, words.size()});
    const WordArray input(device, config.type, words, input_offset);
    const WordArray output(device, config.type, words.size(), output_offset);
    const ScanPlan plan(device, config, words.size());
    plan.run(input, output);
    EXPECT_TRUE(same_bits(output.words(), expected));
    plan.run(input, input);
    EXPECT_TRUE(same_bits(input.words(), expected));
  }

  /// Counts up from 0, wrapping, in an array too long for words.
  template <class T>
  void check_exclusive_sum_of_ones(std::size_t length) {
    Array array = device.copy_of(std::vector<T>(length, 1));
    ScanPlan(device, {.type = type_of<T>, .exclusive = true}, length).run(array, array);
    const std::vector<T> result = device.to_vector<T>(array);
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < length; ++i) wrong += result[i] != static_cast<T>(i) ? 1 : 0;
    EXPECT_EQ(wrong, 0);
  }
};

TEST_P(Scan, EveryTypeOperatorAndOption) {
  for (const Type type : kAllTypes) {
    for (const ScanConfig& config : configs_of(type)) check(config, exact_input(config, 21'001, 1));
  }
}

TEST_P(Scan, LengthsAroundEveryBoundary) {
  std::size_t turn = 0;
  for (const Type type : {Type::i8, Type::u16, Type::f32, Type::i64}) {
    for (const std::size_t length : kBoundaryLengths) {
      for (const bool backward : {false, true}) {
        const ScanConfig config{.type = type, .exclusive = ++turn % 3 == 0, .backward = backward};
        check(config, exact_input(config, length, turn));
      }
    }
  }
}

TEST_P(Scan, SlicesAtAnyAlignment) {
  for (const Type type : {Type::u8, Type::i16, Type::i32, Type::f64}) {
    for (const auto& [input_offset, output_offset] : {std::pair{0, 1}, {1, 0}, {3, 3}, {7, 2}}) {
      const ScanConfig config{.type = type, .backward = input_offset % 2 == 1};
      check(config, exact_input(config, 14'001, 2), input_offset, output_offset);
      check(config, exact_input(config, 40'001, 2), input_offset, output_offset);
    }
  }
}

// More tiles than one look-back reaches, at the largest tile size; and several CPU threads.
TEST_P(Scan, LargeArrays) {
  for (const ScanConfig& config : {ScanConfig{.type = Type::f64, .backward = true},
                                   {.type = Type::i32, .op = Op::min, .exclusive = true},
                                   {.type = Type::u16, .op = Op::product}}) {
    check(config, exact_input(config, 5'000'001, 3), size_of(config.type) == 2 ? 1 : 0);
  }
}

TEST_P(Scan, LargeExclusiveSumOfOnes) {
  check_exclusive_sum_of_ones<std::int32_t>((std::size_t{1} << 26) + 1);
  check_exclusive_sum_of_ones<std::uint8_t>((std::size_t{1} << 25) + 1);
}

TEST_P(Scan, FloatZerosInfinitiesAndNaNsAreJavas) {
  for (const Type type : {Type::f32, Type::f64}) {
    for (const ScanConfig& config : configs_of(type)) {
      check(config, words_of(type, std::vector(config.op == Op::sum ? 21'001 : 33, -0.0)));
      check(config, words_of(type, {0.0, -0.0, 0.0, -0.0}));
      check(config, words_of(type, std::vector(33, kInfinity)));
      check(config, words_of(type, std::vector(33, -kInfinity)));
      if (config.op != Op::min && config.op != Op::max) continue;
      for (const double nan : {kNaN, -kNaN}) {
        check(config, words_of(type, {1, kInfinity, -kInfinity, nan, -kInfinity, kInfinity, 2}));
      }
    }
  }
}

TEST_P(Scan, FiniteIdentityAffectsOnlyExclusiveFloatExtremes) {
  for (const Type type : {Type::f32, Type::f64, Type::i32}) {
    for (ScanConfig config : configs_of(type)) {
      config.finite_identity = true;
      const double loser = !is_float(type) ? 7 : config.op == Op::min ? kInfinity : -kInfinity;
      check(config, words_of(type, {loser, loser, 3, loser, loser}));
    }
  }
}

TEST_P(Scan, HostArraysInMovingWindows) {
  for (const std::size_t length : {0, 1, 50'000}) {
    const ScanConfig config{.type = Type::u64, .exclusive = true, .backward = true};
    const Words words = exact_input(config, length, 4);
    const MovingArray data(words);
    ScanPlan(device, config, 0).run(data);
    EXPECT_TRUE(same_bits(data.read<std::uint64_t>(), serial_scan(config, words, {0, length})));
  }
}

TEST_P(Scan, OnePlanServesAnyLengthAndGrows) {
  const ScanConfig config{.type = Type::i64};
  const ScanPlan plan(device, config, 10);
  for (const std::size_t length : {70'000, 9'000, 3, 70'000, 1'200'000, 20'000}) {
    const Words words = exact_input(config, length, length);
    const WordArray array(device, config.type, words);
    plan.run(array, array);
    EXPECT_TRUE(same_bits(array.words(), serial_scan(config, words, {0, length})));
  }
}

TEST_P(Scan, RunsWithinCapacityAreOneLaunchAndAllocateNothing) {
  constexpr std::size_t kCapacity = 600'000;
  const ScanPlan plan(device, {}, kCapacity);
  Array data = device.zeros(Type::i32, kCapacity);
  const Array flags = device.zeros(Type::u8, kCapacity);
  const Array offsets = device.copy_of(Words{0, 5, kCapacity});
  const Counters before = device.counters();
  plan.run(data, data);
  plan.run(data.span().slice(0, 130'000), data.span().slice(0, 130'000));
  plan.run_by_flags(data, flags, data);
  plan.run_by_offsets(data, offsets, data);
  plan.run_rows(data, {.count = kCapacity / 4, .length = 3, .pitch = 4}, data);
  device.synchronize();
  EXPECT_EQ(device.counters().allocations, before.allocations);
  EXPECT_EQ(device.counters().launches - before.launches, device.is_gpu() ? 5 : 0);
}

TEST_P(Scan, MisuseNamesTheArgument) {
  const ScanPlan plan(device, {}, 8);
  Array array = device.zeros(Type::i32, 8);
  Array floats = device.zeros(Type::f32, 8);
  Array other = device.zeros(Type::i32, 8);
  const Span ints = array;
  Array foreign = open_device().zeros(Type::i32, 8);
  const auto rows = [&](Rows shape) { return [&, shape] { plan.run_rows(ints, shape, ints); }; };
  const std::vector<std::pair<std::function<void()>, std::string>> cases{
      {[&] { plan.run(floats, ints); }, "input: holds f32"},
      {[&] { plan.run(ints, floats); }, "output: holds f32"},
      {[&] { plan.run(ints, ints.slice(0, 7)); }, "output: has 7 elements"},
      {[&] { plan.run(ints.slice(0, 7), ints.slice(1, 8)); }, "output: overlaps input"},
      {[&] { plan.run(foreign, ints); }, "input: belongs to another device"},
      {[&] { plan.run(HostView(std::vector<float>(3))); }, "data: holds f32"},
      {[&] { plan.run_by_flags(ints, floats, ints); }, "flags: hold f32"},
      {[&] { plan.run_by_flags(ints, other.span().slice(0, 7), ints); }, "flags: has 7"},
      {[&] { plan.run_by_flags(ints, other, other); }, "output: overlaps flags"},
      {[&] { plan.run_by_offsets(ints, floats, ints); }, "offsets: must be 4- or"},
      {[&] { plan.run_by_offsets(ints, other.span().slice(0, 0), ints); }, "offsets: are empty"},
      {[&] { plan.run_by_offsets(ints, other, other); }, "output: overlaps offsets"},
      {rows({.count = 2, .length = 3, .pitch = 2}), "rows: the pitch"},
      {rows({.count = 2, .length = 4, .pitch = 5}), "do not fit"},
      {rows({.count = 1, .length = 9, .pitch = 0}), "do not fit"},
      {rows({.count = 3, .length = 1, .pitch = std::size_t{1} << 63}), "do not fit"},
      {[&] { ScanPlan(device, {.op = Op{9}}, 1); }, "op: "},
  };
  for (const auto& [call, text] : cases) EXPECT_THAT(call, throws(text));
}

UPSWEEP_RUN_ON_EVERY_BACKEND(Scan);

}  // namespace
}  // namespace upsweep::testing
