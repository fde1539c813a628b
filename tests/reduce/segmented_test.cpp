#include <cmath>
#include <random>

#include "scan/oracle.hpp"
#include "support/device_test.hpp"
#include "upsweep/compact.hpp"
#include "upsweep/recording.hpp"
#include "upsweep/reduce.hpp"

namespace upsweep::testing {
namespace {

class SegmentedReduce : public DeviceTest {
 protected:
  /// Reduces by offsets and by key. Successive calls vary the widths and alignments.
  void check(Type type, Op op, const Words& offsets, Words words = {}) {
    const ScanConfig scan{.type = type, .op = op};
    SCOPED_TRACE(describe(scan) + ", turn " + std::to_string(++turn_));
    if (words.empty()) words = exact_input(scan, offsets.back(), turn_);
    const Type key_type = std::array{Type::i8, Type::u16, Type::f32, Type::i64}[turn_ % 4];
    const Words keys = keys_of(key_type, offsets);
    const Words scanned = serial_scan(scan, words, offsets);
    const std::uint64_t identity = serial_scan({type, op, true}, Words{0}, {0, 1})[0];
    Words of_segments;
    Words of_runs;
    Words run_keys;
    for (std::size_t s = 1; s < offsets.size(); ++s) {
      const bool is_empty = offsets[s - 1] == offsets[s];
      of_segments.push_back(is_empty ? identity : scanned[offsets[s] - 1]);
      if (is_empty) continue;
      of_runs.push_back(of_segments.back());
      run_keys.push_back(keys[offsets[s] - 1]);
    }

    const ReducePlan plan(device, {.type = type, .op = op}, words.size() / 2);
    const WordArray input(device, type, words, turn_ % 5 == 0 ? 1 : 0);
    const WordArray results(device, type, of_segments.size(), turn_ % 3);
    plan.run_by_offsets(input, WordArray(device, turn_ % 2 == 0 ? Type::i32 : Type::i64, offsets),
                        results);
    EXPECT_TRUE(same_bits(results.words(), of_segments)) << "by offsets";

    const WordArray unique_keys(device, key_type, run_keys.size() + (turn_ % 3));
    const WordArray run_results(device, type, run_keys.size() + (turn_ % 4));
    const WordArray count(device, Type::i64, 1);
    const Words expected_keys = unique_keys.starting_with(run_keys);
    const Words expected_results = run_results.starting_with(of_runs);
    plan.run_by_key(WordArray(device, key_type, keys, turn_ % 3), input, unique_keys, run_results,
                    count);
    EXPECT_EQ(count.words(), Words{run_keys.size()});
    EXPECT_TRUE(same_bits(unique_keys.words(), expected_keys));
    EXPECT_TRUE(same_bits(run_results.words(), expected_results)) << "by key";
  }

 private:
  std::size_t turn_ = 0;
};

TEST_P(SegmentedReduce, EveryTypeAndOperator) {
  for (const Type type : kAllTypes) {
    for (const Op op : kAllOps) {
      for (const std::size_t mean : {5, 900}) check(type, op, random_offsets(35'001, mean, mean));
    }
  }
}

TEST_P(SegmentedReduce, LengthsAroundEveryBoundary) {
  for (const std::size_t length : kBoundaryLengths) {
    for (const Type type : {Type::u8, Type::i32}) {
      check(type, Op::sum, random_offsets(length, 3, length));
      check(type, Op::max, {0, length});
    }
  }
}

TEST_P(SegmentedReduce, AnyMixOfSegmentLengths) {
  for (const Words& offsets : odd_offsets()) {
    check(Type::i8, Op::min, offsets);
    check(Type::f32, Op::sum, offsets);
    check(Type::u64, Op::product, offsets);
  }
}

// A GPU gives each of few segments a block, and cuts those that are longer than a piece. With a
// crowd of segments it uses tiles instead.
TEST_P(SegmentedReduce, LongSegmentsAroundEveryCut) {
  std::mt19937_64 random(1);
  for (const Type type : {Type::u8, Type::f32, Type::i64}) {
    const std::size_t piece = (64 << 10) / size_of(type);
    for (const std::size_t empty : {0, 40, 700, 9000}) {
      Words offsets{0, piece, (2 * piece) + 1, 4 * piece, (4 * piece) + 3, (6 * piece) - 1};
      offsets.insert(offsets.end(), empty, offsets.back());
      for (int i = 0; i < 6; ++i) offsets.push_back(offsets.back() + (random() % (3 * piece)));
      check(type, type == Type::i64 ? Op::min : Op::sum, offsets);
    }
  }
}

TEST_P(SegmentedReduce, LargeSegmentAmongThousands) {
  Words offsets = random_offsets(6'000'000, 1500, 5);
  offsets.erase(offsets.begin() + 1000, offsets.begin() + 2000);
  check(Type::i32, Op::sum, offsets);
}

TEST_P(SegmentedReduce, LargeArrays) {
  check(Type::f64, Op::sum, random_offsets(4'200'001, 700'000, 3));
  check(Type::i32, Op::sum, random_offsets(4'200'001, 20'000, 3));
  check(Type::i16, Op::sum, random_offsets(5'000'001, 2, 4));
}

// The keys share a tile's room with the input, so every pair of widths has its own tiles.
TEST_P(SegmentedReduce, LargeArraysWithEveryWidthOfKey) {
  for (const Type type : {Type::u8, Type::i16, Type::i32, Type::i64}) {
    const Words offsets = random_offsets(5'000'001 / size_of(type), 7, 1);
    for (int width = 0; width < 4; ++width) check(type, Op::sum, offsets);
  }
}

TEST_P(SegmentedReduce, ARecordingFollowsItsInput) {
  constexpr std::size_t kLength = 50'000;
  const WordArray keys(device, Type::i64, Words(kLength, 0));
  const WordArray values(device, Type::i64, kLength);
  const WordArray lengths(device, Type::i64, kLength);
  const WordArray sums(device, Type::i64, kLength);
  const WordArray count(device, Type::i64, 1);
  const CompactPlan compact(device, {.type = Type::i64}, kLength);
  const ReducePlan reduce(device, {.type = Type::i64}, kLength);
  const Recording recording(device, [&] {
    compact.run_length_encode(keys, values, lengths, count);
    reduce.run_by_key(keys, keys, values, sums, count);
  });
  for (const std::size_t run : {5, 10'000}) {
    Words words(kLength);
    for (std::size_t i = 0; i < kLength; ++i) words[i] = i / run;
    device.upload(HostView(words), keys);
    recording.replay();
    EXPECT_EQ(count.words(), Words{kLength / run});
    EXPECT_EQ(lengths.words()[3], run);
    EXPECT_EQ(sums.words()[3], 3 * run);
  }
}

TEST_P(SegmentedReduce, NegativeZerosAndNaNsAreJavas) {
  for (const Op op : kAllOps) {
    const Words offsets{0, 0, 1, 20'000, 20'000, 20'003};
    std::vector numbers(offsets.back(), -0.0);
    check(Type::f32, op, offsets, words_of(Type::f32, numbers));
    if (op != Op::min && op != Op::max) continue;
    numbers[5] = numbers[20'001] = -std::nan("");
    check(Type::f64, op, offsets, words_of(Type::f64, numbers));
  }
}

TEST_P(SegmentedReduce, LargeFloatSumsKeepTheirBitsAtAnyAlignmentAndThreadCount) {
  const Words words = fractions(Type::f32, 3'000'001, 1);
  const ReducePlan plan(device, {.type = Type::f32}, words.size());
  const int threads = max_threads();
  for (const std::size_t mean : {20, 5000, 400'000}) {
    const Words offsets = random_offsets(words.size(), mean, mean);
    const auto sums = [&](std::size_t shift) {
      const WordArray results(device, Type::f32, offsets.size() - 1, shift);
      plan.run_by_offsets(WordArray(device, Type::f32, words, shift),
                          WordArray(device, Type::i32, offsets), results);
      return results.words();
    };
    const Words first = sums(0);
    EXPECT_TRUE(same_bits(sums(0), first));
    set_max_threads(1);
    EXPECT_TRUE(same_bits(sums(1), first));
    set_max_threads(threads);
  }
}

TEST_P(SegmentedReduce, RunsWithinCapacityAreOneLaunchEachAndAllocateNothing) {
  const ReducePlan plan(device, {}, 600'000);
  const Array input = device.zeros(Type::i32, 600'000);
  const Array offsets = device.copy_of(std::vector{0, 600'000});
  Array key = device.allocate(Type::i32, 1);
  Array result = device.allocate(Type::i32, 1);
  Array count = device.allocate(Type::i64, 1);
  const Counters before = device.counters();
  plan.run_by_offsets(input, offsets, result);
  plan.run_by_key(input, input, key, result, count);
  EXPECT_EQ(device.counters().allocations, before.allocations);
  EXPECT_EQ(device.counters().launches - before.launches, device.is_gpu() ? 2 : 0);
}

TEST_P(SegmentedReduce, ShortOutputIsReportedAndNotOverrun) {
  const Words offsets = random_offsets(40'000, 2, 1);
  const WordArray keys(device, Type::i32, keys_of(Type::i32, offsets));
  const WordArray few(device, Type::i32, 9000);
  const WordArray enough(device, Type::i32, offsets.size());
  const WordArray count(device, Type::i64, 1);
  const ReducePlan plan(device, {}, 0);
  EXPECT_THAT(and_wait(device, [&] { plan.run_by_key(keys, keys, few, enough, count); }),
              throws<BadIndex>("reduce by key: an output is too short"));
  EXPECT_THAT(and_wait(device, [&] { plan.run_by_key(keys, keys, enough, few, count); }),
              throws<BadIndex>("reduce by key: an output is too short"));
}

TEST_P(SegmentedReduce, MisuseNamesTheArgument) {
  const ReducePlan plan(device, {}, 8);
  const WordArray ints(device, Type::i32, 8);
  const WordArray more(device, Type::i32, 7);
  const WordArray count(device, Type::i64, 1);
  const std::vector<std::pair<std::function<void()>, std::string>> cases{
      {[&] { plan.run_by_offsets(ints, ints, ints); }, "results: has 8 elements, but 7"},
      {[&] { plan.run_by_offsets(more, ints, more); }, "results: overlaps input"},
      {[&] { plan.run_by_key(more, ints, more, more, count); }, "keys: has 7"},
      {[&] { plan.run_by_key(ints, ints, count, more, count); }, "unique keys: holds i64"},
      {[&] { plan.run_by_key(ints, ints, ints, more, count); }, "unique keys: overlaps keys"},
      {[&] { plan.run_by_key(ints, ints, more, more, count); }, "results: overlaps unique keys"}};
  for (const auto& [call, text] : cases) EXPECT_THAT(call, throws(text));
}

UPSWEEP_RUN_ON_EVERY_BACKEND(SegmentedReduce);

}  // namespace
}  // namespace upsweep::testing
