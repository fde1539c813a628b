// The calls on expressions. Java's tests compare each operator with Java's own.
#include "upsweep/expr.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "support/arrays.hpp"
#include "support/device_test.hpp"

namespace upsweep::testing {
namespace {

using Ints = std::vector<std::int32_t>;
using Longs = std::vector<std::int64_t>;
using Doubles = std::vector<double>;

/// Around a CPU's block and task, a GPU's tiles, and more tiles than a reduction has blocks.
constexpr std::size_t kLengths[] = {0,    1,    2,    255,    256,    257,      1023,
                                    1024, 2049, 4095, 32'768, 32'769, 1'300'001};

class Expressions : public DeviceTest {
 protected:
  template <class T>
  std::vector<T> evaluate(const Expr& values, std::size_t length) {
    const Guarded output(device, type_of<T>, length);
    assign(device, values, output);
    return output.read<T>();
  }

  template <class T>
  T total(const Expr& values, Op op = Op::sum) {
    const Guarded result(device, type_of<T>, 1);
    reduce(device, values, result, op);
    return result.read<T>()[0];
  }

  Array count_of(std::int64_t count) { return device.copy_of(Longs{count}); }

  template <class Work>
  void expect_fault(const std::string& text, const Work& work) {
    const auto run_and_wait = [&] {
      work();
      device.synchronize();
    };
    EXPECT_THAT(run_and_wait, throws<BadIndex>(text));
  }
};
UPSWEEP_RUN_ON_EVERY_BACKEND(Expressions);

TEST_P(Expressions, AssignAtEveryLengthAndAlignment) {
  for (const std::size_t length : kLengths) {
    const auto x = random_bits<std::int8_t>(length, 1);
    const auto y = random_bits<std::uint32_t>(length, 2);
    Longs expected(length);
    for (std::size_t i = 0; i < length; ++i) expected[i] = (x[i] * 3L) + y[i] - i;
    for (const std::size_t offset : {0, 1}) {
      const Guarded on_x(device, x, offset);
      const Guarded on_y(device, y, offset);
      const Guarded output(device, Type::i64, length, offset);
      assign(device, (Expr(on_x.span()) * 3) + on_y.span() - Expr::index(), output);
      EXPECT_TRUE(same_bits(output.read<std::int64_t>(), expected)) << offset;
    }
  }
}

TEST_P(Expressions, EveryTypeIsStoredLoadedAndGathered) {
  constexpr std::size_t kLength = 1100;
  Longs expected(kLength);
  for (const Type type : kAllTypes) {
    if (type == Type::u64) continue;
    detail::with_type(type, [&]<class T>() {
      for (std::size_t i = 0; i < kLength; ++i) expected[i] = +static_cast<T>(i * 77);
    });
    const Guarded narrow(device, type, kLength);
    assign(device, Expr::index() * 77, narrow);
    EXPECT_EQ(evaluate<std::int64_t>(narrow.span(), kLength), expected) << name_of(type);
    EXPECT_EQ(evaluate<std::int64_t>(Expr::at(narrow, Expr::index()), kLength), expected);
    EXPECT_EQ(evaluate<std::int64_t>((Expr::index() * 77).as(type), kLength), expected);
  }
}

TEST_P(Expressions, ScalarsStandAtEveryIndexAndOutputsMayBeInputs) {
  Array x = device.copy_of(Doubles{1, 2, 3});
  Array factor = device.copy_of(Doubles{10});
  assign(device, Expr(factor) / 4, factor);
  assign(device, (Expr(x) * factor) + x, x);
  EXPECT_EQ(device.to_vector<double>(x), (Doubles{3.5, 7, 10.5}));
}

TEST_P(Expressions, ReduceAtEveryLength) {
  for (const std::size_t length : kLengths) {
    Ints x = random_bits<std::int32_t>(length, length);
    for (int& element : x) element |= 1;
    const Array on_x = device.copy_of(x);
    EXPECT_EQ(total<std::int64_t>(on_x), std::accumulate(x.begin(), x.end(), 0L));
    EXPECT_EQ(total<std::uint32_t>(on_x, Op::product),
              std::accumulate(x.begin(), x.end(), 1U, std::multiplies()));
    x.push_back(std::numeric_limits<int>::min());
    EXPECT_EQ(total<std::int32_t>(on_x, Op::max), std::ranges::max(x));
  }
  EXPECT_EQ(total<std::int8_t>(Expr::index().with_length(0), Op::min), 127);
  EXPECT_EQ(total<std::int8_t>(Expr::index().with_length(200), Op::min), -128);
  EXPECT_EQ(total<float>(Expr(1).with_length(0), Op::max), -INFINITY);
}

TEST_P(Expressions, FloatSumsIgnoreAlignmentAndThreads) {
  constexpr std::size_t kLength = 300'001;
  const Doubles x = evaluate<double>(Expr::normal(1), kLength);
  const double sum = total<double>(Guarded(device, x).span());
  EXPECT_NEAR(sum, std::accumulate(x.begin(), x.end(), 0.0L), 1e-9);
  const int threads = max_threads();
  set_max_threads(1);
  EXPECT_EQ(total<double>(Guarded(device, x, 1).span()), sum);
  set_max_threads(threads);
}

TEST_P(Expressions, DotAndNormWorkInWideTypes) {
  const Array ints = device.copy_of(Ints{1 << 30, 3});
  Array product = device.allocate(Type::i64, 1);
  dot(device, ints, ints, product);
  EXPECT_EQ(device.to_vector<std::int64_t>(product), Longs{(1L << 60) + 9});

  const Array floats = device.copy_of(std::vector{0x3p100F, 0x4p100F});
  Array length = device.allocate(Type::f32, 1);
  norm(device, floats, length);
  EXPECT_EQ(device.to_vector<float>(length), std::vector{0x5p100F});
}

TEST_P(Expressions, ACountOnTheDeviceStopsTheCall) {
  constexpr std::int64_t kRoom = 5000;
  const Array ones = device.copy_of(Ints(kRoom + 7, 1));
  for (const std::int64_t taken : {0L, 1L, 1024L, 2500L, kRoom}) {
    const Array count = count_of(taken);
    Array output = device.zeros(Type::i32, kRoom);
    assign(device, Expr(ones).first(count), output);
    Ints expected(kRoom);
    std::fill_n(expected.begin(), taken, 1);
    EXPECT_EQ(device.to_vector<int>(output), expected);
    EXPECT_EQ(total<int>(Expr(ones).first(count)), taken);
  }
  for (const std::int64_t bad : {-1L, kRoom + 1}) {
    const Guarded output(device, Type::i32, kRoom);
    expect_fault("assign: the count",
                 [&] { assign(device, Expr(ones).first(count_of(bad)), output); });
  }
}

TEST_P(Expressions, BadIndicesAndDivisorsAreReportedOnlyWhereEvaluated) {
  const Array table = device.copy_of(Ints{10, 20, 30});
  const Expr i = Expr::index();
  const Guarded output(device, Type::i32, 3000);
  for (const std::int64_t bad : {-1L, 3L, 1L << 32}) {
    const Expr indices = Expr::where(i == 2000, bad, 0).with_length(3000);
    expect_fault("assign: an index", [&] { assign(device, Expr::at(table, indices), output); });
    expect_fault("scatter: an index",
                 [&] { scatter(device, 1, indices, output.span().slice(0, 3)); });
  }
  expect_fault("division by zero", [&] { assign(device, 1 / (i - 2999), output); });
  const Expr guarded = Expr::where(i < 3, Expr::at(table, i), Expr::where(i == 4, -1, 8 / (i - 4)));
  EXPECT_EQ(evaluate<int>(guarded, 6), (Ints{10, 20, 30, -8, -1, 8}));
  EXPECT_EQ(total<int>((Expr(1) / 0).with_length(0)), 0);
}

TEST_P(Expressions, ScatterReplacesOrCombines) {
  constexpr std::size_t kLength = 70'001;
  const Ints values = random_bits<int>(kLength, 3);
  const Array on_values = device.copy_of(values);
  const Guarded reversed(device, Type::i32, kLength);
  scatter(device, on_values, std::int64_t{kLength - 1} - Expr::index(), reversed);
  EXPECT_TRUE(same_bits(reversed.read<int>(), Ints(values.rbegin(), values.rend())));

  for (const std::int64_t places : {1, 8192, 8193}) {
    std::vector<std::uint32_t> sums(places, 5);
    Longs lowest(places, 5);
    for (std::size_t i = 0; i < kLength; ++i) {
      sums[i % places] += values[i];
      lowest[i % places] = std::min<std::int64_t>(lowest[i % places], values[i]);
    }
    const Guarded on_sums(device, Ints(places, 5));
    const Guarded on_lowest(device, Longs(places, 5));
    scatter(device, on_values, Expr::index() % places, on_sums, Op::sum);
    scatter(device, on_values, Expr::index() % places, on_lowest, Op::min);
    EXPECT_TRUE(same_bits(on_sums.read<std::uint32_t>(), sums));
    EXPECT_TRUE(same_bits(on_lowest.read<std::int64_t>(), lowest));
  }
}

TEST_P(Expressions, RelaxListsEachLoweredIndexOnce) {
  constexpr int kPlaces = 5000;
  Ints expected(kPlaces / 2);
  std::iota(expected.begin(), expected.end(), kPlaces / 2);
  const CompactPlan plan(device, {.type = Type::i32}, 0);
  for (const Type type : {Type::i32, Type::i64}) {
    const Guarded table(device, type, kPlaces);
    const Guarded lowered(device, Type::i32, expected.size());
    Array count = count_of(70'001);
    assign(device, Expr::index(), table);
    const Expr indices = (Expr::index() % kPlaces).with_length(80'000).first(count);
    relax(plan, (kPlaces / 2) - 1, indices, table, lowered, count);
    EXPECT_EQ(device.to_vector<std::size_t>(count)[0], expected.size());
    Ints listed = lowered.read<int>();
    std::ranges::sort(listed);
    EXPECT_TRUE(same_bits(listed, expected));
    EXPECT_EQ(total<int>(table.span(), Op::max), (kPlaces / 2) - 1);
    expect_fault("relax: an index",
                 [&] { relax(plan, 0, Expr(-1).with_length(1), table, lowered, count); });
  }
}

TEST_P(Expressions, HistogramsOfIntegersAreExact) {
  constexpr int kLow = -1000;
  const Expr values = ((Expr::index() * 7) - 20'000).with_length(70'001);
  for (const auto& [bins, high] : {std::pair{1, 5}, {49, 1009}, {3000, 2000}, {9000, 98'000}}) {
    Longs expected(bins);
    for (std::int64_t value = -20'000; value <= 470'000; value += 7) {
      if (value >= kLow && value < high) ++expected[(value - kLow) * bins / (high - kLow)];
    }
    const Guarded wide(device, Type::i64, bins);
    const Guarded narrow(device, Type::i32, bins);
    histogram(device, values, kLow, high, wide);
    histogram(device, values.as(Type::i32), kLow, high, narrow);
    EXPECT_EQ(wide.read<std::int64_t>(), expected);
    EXPECT_EQ(narrow.read<int>(), Ints(expected.begin(), expected.end()));
  }
}

TEST_P(Expressions, HistogramsOfLongsBeyondDoublesAreExact) {
  constexpr std::int64_t kLow = 1L << 61;
  constexpr std::int64_t kBin = 1L << 40;
  const Array values =
      device.copy_of(Longs{kLow - 1, kLow + kBin - 1, kLow + kBin, kLow + kBin + 1});
  const Guarded counts(device, Type::i32, 2);
  histogram(device, values, kLow, kLow + (2 * kBin), counts);
  EXPECT_EQ(counts.read<int>(), (Ints{1, 2}));
}

TEST_P(Expressions, HistogramsLeaveOutWhatIsOutside) {
  const Array values =
      device.copy_of(Doubles{0, -0.0, 0.5, std::nextafter(1, 0), 1, -1e-300, NAN, INFINITY});
  const Guarded counts(device, Type::i32, 3);
  histogram(device, values, 0, 1, counts);
  EXPECT_EQ(counts.read<int>(), (Ints{2, 1, 1}));
}

TEST_P(Expressions, SelectKeepsWhatMeetsTheCondition) {
  const CompactPlan plan(device, {.type = Type::i32}, 0);
  for (const std::size_t length : {0, 1, 2, 70'001}) {
    const Ints x = random_bits<int>(length, 4);
    const auto check = [&](auto condition, auto holds, std::size_t taken) {
      Ints expected;
      std::copy_if(x.begin(), x.begin() + taken, std::back_inserter(expected), holds);
      for (const bool in_place : {false, true}) {
        Array input = device.copy_of(x);
        Array other = device.allocate(Type::i32, expected.size());
        Array count = count_of(static_cast<std::int64_t>(taken));
        const Span output = in_place ? input.span() : other.span();
        select(plan, input, condition(Expr(input), count), output, count);
        ASSERT_EQ(device.to_vector<std::uint64_t>(count)[0], expected.size());
        EXPECT_TRUE(same_bits(device.to_vector<int>(output.slice(0, expected.size())), expected));
      }
    };
    check([](const Expr& v, Span) { return v > 5L; }, [](int v) { return v > 5; }, length);
    check([](const Expr& v, Span) { return v < (1L << 40); }, [](int) { return true; }, length);
    check([](const Expr& v, Span count) { return v.first(count) & 4; }, [](int v) { return v & 4; },
          length / 2);
  }
}

TEST_P(Expressions, NormalNumbersAreBoxAndMullers) {
  constexpr std::size_t kLength = 20'000;
  const Longs bits = evaluate<std::int64_t>(Expr::uniform(Type::i64, 7), kLength);
  const Doubles normal = evaluate<double>(Expr::normal(7), kLength);
  for (std::size_t i = 0; i < kLength; ++i) {
    const std::uint64_t word = bits[i];
    const double radius = std::sqrt(-2 * std::log1p(static_cast<double>(word >> 11) * -0x1p-53));
    const auto turn = static_cast<double>(static_cast<std::int64_t>(word * 0xd1342543de82ef95));
    ASSERT_NEAR(normal[i], radius * std::sin(turn * 0x1p-64 * M_PI), 1e-10) << i;
  }
  const Device cpu = Device::cpu();
  Array on_cpu = cpu.allocate(Type::f64, kLength);
  assign(cpu, Expr::normal(7), on_cpu);
  EXPECT_TRUE(same_bits(normal, cpu.to_vector<double>(on_cpu)));
}

TEST_P(Expressions, MisuseIsRefused) {
  Array three = device.zeros(Type::i32, 3);
  Array four = device.zeros(Type::f32, 4);
  Array one = device.zeros(Type::i64, 1);
  const Span all = three;
  EXPECT_THAT([&] { assign(device, three, four); }, throws("output: has 4 elements, but 3"));
  EXPECT_THAT([&] { assign(device, three, one); }, throws("output: has 1 elements, but 3"));
  EXPECT_THAT([&] { assign(device, all.slice(0, 2), all.slice(1, 3)); }, throws("overlaps"));
  EXPECT_THAT([&] { assign(device, all.slice(0, 1), all); }, throws("overlaps"));
  EXPECT_THAT([&] { assign(device, Expr::at(three, Expr::index()), three); }, throws("overlaps"));
  EXPECT_THAT([&] { assign(open_device(), three, three); }, throws("another device"));
  EXPECT_THAT([&] { scatter(device, 1, three, three); }, throws("overlaps"));
  EXPECT_THAT([&] { scatter(device, 1, four, three); }, throws("indices: integers"));
  EXPECT_THAT([&] { scatter(device, 1, three, four, Op::sum); }, throws("output: must hold"));
  EXPECT_THAT([&] { reduce(device, Expr::index(), one, Op::sum); }, throws("given a length"));
  EXPECT_THAT([&] { histogram(device, four, 1, 1, three); }, throws("low, high"));
  EXPECT_THAT([&] { return Expr(four) % 2; }, throws("remainder: integers"));
  Expr deep = three;
  const auto deepen = [&] {
    for (int i = 0; i < 1000; ++i) deep = deep + 1;
  };
  EXPECT_THAT(deepen, throws("operations deep"));
}

TEST_P(Expressions, LargeGatherAndScatterReachPast4GiB) {
  constexpr std::int64_t kFar = (std::int64_t{1} << 32) + 5;
  Array bytes = device.allocate(Type::i8, kFar + 2);
  const Expr indices = (Expr::index() + kFar).with_length(2);
  scatter(device, Expr::index() + 41, indices, bytes);
  EXPECT_EQ(evaluate<int>(Expr::at(bytes, indices), 2), (Ints{41, 42}));
  EXPECT_EQ(device.to_vector<std::int8_t>(bytes.span().slice(kFar, kFar + 1))[0], 41);
}

}  // namespace
}  // namespace upsweep::testing
