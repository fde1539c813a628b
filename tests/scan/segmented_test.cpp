#include <algorithm>

#include "scan/oracle.hpp"
#include "support/device_test.hpp"
#include "upsweep/reduce.hpp"

namespace upsweep::testing {
namespace {

class SegmentedScan : public DeviceTest {
 protected:
  /// Scans by flags, by key, and by offsets in place. Successive calls vary the widths and
  /// alignments.
  void check(const ScanConfig& config, const Words& offsets) {
    const std::size_t length = offsets.back();
    SCOPED_TRACE(describe(config) + ", turn " + std::to_string(++turn_));
    const Words words = exact_input(config, length, turn_);
    const Words expected = serial_scan(config, words, offsets);
    const WordArray input(device, config.type, words, turn_ % 5 == 0 ? 1 : 0);
    const WordArray output(device, config.type, length, turn_ % 7 == 0 ? 3 : 0);
    const ScanPlan plan(device, config, length);

    const Type flag_type = turn_ % 3 == 0 ? Type::i32 : Type::u8;
    Words flags(length);
    for (const std::size_t offset : offsets) {
      // Any one bit makes a flag true, and the first flag does not matter.
      const std::size_t bit = (offset + turn_) % (8 * size_of(flag_type));
      if (offset < length && (offset > 0 || bit % 2 == 0)) flags[offset] = std::uint64_t{1} << bit;
    }
    plan.run_by_flags(input, WordArray(device, flag_type, flags, turn_ % 17), output);
    EXPECT_TRUE(same_bits(output.words(), expected)) << "by flags";

    const Type key_type = kAllTypes[turn_ % 9];
    const WordArray keyed(device, config.type, length);
    plan.run_by_key(WordArray(device, key_type, keys_of(key_type, offsets), turn_ % 4), input,
                    keyed);
    EXPECT_TRUE(same_bits(keyed.words(), expected)) << "by key";

    const Type offset_type = turn_ % 3 == 1 ? Type::i64 : Type::i32;
    plan.run_by_offsets(input, WordArray(device, offset_type, offsets), input);
    EXPECT_TRUE(same_bits(input.words(), expected)) << "by offsets";
  }

  void check_rows(const ScanConfig& config, const Rows& rows) {
    SCOPED_TRACE(describe(config) + ", rows of " + std::to_string(rows.length));
    const std::size_t length = ((rows.count - 1) * rows.pitch) + rows.length;
    const Words words = exact_input(config, length, ++turn_);
    const WordArray input(device, config.type, words);
    const WordArray output(device, config.type, length);
    Words in_place = words;
    Words out_of_place = output.words();
    for (std::size_t from = 0; from < length; from += rows.pitch) {
      serial_scan(config, in_place, from, from + rows.length);
      std::copy_n(in_place.begin() + from, rows.length, out_of_place.begin() + from);
    }
    const ScanPlan plan(device, config, 0);
    plan.run_rows(input, rows, output);
    EXPECT_TRUE(same_bits(output.words(), out_of_place));
    plan.run_rows(input, rows, input);
    EXPECT_TRUE(same_bits(input.words(), in_place));
  }

 private:
  std::size_t turn_ = 0;
};

TEST_P(SegmentedScan, EveryTypeOperatorAndOption) {
  for (const Type type : kAllTypes) {
    for (const ScanConfig& config : configs_of(type)) check(config, random_offsets(21'001, 40, 1));
  }
}

TEST_P(SegmentedScan, LengthsAroundEveryBoundary) {
  for (const std::size_t length : kBoundaryLengths) {
    for (const Type type : {Type::u8, Type::i32}) {
      for (const bool backward : {false, true}) {
        check({.type = type, .backward = backward}, random_offsets(length, 3, length));
      }
    }
  }
}

TEST_P(SegmentedScan, AnyMixOfSegmentLengths) {
  for (const Words& offsets : odd_offsets()) {
    for (const Type type : {Type::i8, Type::f32, Type::u64}) {
      check({.type = type, .exclusive = true}, offsets);
      check({.type = type, .backward = true}, offsets);
    }
  }
}

TEST_P(SegmentedScan, RowsLeaveGapsUntouched) {
  const std::vector<Rows> shapes{{1, 5000, 5000},     {20'000, 1, 1},      {9000, 1, 3},
                                 {7000, 3, 3},        {7000, 3, 4},        {700, 32, 48},
                                 {40, 511, 511},      {40, 512, 528},      {40, 513, 520},
                                 {40, 514, 514},      {11, 2049, 2049},    {3, 16'384, 16'400},
                                 {2, 40'001, 40'002}, {2, 35'000, 35'000}, {3, 2, 30'000}};
  for (const Rows& rows : shapes) {
    for (const Type type : {Type::u8, Type::f32, Type::i64}) {
      check_rows({.type = type, .exclusive = true}, rows);
      check_rows({.type = type, .backward = true}, rows);
    }
  }
}

TEST_P(SegmentedScan, NoRowsAndEmptyRowsDoNothing) {
  const WordArray array(device, Type::i32, Words{1, 2, 3});
  const ScanPlan plan(device, {}, 3);
  plan.run_rows(array, {.count = 0, .length = 3, .pitch = 3}, array);
  plan.run_rows(array, {.count = 5, .length = 0, .pitch = 0}, array);
  EXPECT_EQ(array.words(), (Words{1, 2, 3}));
}

TEST_P(SegmentedScan, LargeArrays) {
  check({.type = Type::f32}, random_offsets(4'200'001, 20'000, 3));
  check({.type = Type::f64}, random_offsets(4'200'001, 700'000, 3));
  check({.type = Type::i32, .backward = true}, random_offsets(3'000'001, 4, 4));
  check_rows({.type = Type::i32}, {.count = 1'100'000, .length = 2, .pitch = 3});
  check_rows({.type = Type::i64, .backward = true},
             {.count = 3, .length = 700'000, .pitch = 700'002});
}

// A scan that subtracted each segment's prefix from a plain scan would fail here.
TEST_P(SegmentedScan, LargeSumsOfNonNegativeFloatsAreNotNegative) {
  constexpr std::size_t kLength = std::size_t{1} << 26;
  std::vector<float> numbers(kLength);
  for (std::size_t i = 0; i < kLength; ++i) numbers[i] = i % 7 == 0 ? 1e6F : 1e-3F;
  Array array = device.copy_of(numbers);
  const ScanPlan plan(device, {.type = Type::f32, .exclusive = true}, kLength);
  plan.run_by_offsets(array, device.copy_of(random_offsets(kLength, 100, 5)), array);
  device.download(array, HostView(numbers));
  EXPECT_TRUE(std::ranges::all_of(numbers, [](float sum) { return sum >= 0 && sum < 3.1e7F; }));
}

TEST_P(SegmentedScan, BadOffsetsAreReportedAndNotFollowed) {
  constexpr std::size_t kLength = 40'000;
  Words swapped = random_offsets(kLength, 5, 6);
  std::swap(swapped[1000], swapped[6000]);
  Words last_decreases = random_offsets(kLength, 5, 6);
  last_decreases[last_decreases.size() - 2] = kLength + 1;
  Words noise = random_bits<std::uint64_t>(100'000, 6);
  for (std::uint64_t& offset : noise) offset %= kLength;
  Words late_dip(100'000, 10);
  late_dip[0] = late_dip[99'000] = 0;
  const auto negative = static_cast<std::uint64_t>(-5);
  const std::vector<std::pair<std::size_t, Words>> cases{
      {kLength, {1, kLength}},
      {kLength, {0, kLength - 1}},
      {kLength, {0, kLength + 1}},
      {kLength, {0}},
      {kLength, {0, negative, kLength}},
      {kLength, {0, 9, 8, kLength}},
      {kLength, {0, 39'000, 10, 38'000, kLength}},
      {kLength, {30'000, 5, 2 * kLength}},
      {kLength, swapped},
      {kLength, last_decreases},
      {0, {0, 1, 0}},
      {kLength, noise},
      {10, late_dip}};
  const ReducePlan reduce(device, {}, kLength);
  for (const bool backward : {false, true}) {
    const ScanPlan plan(device, {.backward = backward}, kLength);
    for (const auto& [length, offsets] : cases) {
      const WordArray data(device, Type::i32, Words(length, 1));
      const WordArray bad(device, backward ? Type::i32 : Type::i64, offsets);
      const WordArray results(device, Type::i32, offsets.size() - 1);
      EXPECT_THAT(and_wait(device, [&] { plan.run_by_offsets(data, bad, data); }),
                  throws<BadIndex>("scan: the offsets"));
      EXPECT_THAT(and_wait(device, [&] { reduce.run_by_offsets(data, bad, results); }),
                  throws<BadIndex>("reduce: the offsets"));
    }
  }
  check({}, random_offsets(kLength, 5, 7));
}

UPSWEEP_RUN_ON_EVERY_BACKEND(SegmentedScan);

}  // namespace
}  // namespace upsweep::testing
