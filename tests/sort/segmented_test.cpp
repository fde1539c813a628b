// Segmented sorts on every back end.
#include <numeric>

#include "sort/check.hpp"
#include "sort/inputs.hpp"
#include "sort/segments.hpp"
#include "support/arrays.hpp"
#include "support/device_test.hpp"

namespace upsweep::testing {
namespace {

class SegmentedSort : public DeviceTest {
 protected:
  void check_every_kernel(const Lengths& lengths) {
    for (const SortConfig& config : kSegmentedConfigs)
      check_segments(device, config, lengths, ++turn);
  }

  std::size_t turn = 0;
};
UPSWEEP_RUN_ON_EVERY_BACKEND(SegmentedSort);

TEST_P(SegmentedSort, SortsEveryTypeBothWays) {
  for (const Type type : kAllTypes) {
    for (const std::size_t value_bytes : {0, 4, 8}) {
      for (const bool descending : {false, true}) {
        ++turn;
        check_segments(device, {type, value_bytes, descending}, random_lengths(8000, 2000, turn),
                       turn);
      }
    }
  }
}

TEST_P(SegmentedSort, TakesNothingAndAlmostNothing) {
  for (const Lengths& lengths : {Lengths{}, {0}, {0, 0, 0}, {1}, {2}, {0, 1, 0, 2, 0}}) {
    check_every_kernel(lengths);
  }
}

TEST_P(SegmentedSort, SortsEveryShortLength) {
  Lengths lengths(260);
  std::iota(lengths.begin(), lengths.end(), 0);
  check_every_kernel(lengths);
}

// One more than a thread's run gives a block the longest list of parts.
TEST_P(SegmentedSort, SortsSegmentsOfOneLength) {
  for (const std::size_t length : {1, 2, 10, 12, 16, 1023, 1024, 1025}) {
    check_every_kernel(Lengths(7000 / length, length));
  }
}

TEST_P(SegmentedSort, SortsAroundTheEndOfABlocksStretch) {
  for (const std::size_t stretch : {1024, 1536, 3072}) {
    Lengths lengths(stretch - 1, 1);
    lengths.insert(lengths.end(), {1024, 1025, 1});
    check_every_kernel(lengths);
    check_every_kernel({stretch, 0, 0, 5, stretch - 6, 1025});
  }
}

TEST_P(SegmentedSort, SortsAroundTheLengthsOfTiles) {
  check_every_kernel({2048, 2049, 2560, 2561, 4096, 4097, 7168, 7169, 9216, 9217, 14'336, 14'337});
}

TEST_P(SegmentedSort, SkipsManyEmptySegments) {
  Lengths lengths{5, 1100, 40};
  lengths.resize(34'000);
  lengths.insert(lengths.end(), {1, 17, 300, 5000});
  check_every_kernel(lengths);
}

TEST_P(SegmentedSort, MixesLongSegmentsWithShortOnes) {
  check_every_kernel({3, 70'000, 0, 900, 66'000, 20'000, 1});
}

TEST_P(SegmentedSort, SortsEveryShapeOfKeys) {
  for (turn = 0; turn < 2 * key_shapes().size(); ++turn) {
    check_segments(device, kSegmentedConfigs[turn % kSegmentedConfigs.size()],
                   random_lengths(40'000, 8 << (turn % 13), turn), turn);
  }
}

TEST_P(SegmentedSort, KeepsTheOrderWithoutKeyBits) {
  check_segments(device, {Type::i32, 4, true, 0}, {7, 300, 9000, 30'000}, 0);
  check_segments(device, {Type::u64, 0, false, 0}, {7, 300, 9000, 30'000}, 0);
}

TEST_P(SegmentedSort, SharesAPlanWithWholeSortsAndAllocatesNothing) {
  constexpr std::size_t kCapacity = 100'000;
  for (const SortConfig& config : {SortConfig{Type::f32}, SortConfig{Type::i8}}) {
    const SortPlan plan(device, config, kCapacity);
    Array data = device.copy_of(make_keys("uniform", config.key_type, kCapacity, 1).view());
    const Array offsets = device.copy_of(std::vector<int>{0, 10, 5000, kCapacity});
    const std::uint64_t allocations = device.counters().allocations;
    plan.run_by_offsets(data, offsets, data);
    EXPECT_EQ(device.counters().allocations, allocations);

    for (const std::size_t length : {30'000UL, 50UL, kCapacity + 1}) {
      const Column keys = make_keys("uniform", config.key_type, length, length);
      check_sort(device, plan, keys);
      check_segmented_sort(device, plan, keys, random_lengths(length, length, 1));
    }
  }
}

TEST_P(SegmentedSort, BadOffsetsAreReportedAndChangeNothing) {
  constexpr std::int64_t kLength = 30'000;
  std::vector<std::int64_t> one_step_back(kLength + 1);
  std::iota(one_step_back.begin(), one_step_back.end(), 0);
  one_step_back[2048] -= 2;
  const std::vector<std::vector<std::int64_t>> all_bad{{0},
                                                       {1, kLength},
                                                       {0, kLength - 1},
                                                       {0, kLength + 1},
                                                       {0, -1, kLength},
                                                       {0, 1 << 30, kLength},
                                                       {0, kLength, 0, kLength, 0, kLength},
                                                       one_step_back};
  const std::vector<int> keys = random_bits<int>(kLength, 1);
  for (const int key_bits : {32, 0}) {
    const SortPlan plan(device, {.key_bits = key_bits}, kLength);
    for (const auto& bad : all_bad) {
      for (const Array& offsets :
           {device.copy_of(bad), device.copy_of(std::vector<int>(bad.begin(), bad.end()))}) {
        const Guarded data(device, keys);
        const auto sort = [&] {
          plan.run_by_offsets(data, offsets, data);
          device.synchronize();
        };
        EXPECT_THAT(sort, throws<BadIndex>("sort: the offsets"));
        EXPECT_TRUE(same_bits(data.read<int>(), keys));
      }
    }
    check_segmented_sort(device, plan, Column(keys), {kLength - 9, 9});
  }
}

TEST_P(SegmentedSort, RejectsArraysThatDoNotFit) {
  const SortPlan alone(device, {Type::i32}, 8);
  const SortPlan pairs(device, {Type::i32, 4}, 8);
  Array a = device.zeros(Type::i32, 8);
  Array b = device.zeros(Type::i32, 8);
  const Array offsets = device.copy_of(std::vector{0, 8});
  const Array floats = device.zeros(Type::f32, 2);
  EXPECT_THAT([&] { alone.run_by_offsets(a, floats, a); }, throws("offsets: must be"));
  EXPECT_THAT([&] { alone.run_by_offsets(a, b.span().slice(0, 0), a); },
              throws("offsets: are empty"));
  EXPECT_THAT([&] { alone.run_by_offsets(a, b, b); }, throws("sorted keys: overlaps offsets"));
  EXPECT_THAT([&] { pairs.run_by_offsets(a, b, b, a, b); },
              throws("sorted values: overlaps offsets"));
  EXPECT_THAT([&] { pairs.run_by_offsets(a, offsets, a); }, throws("values: are missing"));
  EXPECT_THAT([&] { alone.run_by_offsets(a, b, offsets, a, b); }, throws("values: are given"));
}

}  // namespace
}  // namespace upsweep::testing
