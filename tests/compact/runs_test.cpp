// Unique, run-length encoding, and the selection by a comparison.
#include <algorithm>
#include <limits>

#include "scan/oracle.hpp"
#include "support/device_test.hpp"
#include "upsweep/compact.hpp"

namespace upsweep::testing {
namespace {

class CompactRuns : public DeviceTest {
 protected:
  /// Successive calls vary the width of the lengths, the room to spare and the alignments.
  void check(const CompactConfig& config, const Words& words) {
    SCOPED_TRACE(std::string(name_of(config.type)) + ", turn " + std::to_string(++turn_));
    Words values;
    Words lengths;
    for (std::size_t step = 0; step < words.size(); ++step) {
      const std::uint64_t word = words[config.backward ? words.size() - 1 - step : step];
      if (values.empty() || word != values.back()) {
        values.push_back(word);
        lengths.push_back(0);
      }
      ++lengths.back();
    }
    const CompactPlan plan(device, config, words.size() / 2);
    for (const bool encodes : {false, true}) {
      const WordArray input(device, config.type, words, turn_ % 5 == 0 ? 1 : 0);
      const WordArray apart(device, config.type, values.size() + (turn_ % 7), turn_ % 11);
      const WordArray& output = !config.backward && turn_ % 3 == 0 ? input : apart;
      const WordArray counted(device, turn_ % 4 < 2 ? Type::i32 : Type::i64,
                              values.size() + (turn_ % 3));
      const WordArray count(device, Type::i64, 1);
      const Words expected_values = output.starting_with(values);
      const Words expected_lengths = counted.starting_with(encodes ? lengths : Words{});
      if (encodes) {
        plan.run_length_encode(input, output, counted, count);
      } else {
        plan.unique(input, output, count);
      }
      EXPECT_EQ(count.words(), Words{values.size()});
      EXPECT_TRUE(same_bits(output.words(), expected_values));
      EXPECT_TRUE(same_bits(counted.words(), expected_lengths));
    }
  }

  void check_both_ways(Type type, const Words& offsets) {
    for (const bool backward : {false, true}) check({type, backward}, keys_of(type, offsets));
  }

 private:
  std::size_t turn_ = 0;
};

TEST_P(CompactRuns, EveryTypeAndDensity) {
  for (const Type type : kAllTypes) {
    for (const std::size_t mean : {1, 12, 700}) {
      check_both_ways(type, random_offsets(35'001, mean, mean));
    }
  }
}

TEST_P(CompactRuns, LengthsAroundEveryBoundary) {
  for (const std::size_t length : kBoundaryLengths) {
    for (const Type type : {Type::u8, Type::i64}) {
      check_both_ways(type, random_offsets(length, 2, length));
      check({.type = type}, Words(length, 0));
    }
  }
}

TEST_P(CompactRuns, AnyMixOfLengths) {
  for (const Words& offsets : odd_offsets()) {
    for (const Type type : {Type::i16, Type::f32}) check_both_ways(type, offsets);
  }
}

TEST_P(CompactRuns, LargeArrays) {
  for (const std::size_t mean : {1, 30'000, 900'000}) {
    check_both_ways(Type::i64, random_offsets(3'000'001, mean, mean));
  }
}

TEST_P(CompactRuns, OnlyEqualBitsMakeARun) {
  constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
  check({.type = Type::f64}, words_of(Type::f64, {0.0, -0.0, -0.0, kNaN, kNaN, -kNaN}));
}

TEST_P(CompactRuns, ShortOutputIsReportedAndNotOverrun) {
  Words words(40'000);
  for (std::size_t i = 0; i < words.size(); ++i) words[i] = i % 2;
  const WordArray input(device, Type::i32, words);
  const WordArray enough(device, Type::i32, words.size());
  const WordArray count(device, Type::i64, 1);
  const CompactPlan plan(device, {}, words.size());
  for (const std::size_t room : {0, 39'999}) {
    const WordArray few(device, Type::i32, room);
    EXPECT_THAT(and_wait(device, [&] { plan.unique(input, few, count); }),
                throws<BadIndex>("unique: the output is too short"));
    EXPECT_THAT(and_wait(device, [&] { plan.run_length_encode(input, few, enough, count); }),
                throws<BadIndex>("run-length encode: an output is too short"));
    EXPECT_THAT(and_wait(device, [&] { plan.run_length_encode(input, enough, few, count); }),
                throws<BadIndex>("run-length encode: an output is too short"));
  }
}

UPSWEEP_RUN_ON_EVERY_BACKEND(CompactRuns);

class CompactIf : public DeviceTest {
 protected:
  /// The words must convert to doubles in order, and differ there.
  void check(const CompactConfig& config, const Words& words, std::uint64_t value) {
    const WordArray input(device, config.type, words, value % 2);
    const WordArray count(device, Type::i64, 1);
    const CompactPlan plan(device, config, words.size());
    const double bound = number_of(config.type, value);
    for (std::size_t which = 0; which < 6; ++which) {
      Words kept;
      for (const std::uint64_t word : words) {
        const double x = number_of(config.type, word);
        const std::array holds{(x < bound), x <= bound, (x > bound),
                               x >= bound,  x == bound, x != bound};
        if (holds[which]) kept.push_back(word);
      }
      if (config.backward) std::ranges::reverse(kept);
      const WordArray output(device, config.type, words.size());
      const Words expected = output.starting_with(kept);
      plan.run_if(input, static_cast<Comparison>(which), &value, output, count);
      SCOPED_TRACE(std::string(name_of(config.type)) + " comparison " + std::to_string(which) +
                   " with " + std::to_string(bound));
      EXPECT_EQ(count.words(), Words{kept.size()});
      EXPECT_TRUE(same_bits(output.words(), expected));
    }
  }
};

TEST_P(CompactIf, ExtremesCompareAsInJava) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
  for (const Type type : kAllTypes) {
    const std::uint64_t sign = std::uint64_t{1} << ((8 * size_of(type)) - 1);
    // As floats: both zeros, both smallest numbers, and the outermost NaNs.
    Words words{0, 1, sign, sign | (sign - 1)};
    if (type != Type::u64) words.push_back(sign - 1);
    if (is_float(type)) {
      for (const std::uint64_t word : words_of(type, {kInfinity, -kInfinity, kNaN, -1.5, 1.5})) {
        words.insert(words.end(), {word, word + 1});
      }
      words.push_back(sign + 1);
    }
    for (const std::uint64_t value : words) check({.type = type}, words, value);
  }
}

TEST_P(CompactIf, ManyTilesOfEveryWidth) {
  for (const Type type : {Type::i8, Type::u16, Type::f32, Type::i64}) {
    const Words words = exact_input({.type = type}, 35'001, 1);
    for (const bool backward : {false, true}) check({type, backward}, words, words[7]);
  }
}

UPSWEEP_RUN_ON_EVERY_BACKEND(CompactIf);

}  // namespace
}  // namespace upsweep::testing
