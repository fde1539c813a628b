#include "upsweep/compact.hpp"

#include <algorithm>

#include "scan/oracle.hpp"
#include "support/device_test.hpp"

namespace upsweep::testing {
namespace {

class Compact : public DeviceTest {
 protected:
  /// Compacts into an output with a few elements to spare, or none; then, going forward, in place.
  /// Successive calls vary the flags' width and the alignments.
  void check(const CompactConfig& config, std::size_t length, unsigned percent) {
    SCOPED_TRACE(std::string(name_of(config.type)) + ", turn " + std::to_string(++turn_));
    const Type flag_type = turn_ % 3 == 0 ? Type::i32 : Type::i8;
    // Any bits, so floats include NaNs with payloads.
    Words words = random_bits<std::uint64_t>(length, turn_);
    Words flag_words(length);
    Words kept;
    for (std::size_t i = 0; i < length; ++i) {
      const bool keep = words[i] % 100 < percent;
      words[i] >>= 64 - (8 * size_of(config.type));
      if (!keep) continue;
      flag_words[i] = std::uint64_t{1} << (i % (8 * size_of(flag_type)));
      kept.push_back(words[i]);
    }
    if (config.backward) std::ranges::reverse(kept);

    const WordArray input(device, config.type, words, turn_ % 5 == 0 ? 1 : 0);
    const WordArray flags(device, flag_type, flag_words, turn_ % 17);
    const WordArray output(device, config.type, kept.size() + (turn_ % 7), turn_ % 11);
    const CompactPlan plan(device, config, length / 2);
    const auto run_into = [&](const WordArray& target) {
      const WordArray count(device, Type::i64, 1);
      Words expected = target.words();
      std::ranges::copy(kept, expected.begin());
      plan.run(input, flags, target, count);
      EXPECT_EQ(count.words(), Words{kept.size()});
      EXPECT_TRUE(same_bits(target.words(), expected));
    };
    run_into(output);
    if (!config.backward) run_into(input);
  }

 private:
  std::size_t turn_ = 0;
};

TEST_P(Compact, EveryTypeDirectionAndDensity) {
  for (const Type type : kAllTypes) {
    for (const bool backward : {false, true}) {
      for (const unsigned percent : {0, 1, 50, 100}) check({type, backward}, 35'001, percent);
    }
  }
}

TEST_P(Compact, LengthsAroundEveryBoundary) {
  for (const std::size_t length : kBoundaryLengths) {
    for (const Type type : {Type::u8, Type::i32}) {
      for (const bool backward : {false, true}) check({type, backward}, length, 70);
    }
  }
}

// With nearly all kept, in place, each tile writes over the input of the one just before.
TEST_P(Compact, LargeArrays) {
  check({.type = Type::i64}, 4'200'001, 99);
  check({.type = Type::i16, .backward = true}, 4'200'001, 50);
  check({.type = Type::f32}, 4'200'001, 2);
}

TEST_P(Compact, ShortOutputIsReportedAndNotOverrun) {
  constexpr std::size_t kLength = 40'000;
  const WordArray ones(device, Type::i32, Words(kLength, 1));
  const WordArray count(device, Type::i64, 1);
  for (const bool backward : {false, true}) {
    for (const std::size_t room : {std::size_t{0}, std::size_t{777}, kLength - 1}) {
      const WordArray output(device, Type::i32, room);
      const auto run = [&] {
        CompactPlan(device, {.backward = backward}, kLength).run(ones, ones, output, count);
        device.synchronize();
      };
      EXPECT_THAT(run, throws<BadIndex>("compact: the output is too short"));
    }
  }
}

TEST_P(Compact, RunsWithinCapacityAreOneLaunchAndAllocateNothing) {
  const CompactPlan plan(device, {}, 600'000);
  Array data = device.zeros(Type::i32, 600'000);
  const Array flags = device.zeros(Type::u8, 600'000);
  Array count = device.allocate(Type::i64, 1);
  const Counters before = device.counters();
  plan.run(data, flags, data, count);
  EXPECT_EQ(device.counters().allocations, before.allocations);
  EXPECT_EQ(device.counters().launches - before.launches, device.is_gpu() ? 1 : 0);
}

TEST_P(Compact, MisuseNamesTheArgument) {
  const CompactPlan plan(device, {.type = Type::i64}, 8);
  const CompactPlan backward(device, {.type = Type::i64, .backward = true}, 8);
  Array array = device.zeros(Type::i64, 8);
  const Span longs = array;
  Array bytes = device.zeros(Type::i8, 8);
  Array count = device.zeros(Type::i64, 1);
  const std::vector<std::pair<std::function<void()>, std::string>> cases{
      {[&] { plan.run(bytes, bytes, longs, count); }, "input: holds i8"},
      {[&] { plan.run(longs, longs, longs, count); }, "flags: hold i64"},
      {[&] { plan.run(longs, bytes.span().slice(0, 7), longs, count); }, "flags: has 7"},
      {[&] { plan.run(longs, bytes, longs.slice(1, 8), count); }, "output: overlaps input"},
      {[&] { backward.run(longs, bytes, longs, count); }, "output: overlaps input"},
      {[&] { plan.run(longs, bytes, longs, bytes); }, "count: holds i8"},
      {[&] { plan.run(longs, bytes, longs, longs.slice(0, 1)); }, "count: overlaps input"},
  };
  for (const auto& [call, text] : cases) EXPECT_THAT(call, throws(text));
}

UPSWEEP_RUN_ON_EVERY_BACKEND(Compact);

}  // namespace
}  // namespace upsweep::testing
