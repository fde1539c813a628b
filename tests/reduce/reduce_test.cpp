#include "upsweep/reduce.hpp"

#include <limits>

#include "scan/oracle.hpp"
#include "support/device_test.hpp"

namespace upsweep::testing {
namespace {

class Reduce : public DeviceTest {
 protected:
  void check(Type type, Op op, const Words& words, std::size_t offset = 0) {
    // The last result of an inclusive scan, or the first of an exclusive one.
    const ScanConfig scan{.type = type, .op = op, .exclusive = words.empty()};
    const Words scanned = words.empty() ? Words{0} : words;
    const Words expected{serial_scan(scan, scanned, {0, scanned.size()}).back()};
    const WordArray input(device, type, words, offset);
    const ReducePlan plan(device, {.type = type, .op = op}, 0);
    for (int run = 0; run < 2; ++run) {
      const WordArray result(device, type, 1);
      plan.run(input, result);
      EXPECT_EQ(result.words(), expected) << describe(scan) << " of " << words.size();
    }
  }

  void check_length(Type type, Op op, std::size_t length, std::size_t offset = 0) {
    check(type, op, exact_input({.type = type, .op = op}, length, length), offset);
  }
};

TEST_P(Reduce, EveryTypeAndOperator) {
  for (const Type type : kAllTypes) {
    for (const Op op : kAllOps) {
      for (const std::size_t length : {0, 1, 40'003}) check_length(type, op, length, length % 2);
    }
  }
}

TEST_P(Reduce, LengthsAroundEveryBoundary) {
  for (const Type type : {Type::u8, Type::f32, Type::i64}) {
    for (const std::size_t length : kBoundaryLengths) check_length(type, Op::sum, length);
  }
}

TEST_P(Reduce, LargeArrays) {
  check_length(Type::i64, Op::sum, 4'500'001);
  check_length(Type::f32, Op::min, 4'500'001, 1);
}

TEST_P(Reduce, FloatZerosInfinitiesAndNaNsAreJavas) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
  for (const Type type : {Type::f32, Type::f64}) {
    for (const Op op : kAllOps) {
      for (const double all : {-0.0, kInfinity, -kInfinity}) {
        check(type, op, words_of(type, std::vector(20'001, all)));
      }
      check(type, op, words_of(type, {0.0, -0.0, 0.0}));
    }
    for (const Op op : {Op::min, Op::max}) {
      for (const double nan : {kNaN, -kNaN}) {
        check(type, op, words_of(type, {kInfinity, nan, -kInfinity}));
      }
    }
  }
}

TEST_P(Reduce, RunsWithinCapacityAreOneLaunchAndAllocateNothing) {
  const ReducePlan plan(device, {}, 600'000);
  const Array input = device.zeros(Type::i32, 600'000);
  Array result = device.allocate(Type::i32, 1);
  const Counters before = device.counters();
  plan.run(input, result);
  EXPECT_EQ(device.counters().allocations, before.allocations);
  EXPECT_EQ(device.counters().launches - before.launches, device.is_gpu() ? 1 : 0);
}

TEST_P(Reduce, MisuseNamesTheArgument) {
  const ReducePlan plan(device, {}, 8);
  Array ints = device.zeros(Type::i32, 8);
  Array longs = device.zeros(Type::i64, 1);
  EXPECT_THAT([&] { plan.run(longs, ints.span().slice(0, 1)); }, throws("input: holds i64"));
  EXPECT_THAT([&] { plan.run(ints, longs); }, throws("result: holds i64"));
  EXPECT_THAT([&] { plan.run(ints, ints); }, throws("result: has 8 elements"));
  EXPECT_THAT([&] { plan.run(ints, ints.span().slice(7, 8)); }, throws("result: overlaps input"));
}

UPSWEEP_RUN_ON_EVERY_BACKEND(Reduce);

}  // namespace
}  // namespace upsweep::testing
