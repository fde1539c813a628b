#include "upsweep/compact.hpp"

#include <algorithm>
#include <numeric>

#include "scan/oracle.hpp"
#include "support/device_test.hpp"

namespace upsweep::testing {
namespace {

class Compact : public DeviceTest {
 protected:
  /// Compacts into an output with a few elements to spare, or none; then, going forward, in place.
  /// Also partitions, and lists the indices.
  /// Successive calls vary the flags' width and the alignments.
  void check(const CompactConfig& config, std::size_t length, unsigned percent) {
    SCOPED_TRACE(std::string(name_of(config.type)) + ", turn " + std::to_string(++turn_));
    const Type flag_type = turn_ % 3 == 0 ? Type::i32 : Type::i8;
    // Any bits, so floats include NaNs with payloads.
    Words words = random_bits<std::uint64_t>(length, turn_);
    Words flag_words(length);
    Words kept;
    Words rest;
    Words indices;
    for (std::size_t i = 0; i < length; ++i) {
      const bool keep = words[i] % 100 < percent;
      words[i] >>= 64 - (8 * size_of(config.type));
      (keep ? kept : rest).push_back(words[i]);
      if (!keep) continue;
      flag_words[i] = std::uint64_t{1} << (i % (8 * size_of(flag_type)));
      indices.push_back(i);
    }
    for (Words* list : {&kept, &rest, &indices}) {
      if (config.backward) std::ranges::reverse(*list);
    }

    const WordArray input(device, config.type, words, turn_ % 5 == 0 ? 1 : 0);
    const WordArray flags(device, flag_type, flag_words, turn_ % 17);
    const CompactPlan plan(device, config, length / 2);
    const auto room_for = [&](Type type, const Words& list) {
      return WordArray(device, type, list.size() + (turn_ % 7), turn_ % 11);
    };
    const auto expect = [&](const Words& list, const WordArray& target, const auto& run) {
      const WordArray count(device, Type::i64, 1);
      const Words expected = target.starting_with(list);
      run(target, count);
      EXPECT_EQ(count.words(), Words{kept.size()});
      EXPECT_TRUE(same_bits(target.words(), expected));
    };
    const auto compact = [&](Span output, Span count) { plan.run(input, flags, output, count); };
    const auto partition = [&](Span output, Span count) {
      const WordArray others = room_for(config.type, rest);
      const Words expected = others.starting_with(rest);
      plan.partition(input, flags, output, others, count);
      EXPECT_TRUE(same_bits(others.words(), expected));
    };
    const Type index_type = turn_ % 4 < 2 ? Type::i32 : Type::i64;
    expect(indices, room_for(index_type, indices), [&](Span output, Span count) {
      CompactPlan(device, {index_type, config.backward}, 0).run_indices(flags, output, count);
    });
    expect(kept, room_for(config.type, kept), compact);
    expect(kept, room_for(config.type, kept), partition);
    if (config.backward) return;
    if (turn_ / 3 % 2 == 0) {
      expect(kept, input, compact);
    } else {
      expect(kept, input, partition);
    }
  }

 private:
  std::size_t turn_ = 0;
};

TEST_P(Compact, EveryTypeDirectionAndDensity) {
  for (const Type type : kAllTypes) {
    for (const bool backward : {false, true}) {
      for (const unsigned percent : {0, 1, 10, 50, 100}) check({type, backward}, 35'001, percent);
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

TEST_P(Compact, LargeCountBeyond31Bits) {
  constexpr std::size_t kLength = (std::size_t{1} << 31) + 1;
  Array data = device.allocate(Type::u8, kLength);
  Array kept = device.allocate(Type::u8, kLength);
  const Span last = kept.span().slice(kLength - 2, kLength);
  const WordArray count(device, Type::i64, 1);
  device.fill_bytes(data, 1);
  device.fill_bytes(data.span().slice(kLength - 1, kLength), 2);
  device.fill_bytes(last, 0);
  CompactPlan(device, {.type = Type::u8}, kLength).run(data, data, kept, count);
  EXPECT_EQ(count.words(), Words{kLength});
  EXPECT_THAT(device.to_vector<std::uint8_t>(last), ::testing::ElementsAre(1, 2));
}

TEST_P(Compact, ShortOutputIsReportedAndNotOverrun) {
  constexpr std::size_t kLength = 40'000;
  const WordArray ones(device, Type::i32, Words(kLength, 1));
  const WordArray zeros(device, Type::i32, Words(kLength, 0));
  const WordArray enough(device, Type::i32, kLength);
  const WordArray count(device, Type::i64, 1);
  for (const bool backward : {false, true}) {
    for (const std::size_t room : {std::size_t{0}, std::size_t{777}, kLength - 1}) {
      const WordArray output(device, Type::i32, room);
      const CompactPlan plan(device, {.backward = backward}, kLength);
      const int one = 1;
      const std::vector<std::pair<std::function<void()>, std::string>> cases{
          {[&] { plan.run(ones, ones, output, count); }, "compact: the output is too short"},
          {[&] { plan.run_if(ones, Comparison::equal, &one, output, count); },
           "select: the output"},
          {[&] { plan.run_indices(ones, output, count); }, "indices of flags: the output"},
          {[&] { plan.partition(ones, ones, output, enough, count); }, "partition: an output"},
          {[&] { plan.partition(ones, zeros, enough, output, count); }, "partition: an output"}};
      for (const auto& [call, text] : cases) {
        EXPECT_THAT(and_wait(device, call), throws<BadIndex>(text));
      }
    }
  }
}

TEST_P(Compact, OnlyElementsWithinTheLimitTakePart) {
  constexpr std::int64_t kLength = 40'000;
  Words words(kLength);
  std::iota(words.begin(), words.end(), 0);
  const WordArray input(device, Type::i32, words);  // also the flags: all but the first are set
  for (const bool backward : {false, true}) {
    const CompactPlan plan(device, {.backward = backward}, kLength);
    for (const std::int64_t limit : {kLength + 1, -1L, 0L, 2L, 1024L, 1025L, 33'000L, kLength}) {
      Words kept(words.begin() + 1, words.begin() + std::clamp(limit, 1L, kLength));
      if (backward) std::ranges::reverse(kept);
      const WordArray output(device, Type::i32, kLength);
      const Words expected = output.starting_with(kept);
      const WordArray count(device, Type::i64, Words(1, limit));
      plan.run(input, input, output, count, count.span());
      EXPECT_EQ(count.words(), Words{kept.size()}) << limit;
      EXPECT_TRUE(same_bits(output.words(), expected)) << limit;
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
      {[&] { plan.run(longs, bytes, longs, count, bytes.span()); }, "limit: holds i8"},
      {[&] { plan.run_indices(bytes, bytes, count); }, "indices: must be 4- or"},
      {[&] { plan.run_if(longs, Comparison::less, nullptr, longs, count); }, "value: is null"},
      {[&] { plan.partition(longs, bytes, longs, longs, count); }, "rest: overlaps input"},
      {[&] { backward.unique(longs, longs, count); }, "output: overlaps input"},
      {[&] { plan.run_length_encode(longs, longs, bytes, count); }, "lengths: must be 4- or"},
      {[&] { plan.run_length_encode(longs, longs, longs, count); }, "lengths: overlaps input"},
  };
  for (const auto& [call, text] : cases) EXPECT_THAT(call, throws(text));
}

UPSWEEP_RUN_ON_EVERY_BACKEND(Compact);

}  // namespace
}  // namespace upsweep::testing
