// Scans from 4-byte integers into 8-byte ones.
#include <limits>

#include "scan/oracle.hpp"
#include "support/device_test.hpp"

namespace upsweep::testing {
namespace {

class WideningScan : public DeviceTest {
 protected:
  static Words widened(Type type, const Words& ints) {
    Words words;
    for (const std::uint64_t word : ints) {
      words.push_back(is_unsigned(type) ? word : std::int64_t{static_cast<std::int32_t>(word)});
    }
    return words;
  }

  void check(const ScanConfig& config, std::size_t length) {
    SCOPED_TRACE(describe(config) + " of " + std::to_string(length));
    ScanConfig narrow = config;
    narrow.type = is_unsigned(config.type) ? Type::u32 : Type::i32;
    const Words ints = exact_input(narrow, length, length);
    const Words longs = widened(config.type, ints);
    const WordArray input(device, Type::i32, ints, length % 3);
    const WordArray output(device, Type::i64, length, length % 2);
    const ScanPlan plan(device, config, length);
    plan.run(input, output);
    EXPECT_TRUE(same_bits(output.words(), serial_scan(config, longs, {0, length})));

    const Words offsets = random_offsets(length, 300, length);
    plan.run_by_offsets(input, WordArray(device, Type::i32, offsets), output);
    EXPECT_TRUE(same_bits(output.words(), serial_scan(config, longs, offsets)));
  }
};

TEST_P(WideningScan, SumsDoNotWrapAt32Bits) {
  constexpr int kMax = std::numeric_limits<int>::max();
  Array sums = device.allocate(Type::i64, 3);
  ScanPlan(device, {.type = Type::i64, .exclusive = true}, 3)
      .run(device.copy_of(std::vector{kMax, kMax, 1}), sums);
  EXPECT_THAT(device.to_vector<std::int64_t>(sums),
              ::testing::ElementsAre(0, 2'147'483'647, 4'294'967'294));
}

TEST_P(WideningScan, EveryOperatorAndOption) {
  for (const Type type : {Type::i64, Type::u64}) {
    for (const ScanConfig& config : configs_of(type)) check(config, 21'001);
  }
}

TEST_P(WideningScan, LengthsAroundEveryBoundary) {
  for (const std::size_t length : kBoundaryLengths) check({.type = Type::i64}, length);
}

TEST_P(WideningScan, LargeArrays) {
  check({.type = Type::i64}, 2'000'003);
  check({.type = Type::u64, .backward = true}, 2'000'000);
}

TEST_P(WideningScan, RowsLeaveGapsUntouched) {
  const ScanConfig config{.type = Type::i64};
  for (const Rows rows : {Rows{700, 30, 33}, Rows{2, 20'000, 20'001}}) {
    const Words ints = exact_input({}, rows.count * rows.pitch, 1);
    const WordArray output(device, Type::i64, widened(config.type, ints));
    Words expected = output.words();
    for (std::size_t from = 0; from < ints.size(); from += rows.pitch) {
      serial_scan(config, expected, from, from + rows.length);
    }
    ScanPlan(device, config, 0).run_rows(WordArray(device, Type::i32, ints), rows, output);
    EXPECT_TRUE(same_bits(output.words(), expected));
  }
}

TEST_P(WideningScan, MisuseNamesTheArgument) {
  Array longs = device.zeros(Type::i64, 4);
  const ConstSpan as_ints(longs.span().data, 4, Type::i32, longs.span().owner);
  const ScanPlan plan(device, {.type = Type::i64}, 4);
  EXPECT_THAT([&] { plan.run(as_ints, longs); }, throws("output: overlaps input"));
  EXPECT_THAT([&] { plan.run(device.zeros(Type::f32, 4), longs); }, throws("input: holds f32"));
}

UPSWEEP_RUN_ON_EVERY_BACKEND(WideningScan);

}  // namespace
}  // namespace upsweep::testing
