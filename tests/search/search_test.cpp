#include "upsweep/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/arrays.hpp"
#include "support/device_test.hpp"
#include "upsweep/expand.hpp"

namespace upsweep::testing {
namespace {

using Longs = std::vector<std::int64_t>;

class Search : public DeviceTest {
 protected:
  /// Small whole numbers, which every type holds, and which order alike in all.
  Array as(Type type, const Longs& numbers) {
    Array array = device.allocate(type, numbers.size());
    assign(device, device.copy_of(numbers), array);
    return array;
  }

  Longs read(ConstSpan array) {
    Array wide = device.allocate(Type::i64, array.length);
    assign(device, array, wide);
    return device.to_vector<std::int64_t>(wide);
  }
};
UPSWEEP_RUN_ON_EVERY_BACKEND(Search);

/// Each with the largest magnitude that it is given.
constexpr std::pair<Type, int> kKinds[] = {
    {Type::i8, 127}, {Type::i16, 3}, {Type::f32, 1 << 20}, {Type::i64, 1 << 15}};

Longs numbers(std::size_t length, int most, std::uint64_t seed) {
  Longs result = random_bits<std::int64_t>(length, seed);
  for (std::int64_t& number : result) number %= most + 1;
  return result;
}

Longs ascending(Longs numbers) {
  std::ranges::sort(numbers);
  return numbers;
}

TEST_P(Search, BoundsMatchTheStandardLibrarys) {
  const std::pair<std::size_t, std::size_t> kSizes[] = {
      {0, 5}, {5, 0}, {1, 1}, {3072, 2049}, {3073, 2048}, {40'000, 50'000}, {200'000, 30'000}};
  for (const auto& [type, most] : kKinds) {
    for (const auto& [length, key_count] : kSizes) {
      const Longs sorted = ascending(numbers(length, most, 1));
      const Array on_sorted = as(type, sorted);
      const Longs shuffled = numbers(key_count, most, 2);
      for (const Longs& keys : {shuffled, ascending(shuffled)}) {
        Longs lower;
        std::vector<int> upper;
        for (const std::int64_t key : keys) {
          lower.push_back(std::ranges::lower_bound(sorted, key) - sorted.begin());
          upper.push_back(static_cast<int>(std::ranges::upper_bound(sorted, key) - sorted.begin()));
        }
        const Guarded on_lower(device, Type::i64, key_count);
        const Guarded on_upper(device, Type::i32, key_count);
        lower_bound(device, on_sorted, as(type, keys), on_lower);
        upper_bound(device, on_sorted, as(type, keys), on_upper);
        EXPECT_TRUE(same_bits(on_lower.read<std::int64_t>(), lower)) << name_of(type);
        EXPECT_TRUE(same_bits(on_upper.read<int>(), upper)) << name_of(type);
        const Guarded from(device, Type::i64, key_count);
        const Guarded to(device, Type::i32, key_count);
        equal_range(device, on_sorted, as(type, keys), from, to);
        EXPECT_TRUE(same_bits(from.read<std::int64_t>(), lower)) << name_of(type);
        EXPECT_TRUE(same_bits(to.read<int>(), upper)) << name_of(type);
      }
    }
  }
}

TEST_P(Search, FloatsOrderAsInASort) {
  const Array sorted = device.copy_of(std::vector<float>{-1, -0.0F, 0, INFINITY, NAN});
  const Guarded indices(device, Type::i32, 5);
  lower_bound(device, sorted, sorted, indices);
  EXPECT_EQ(read(indices), (Longs{0, 1, 2, 3, 4}));
}

TEST_P(Search, MergesAreStable) {
  const std::pair<std::size_t, std::size_t> kSizes[] = {
      {0, 0}, {0, 3}, {1, 0}, {1792, 1}, {1920, 1920}, {70'001, 90'000}, {5, 70'001}};
  for (const auto& [type, most] : kKinds) {
    for (const auto& [first_length, second_length] : kSizes) {
      Longs keys = ascending(numbers(first_length, most, 3));
      for (const auto key : ascending(numbers(second_length, most, 4))) keys.push_back(key);
      Longs order(keys.size());
      std::iota(order.begin(), order.end(), 0);
      const Array on_keys = as(type, keys);
      const Array values = as(most == 3 ? Type::i64 : Type::i32, order);
      std::ranges::stable_sort(order, {}, [&](std::int64_t i) { return keys[i]; });

      const auto first = [&](ConstSpan all) { return all.slice(0, first_length); };
      const auto second = [&](ConstSpan all) { return all.slice(first_length, all.length); };
      const Guarded alone(device, type, keys.size());
      const Guarded merged(device, type, keys.size());
      const Guarded merged_values(device, values.type(), keys.size());
      merge(device, first(on_keys), second(on_keys), alone);
      merge(device, first(on_keys), first(values), second(on_keys), second(values), merged,
            merged_values);
      EXPECT_TRUE(same_bits(read(alone), ascending(keys))) << name_of(type);
      EXPECT_TRUE(same_bits(read(merged), ascending(keys)));
      EXPECT_TRUE(same_bits(read(merged_values), order));
    }
  }
}

TEST_P(Search, AMergeOfManyTilesInterleaves) {
  constexpr std::size_t kHalf = 1'000'001;
  Array even = device.allocate(Type::i64, kHalf);
  Array odd = device.allocate(Type::i64, kHalf);
  assign(device, Expr::index() * 2, even);
  assign(device, Expr(even) + 1, odd);
  const Guarded merged(device, Type::i64, 2 * kHalf);
  merge(device, even, odd, merged);
  Longs expected(2 * kHalf);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_TRUE(same_bits(merged.read<std::int64_t>(), expected));
}

TEST_P(Search, AnUnsortedMergeIsReported) {
  constexpr std::size_t kLength = 70'000;
  Longs sorted(kLength);
  std::iota(sorted.begin(), sorted.end(), 0);
  std::vector<Longs> inputs{numbers(kLength, 1000, 5)};
  for (const std::size_t place : {1, 896, 32'768, 69'999}) {
    inputs.push_back(sorted);
    std::swap(inputs.back()[place - 1], inputs.back()[place]);
  }
  const Array good = device.copy_of(sorted);
  for (const Longs& input : inputs) {
    const Array bad = device.copy_of(input);
    for (const bool bad_first : {false, true}) {
      const Guarded merged(device, Type::i64, 2 * kLength);
      const auto run = [&] {
        merge(device, bad_first ? bad : good, bad_first ? good : bad, merged);
        device.synchronize();
      };
      EXPECT_THAT(run, throws<BadIndex>("merge: an input does not ascend"));
    }
  }
}

TEST_P(Search, ExtremesAreTheFirstOfTheirKind) {
  const Guarded index(device, Type::i32, 1);
  for (const auto& [type, most] : kKinds) {
    for (const std::size_t length : {1, 2, 4095, 4097, 65'537, 1'700'001}) {
      const Longs input = numbers(length, most, length);
      const Array on_input = as(type, input);
      argmin(device, on_input, index);
      EXPECT_EQ(index.read<int>()[0], std::ranges::min_element(input) - input.begin());
      argmax(device, on_input, index);
      EXPECT_EQ(index.read<int>()[0], std::ranges::max_element(input) - input.begin());
    }
  }
  const auto expect = [&](const std::vector<double>& input, int lowest, int highest) {
    argmin(device, device.copy_of(input), index);
    EXPECT_EQ(index.read<int>()[0], lowest);
    argmax(device, device.copy_of(input), index);
    EXPECT_EQ(index.read<int>()[0], highest);
  };
  expect({}, -1, -1);
  expect({0.0, -0.0, 0.0}, 1, 0);
  expect({-INFINITY, -INFINITY}, 0, 0);
  expect({INFINITY, -INFINITY, NAN, -NAN}, 2, 2);
  expect({INFINITY, -INFINITY, -NAN, NAN}, 2, 2);
}

TEST_P(Search, ExpandGivesOwnersAndRanks) {
  Longs mixed = numbers(70'001, 3, 6);
  for (std::int64_t& count : mixed) count = std::abs(count);
  Longs sparse(1'200'000);
  sparse[5] = sparse[9000] = sparse[1'100'000] = 3;
  for (const Longs& counts : {Longs{}, Longs{0}, Longs{2, 0, 1}, Longs{2048, 700'000, 1},
                              Longs(2048, 1), Longs(2049, 300), mixed, sparse}) {
    Longs owners;
    Longs ranks;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      for (int rank = 0; rank < counts[i]; ++rank) {
        owners.push_back(static_cast<std::int64_t>(i));
        ranks.push_back(rank);
      }
    }
    const Guarded on_owners(device, Type::i32, owners.size());
    const Guarded on_ranks(device, Type::i64, owners.size());
    const Guarded total(device, Type::i64, 1);
    expand(device, as(Type::i32, counts), on_owners, on_ranks, total);
    EXPECT_EQ(total.read<std::uint64_t>()[0], owners.size());
    EXPECT_TRUE(same_bits(read(on_owners), owners));
    EXPECT_TRUE(same_bits(read(on_ranks), ranks));
  }
}

TEST_P(Search, RangesFollowOneAnother) {
  const Longs from = numbers(70'001, 1 << 30, 7);
  const Array on_from = as(Type::i32, from);
  Longs expected;
  for (std::size_t i = 0; i < from.size(); ++i) {
    for (std::size_t k = 0; k < i % 5; ++k) expected.push_back(from[i] + k);
  }
  const Guarded output(device, Type::i32, expected.size());
  const Guarded total(device, Type::i64, 1);
  ranges(device, on_from, on_from + (Expr::index() % 5), output, total);
  EXPECT_EQ(total.read<std::uint64_t>()[0], expected.size());
  EXPECT_TRUE(same_bits(read(output), expected));
  const auto backward = [&] {
    ranges(device, on_from, Expr(on_from) - 1, output, total);
    device.synchronize();
  };
  EXPECT_THAT(backward, throws<BadIndex>("ranges: one ends before"));
}

TEST_P(Search, ExpandTakesACountAndRefusesBadCounts) {
  Array owners = device.copy_of(Longs(4, -1));
  Array ranks = device.copy_of(Longs(4, -1));
  Array count = device.copy_of(Longs{2});
  expand(device, Expr(device.copy_of(Longs{1, 2, -7})).first(count), owners, ranks, count);
  EXPECT_EQ(read(count), Longs{3});
  EXPECT_EQ(read(owners), (Longs{0, 1, 1, -1}));
  for (const Longs& counts : {Longs{3, -1}, Longs{3, 2}, Longs(4, 1L << 62)}) {
    const auto run = [&] {
      expand(device, device.copy_of(counts), owners, ranks, count);
      device.synchronize();
    };
    EXPECT_THAT(run, throws<BadIndex>("expand: a count"));
  }
}

TEST_P(Search, MisuseIsRefused) {
  Array ints = device.zeros(Type::i32, 4);
  Array more = device.zeros(Type::i32, 4);
  Array floats = device.zeros(Type::f32, 4);
  EXPECT_THAT([&] { lower_bound(device, ints, floats, more); }, throws("keys: holds"));
  EXPECT_THAT([&] { lower_bound(device, ints, ints, floats); }, throws("indices: must be"));
  EXPECT_THAT([&] { upper_bound(device, ints, more, more); }, throws("indices: overlaps keys"));
  EXPECT_THAT([&] { equal_range(device, ints, ints, more, more); }, throws("to: overlaps from"));
  EXPECT_THAT([&] { merge(device, ints, ints, more); }, throws("merged: has 4 elements, but 8"));
  EXPECT_THAT([&] { argmin(device, ints, more); }, throws("index: has 4 elements"));
  EXPECT_THAT([&] { expand(device, floats, ints, more, more); }, throws("counts: integers"));
}

}  // namespace
}  // namespace upsweep::testing
