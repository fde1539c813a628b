// The CPU's short cuts for keys alone that lie in runs, are nearly sorted, or repeat.
#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include "runtime/dispatch.hpp"
#include "sort/check.hpp"
#include "sort/cpu/geometry.hpp"
#include "sort/cpu/heavy_keys.hpp"
#include "sort/cpu/merge_runs.hpp"
#include "sort/cpu/short_sort.hpp"
#include "sort/cpu_fixture.hpp"
#include "sort/inputs.hpp"

namespace upsweep::testing {
namespace {

using detail::Geometry;
using detail::kKiB;

/// Calls `body(turn, random)` so many times on each instruction set.
template <class Body>
void on_every_instruction_set(std::size_t turns, const Body& body) {
  std::mt19937_64 random(1);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    for (std::size_t turn = 0; turn < turns; ++turn) body(turn, random);
  }
}

Column any_keys(Type type, std::size_t length, std::mt19937_64& random) {
  return make_keys(key_shapes()[random() % key_shapes().size()], type, length, random());
}

/// Makes so many runs, each up or down, and may leave a tail as it is.
template <class Key>
void order_in_runs(std::span<Key> keys, std::size_t runs, std::mt19937_64& random) {
  keys = keys.first(keys.size() - (random() % 2 * (random() % (2 * keys.size() / 3))));
  for (; runs > 0; --runs) {
    const std::span run =
        keys.first(runs == 1 ? keys.size() : random() % ((2 * keys.size() / runs) + 1));
    std::ranges::sort(run);
    if (random() % 2 == 0) std::ranges::reverse(run);
    keys = keys.subspan(run.size());
  }
}

/// Sorts the keys, and then swaps stretches of one to three with others.
template <class Key>
void scatter_strays(std::span<Key> keys, std::size_t swaps, std::mt19937_64& random) {
  std::ranges::sort(keys);
  for (; swaps > 0; --swaps) {
    const std::size_t from = swaps % 5 == 0 ? 0 : random() % keys.size();
    const std::size_t to = random() % keys.size();
    for (std::size_t i = random() % 3; i < 3; ++i) {
      std::swap(keys[(from + i) % keys.size()], keys[(to + i) % keys.size()]);
    }
  }
}

/// Makes all but about `percent_others` of the keys copies of `heavy` values, the extremes first.
Column keys_with_copies(Type type, std::size_t length, std::size_t heavy,
                        std::size_t percent_others, std::mt19937_64& random) {
  std::vector<std::uint64_t> values{~std::uint64_t{0}, 0};
  std::generate_n(std::back_inserter(values), heavy, std::ref(random));
  Column keys = make_keys("uniform", type, length, random());
  detail::with_bits(type, [&]<class Key>() {
    for (Key& key : keys.as<Key>()) {
      if (random() % 100 >= percent_others) key = values[random() % heavy];
    }
  });
  return keys;
}

TEST_F(CpuSort, MergesEveryPairOfLengths) {
  on_every_instruction_set(3, [](std::size_t turn, std::mt19937_64& random) {
    const auto check = [&]<class Code>(Code poison) {
      // The greatest code is also what pads a vector.
      const auto draw = [&] {
        return static_cast<Code>(~(random() % std::array{2, 40, 60'000}[turn]));
      };
      for (std::size_t length = 0; length < 200; ++length) {
        for (std::size_t split = 0; split <= length; split += 1 + (length / 70)) {
          std::vector<Code> codes(length);
          std::ranges::generate(codes, draw);
          const std::span a = std::span(codes).first(split);
          const std::span b = std::span(codes).subspan(split);
          std::ranges::sort(a);
          std::ranges::sort(b);
          std::vector<Code> merged(length + 1, poison);
          std::vector<Code> expected = merged;
          std::ranges::merge(a, b, expected.begin());
          detail::merge_runs<Code>(a, b, merged.data());
          ASSERT_EQ(merged, expected) << split << " of " << length;
        }
      }
    };
    check(std::uint16_t{1});
    check(std::uint32_t{1});
    check(std::uint64_t{1});
  });
}

TEST_F(CpuSort, RunsUpToAndBeyondTheMostThatAreMerged) {
  on_every_instruction_set(120, [&](std::size_t turn, std::mt19937_64& random) {
    const Type type = std::array{Type::u16, Type::u32, Type::u64}[turn % 3];
    const std::size_t length = 90 + (random() % (turn < 6 ? 300'000 : turn < 30 ? 20'000 : 1500));
    const std::size_t runs = 1 + (random() % (turn < 30 ? 70 : 8));
    Column keys = any_keys(type, length, random);
    detail::with_bits(type, [&]<class Key>() { order_in_runs(keys.as<Key>(), runs, random); });
    check_sort(device, {.key_type = type, .descending = turn % 5 == 0}, keys);
  });
}

TEST_F(CpuSort, StraysUpToAndBeyondTheMostThatAreSetAside) {
  on_every_instruction_set(60, [&](std::size_t turn, std::mt19937_64& random) {
    const Type type = std::array{Type::u16, Type::u32, Type::u64}[turn % 3];
    const std::size_t length = 250 + (random() % (turn < 3 ? 300'000 : 6000));
    const std::size_t swaps = length / (10 + (random() % 200));
    Column keys = any_keys(type, length, random);
    detail::with_bits(type, [&]<class Key>() { scatter_strays(keys.as<Key>(), swaps, random); });
    check_sort(device, {type}, keys);
  });
}

TEST_F(CpuSort, LengthsAroundTheLongestRunsForOneThread) {
  std::mt19937_64 random(1);
  const std::size_t solo = Geometry::solo_length_in_runs(sizeof(std::uint64_t), max_threads());
  for (const std::size_t length : {solo, solo + 1}) {
    Column keys = make_keys("uniform", Type::u64, length, 1);
    scatter_strays(keys.as<std::uint64_t>(), 20, random);
    check_sort(device, {Type::u64}, keys, Placement::host);
  }
}

TEST_F(CpuSort, HeavyKeysInShortArrays) {
  on_every_instruction_set(120, [&](std::size_t turn, std::mt19937_64& random) {
    const Type type = std::array{Type::i16, Type::u32, Type::f32, Type::f64}[turn % 4];
    const std::size_t length = turn < 12 ? 511 + (turn / 4) : 512 + (random() % 18'000);
    const std::size_t percent_others = std::array{0, 0, 1, 30, 75}[turn % 5];
    check_sort(device, {.key_type = type, .descending = turn % 7 == 0},
               keys_with_copies(type, length, 1 + (random() % 40), percent_others, random));
  });
}

TEST_F(CpuSort, HeavyKeysInLongArrays) {
  std::mt19937_64 random(1);
  std::size_t turn = 0;
  for (const Type type : {Type::i16, Type::i32, Type::f64}) {
    for (const std::size_t heavy : {1, 5, 33}) {
      for (const std::size_t percent_others : {0, 20, 40, 60}) {
        const std::size_t bytes = std::array{300, 900, 1500, 2100, 4300}[++turn % 5] * kKiB;
        check_sort(
            device, {.key_type = type, .descending = turn % 7 == 0},
            keys_with_copies(type, (bytes / size_of(type)) + turn, heavy, percent_others, random),
            std::array{Placement::separate, Placement::host, Placement::in_place}[turn % 3]);
      }
    }
  }
}

TEST_F(CpuSort, HeavyKeysAreCountedAndOnlyTheOthersSorted) {
  const auto codec = detail::KeyCodec<std::uint32_t>::of({Type::u32, 0, false, 32});
  std::vector<std::uint32_t> keys(1000, 7);
  keys[0] = 9;
  keys[999] = 3;
  std::vector<std::uint32_t> expected = keys;
  std::ranges::sort(expected);
  const HostView view(keys);
  const detail::Columns all{&view, nullptr, 0, keys.size()};
  std::array<std::uint32_t, 2> room{};
  const auto sort_others = [&](const detail::Columns& others) {
    EXPECT_EQ(others.length, 2);
    std::ranges::sort(room);
  };
  EXPECT_TRUE(detail::HeavyKeys(codec, all).try_sort(all, room, sort_others));
  EXPECT_EQ(keys, expected);
}

TEST_F(CpuSort, HeavyKeysThatLeaveTooManyOthersStayInTheirRoom) {
  const auto codec = detail::KeyCodec<std::uint32_t>::of({Type::u32, 0, false, 32});
  // Input this short is judged by its middle.
  std::vector<std::uint32_t> keys(4000, 8);
  std::fill_n(keys.begin() + 2000, 128, 7);
  const std::vector<std::uint32_t> before = keys;
  const HostView view(keys);
  const detail::Columns all{&view, nullptr, 0, keys.size()};
  std::vector<std::uint32_t> room(keys.size());
  EXPECT_FALSE(
      detail::HeavyKeys(codec, all).try_sort(all, std::span(room).first(2500), [](const auto&) {
        FAIL();
      }));
  EXPECT_EQ(room[0], 8);
  EXPECT_EQ(std::count(room.begin() + 2500, room.end(), 0U), 1500);
  EXPECT_EQ(keys, before);
}

TEST_F(CpuSort, MoreHeavyKeysThanTheCallerWantsAreLeftToIt) {
  const auto codec = detail::KeyCodec<std::uint16_t>::of({Type::u16, 0, false, 16});
  std::vector<std::uint16_t> keys(1000);
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = i % 5;
  const HostView view(keys);
  const detail::Columns all{&view, nullptr, 0, keys.size()};
  std::vector<std::uint16_t> room(keys.size());
  for (const std::size_t most : {4, 5}) {
    EXPECT_EQ(detail::HeavyKeys(codec, all, most).try_sort(all, room, [](const auto&) {}),
              most == 5);
    EXPECT_EQ(std::ranges::is_sorted(keys), most == 5);
  }
}

TEST_F(CpuSort, ShortSortAgreesWithTheStandardOne) {
  on_every_instruction_set(90, [](std::size_t turn, std::mt19937_64& random) {
    const Type type = std::array{Type::u16, Type::u32, Type::u64}[turn % 3];
    const std::size_t length = 1 + (random() % (turn < 12 ? 120 * kKiB / size_of(type) : 3000));
    Column keys = turn % 2 == 0
                      ? any_keys(type, length, random)
                      : keys_with_copies(type, length, 1 + (turn % 20), turn % 50, random);
    detail::with_bits(type, [&]<class Key>() {
      std::vector<Key> expected(keys.as<Key>().begin(), keys.as<Key>().end());
      std::ranges::sort(expected);
      ASSERT_TRUE(detail::try_short_sort(keys.view()));
      ASSERT_TRUE(std::ranges::equal(keys.as<Key>(), expected)) << turn;
    });
  });
}

}  // namespace
}  // namespace upsweep::testing
