#include "upsweep/streaming.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <thread>

#include "pieces/support.hpp"
#include "sort/inputs.hpp"
#include "sort/oracle.hpp"

namespace upsweep::testing {
namespace {

class StreamingTest : public DeviceTest {
 protected:
  [[nodiscard]] Streaming in_pieces(std::size_t bytes) const {
    return Streaming({device}, {.piece_bytes = bytes});
  }

  [[nodiscard]] Streaming stopping_at(double fraction) const {
    const auto progress = [=](double done) { return done < fraction; };
    return Streaming({device}, {.progress = progress, .piece_bytes = 8192});
  }
};

void check_streamed_sort(const Streaming& streaming, const SortConfig& config,
                         const Column& input) {
  SCOPED_TRACE(describe(config) + ", length " + std::to_string(input.length()));
  const std::vector<std::size_t> order = stable_order(config, input);
  const Column keys = input;  // NOLINT(performance-unnecessary-copy-initialization): overwritten
  if (config.value_bytes == 0) {
    streaming.sort(config, keys.view());
  } else {
    const Column values = make_values(config.value_bytes, input.length());
    const Column expected = values.gather(order);
    streaming.sort(config, keys.view(), values.view());
    EXPECT_TRUE(same_bits(values, expected));
  }
  EXPECT_TRUE(same_bits(keys, input.gather(order)));
}

TEST_P(StreamingTest, SortsEveryShapeOfKeys) {
  const std::vector<SortConfig> configs = sort_configs();
  std::uint64_t seed = 0;
  for (const std::string_view shape : key_shapes()) {
    SCOPED_TRACE(shape);
    for (const SortConfig& config : {configs[0], configs[1 + (seed % (configs.size() - 1))]}) {
      ++seed;
      check_streamed_sort(in_pieces(1500 * size_of(config.key_type)), config,
                          make_keys(shape, config.key_type, 6000 + (37 * seed), seed));
    }
    ++seed;
  }
}

TEST_P(StreamingTest, SortsAroundEveryPieceBoundary) {
  for (const SortConfig& config : sort_configs()) {
    for (const std::size_t length : {0, 1, 2, 63, 64, 65, 129, 401}) {
      check_streamed_sort(in_pieces(64 * size_of(config.key_type)), config,
                          make_keys("uniform", config.key_type, length, length));
    }
  }
}

// Each run then sees a narrow range of keys, so nearly all of them have to be swapped home.
TEST_P(StreamingTest, SortsKeysWhosePeriodIsThePiece) {
  for (const int period : {1000, 999, 500, 3000}) {
    std::vector<int> keys(10'000);
    for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = static_cast<int>(i) * 7 % period;
    check_streamed_sort(in_pieces(4000), {}, Column(keys));
    std::ranges::sort(keys.begin(), keys.begin() + 7000, std::greater());
    check_streamed_sort(in_pieces(4000), {}, Column(keys));
  }
}

// Pieces of several staging buffers, whose blocks straddle those.
TEST_P(StreamingTest, LargeSortsOfKeysAndOfPairs) {
  for (const SortConfig& config : {SortConfig{Type::f64}, SortConfig{Type::i32, 8}}) {
    check_streamed_sort(in_pieces(333'333 * size_of(config.key_type)), config,
                        make_keys("mixed", config.key_type, 1'000'003, 1));
  }
}

TEST_P(StreamingTest, SortsThroughSeveralDevices) {
  for (const auto& team : teams(device)) {
    for (const SortConfig& config : sort_configs()) {
      check_streamed_sort(Streaming(team, {.piece_bytes = 3000 * size_of(config.key_type)}), config,
                          make_keys("zipf", config.key_type, 20'001, 3));
    }
  }
}

TEST_P(StreamingTest, ScansAndReducesAsIfInOnePiece) {
  const Streaming team(teams(device).back(), {.piece_bytes = 400});
  for (const Type type : {Type::i8, Type::u32, Type::i64, Type::f32, Type::f64}) {
    std::size_t turn = 0;
    for (const ScanConfig& config : configs_of(type)) {
      SCOPED_TRACE(describe(config));
      const std::size_t length = std::array{1201, 1, 400, 0, 801}[turn++ % 5];
      Words words = exact_input(config, length, turn);
      const Column data = column_of(type, words);
      const Column total(type, 1);
      team.reduce({type, config.op}, data.view(), total.view());
      Words padded = words;
      padded.push_back(0);
      serial_scan({type, config.op, true}, padded, 0, length + 1);
      if (!is_float(type) || config.op != Op::sum || length > 1) {  // where -0.0 cannot result
        EXPECT_TRUE(same_bits(total, column_of(type, {padded.back()})));
      }

      team.scan(config, data.view());
      serial_scan(config, words, 0, length);
      EXPECT_TRUE(same_bits(data, column_of(type, words)));
    }
  }
}

TEST_P(StreamingTest, KeepsNegativeZerosAndRepeatsItsBits) {
  std::vector<float> zeros(300, -0.0F);
  in_pieces(400).scan({Type::f32}, HostView(zeros));
  EXPECT_TRUE(same_bits(zeros, std::vector<float>(300, -0.0F)));

  const Streaming team(teams(device).back(), {.piece_bytes = 4000});
  const Column first = column_of(Type::f32, fractions(Type::f32, 20'000, 1));
  const Column second = column_of(Type::f32, fractions(Type::f32, 20'000, 1));
  team.scan({Type::f32}, first.view());
  team.scan({Type::f32}, second.view());
  EXPECT_TRUE(same_bits(first, second));
}

TEST_P(StreamingTest, CompactsInBothDirectionsAndInPlace) {
  const std::vector<int> input = random_bits<int>(5001, 1);
  std::vector<std::uint8_t> flags = random_bits<std::uint8_t>(input.size(), 2);
  std::vector<int> kept;
  for (std::size_t i = 0; i < input.size(); ++i) {
    if (flags[i] % 3 == 0 || i / 1000 == 2) flags[i] = 0;
    if (flags[i] != 0) kept.push_back(input[i]);
  }
  const Streaming streaming(teams(device).back(), {.piece_bytes = 1000});

  std::vector<int> data = input;
  EXPECT_EQ(streaming.compact({}, HostView(data), HostView(flags), HostView(data)), kept.size());
  std::vector<int> expected = input;
  std::ranges::copy(kept, expected.begin());
  EXPECT_EQ(data, expected);

  data.assign(kept.size(), 0);
  EXPECT_EQ(streaming.compact({.backward = true}, HostView(input), HostView(flags), HostView(data)),
            kept.size());
  EXPECT_EQ(data, std::vector(kept.rbegin(), kept.rend()));

  data.pop_back();
  EXPECT_THAT(
      [&] { return streaming.compact({}, HostView(input), HostView(flags), HostView(data)); },
      throws<BadIndex>("too short"));
}

TEST_P(StreamingTest, OpensWindowsOnlyOnTheCallingThread) {
  std::vector<std::int64_t> expected = random_bits<std::int64_t>(9000, 1);
  const MovingArray keys(expected);
  const MovingArray values(expected);
  const MovingArray alone(expected);
  in_pieces(8000).sort({Type::i64, 8}, keys, values);
  in_pieces(8000).sort({Type::i64}, alone);
  std::ranges::sort(expected);
  for (const MovingArray* array : {&keys, &values, &alone}) {
    EXPECT_EQ(array->read<std::int64_t>(), expected);
  }
  in_pieces(8000).scan({Type::i64, Op::max, false, true}, keys);
  EXPECT_EQ(keys.read<std::int64_t>(), std::vector(expected.size(), expected.back()));
}

TEST_P(StreamingTest, ReportsProgressFromZeroToOneOnTheCallingThread) {
  std::vector<double> reports;
  const auto progress = [&, caller = std::this_thread::get_id()](double fraction) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    reports.push_back(fraction);
    return fraction < 1;
  };
  const std::vector<int> keys = random_bits<int>(20'000, 1);
  Streaming({device}, {.progress = progress, .piece_bytes = 8000}).sort({}, HostView(keys));
  EXPECT_TRUE(std::ranges::is_sorted(keys));
  EXPECT_TRUE(std::ranges::is_sorted(reports));
  EXPECT_EQ(reports.front(), 0);
  EXPECT_THAT(reports, ::testing::Contains(0.5));
  EXPECT_THAT(reports, ::testing::Contains(1).Times(1));
}

TEST_P(StreamingTest, CancelledSortLosesNothing) {
  const std::vector<std::int64_t> input = random_bits<std::int64_t>(40'000, 1);
  std::vector<std::int64_t> sorted = input;
  std::ranges::sort(sorted);
  std::vector<std::int64_t> indices(input.size());
  std::iota(indices.begin(), indices.end(), 0);
  for (const double fraction : {0.0, 0.01, 0.5, 0.6}) {
    SCOPED_TRACE(fraction);
    const MovingArray alone(input);
    EXPECT_THROW(stopping_at(fraction).sort({Type::i64}, alone), Cancelled);
    std::vector<std::int64_t> left = alone.read<std::int64_t>();
    std::ranges::sort(left);
    EXPECT_EQ(left, sorted);

    const MovingArray keys(input);
    const MovingArray values(indices);
    EXPECT_THROW(stopping_at(fraction).sort({Type::i64, 8}, keys, values), Cancelled);
    left = values.read<std::int64_t>();
    const std::vector<std::size_t> order(left.begin(), left.end());
    EXPECT_TRUE(same_bits(Column(keys.read<std::int64_t>()), Column(input).gather(order)));
    std::ranges::sort(left);
    EXPECT_EQ(left, indices);
  }
}

// Each run sees a narrow range of these keys, so nearly all are swapped between the two passes.
TEST_P(StreamingTest, SortCanBeCancelledAtEveryReport) {
  std::vector<int> input(4096);
  for (std::size_t i = 0; i < input.size(); ++i) input[i] = static_cast<int>(i % 512);
  std::vector<int> sorted = input;
  std::ranges::sort(sorted);
  for (int allowed = 0, cancelled = 0; cancelled == allowed; ++allowed) {
    const MovingArray keys(input);
    const auto progress = [left = allowed](double) mutable { return left-- > 0; };
    try {
      Streaming({device}, {.progress = progress, .piece_bytes = 2048}).sort({}, keys);
      EXPECT_GE(allowed, 4) << "the start, and then the runs, the cuts and the swaps each report";
    } catch (const Cancelled&) {
      ++cancelled;
    }
    std::vector<int> left = keys.read<int>();
    if (cancelled > allowed) std::ranges::sort(left);
    EXPECT_EQ(left, sorted);
  }
}

TEST_P(StreamingTest, StoppedScanLeavesAScannedStretchAndTheRest) {
  const MovingArray data(std::vector<int>(50'000, 1));
  const auto progress = [](double fraction) {
    if (fraction > 0) throw std::logic_error("enough");
    return true;
  };
  EXPECT_THROW(Streaming({device}, {.progress = progress, .piece_bytes = 2000}).scan({}, data),
               std::logic_error);
  const std::vector<int> left = data.read<int>();
  std::vector<int> expected(left.size(), 1);
  std::iota(expected.begin(), expected.begin() + std::ranges::max(left), 1);
  EXPECT_GE(std::ranges::max(left), 500);
  EXPECT_EQ(left.back(), 1);
  EXPECT_EQ(left, expected);
}

TEST_P(StreamingTest, RefusesMisuse) {
  const std::vector<int> ints(10);
  const std::vector<float> floats(10);
  const HostView data(ints);
  const HostSlice head(data, 0, 5);
  const HostSlice middle(data, 3, 8);
  const Streaming streaming({device});
  EXPECT_THAT([] { Streaming({}); }, throws("devices"));
  EXPECT_THAT([&] { streaming.sort({}, HostView(floats)); }, throws("keys"));
  EXPECT_THAT(([&] { streaming.sort({Type::i32, 4}, data); }), throws("values"));
  EXPECT_THAT(([&] { streaming.sort({Type::i32, 4}, data, head); }), throws("values"));
  EXPECT_THAT(([&] { streaming.sort({Type::i32, 4}, head, middle); }), throws("overlaps"));
  EXPECT_THAT([&] { streaming.scan({}, HostView(floats)); }, throws("data"));
  EXPECT_THAT([&] { streaming.reduce({}, data, head); }, throws("result"));
  EXPECT_THAT([&] { return streaming.compact({}, data, HostView(floats), data); }, throws("flags"));
  const std::vector<std::uint8_t> flags(5);
  EXPECT_THAT([&] { return streaming.compact({}, head, HostView(flags), middle); },
              throws("overlaps input"));
}

UPSWEEP_RUN_ON_EVERY_BACKEND(StreamingTest);

}  // namespace
}  // namespace upsweep::testing
