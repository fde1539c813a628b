// The paths that only the CPU's sort has.
#include <hwy/targets.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <random>

#include "runtime/dispatch.hpp"
#include "sort/check.hpp"
#include "sort/cpu/bucket_map.hpp"
#include "sort/cpu/geometry.hpp"
#include "sort/cpu/heavy_keys.hpp"
#include "sort/inputs.hpp"
#include "support/arrays.hpp"

namespace upsweep::testing {
namespace {

using detail::Geometry;

class CpuSort : public ::testing::Test {
 protected:
  void TearDown() override {
    set_max_threads(threads_);
    hwy::SetSupportedTargetsForTest(0);
  }

  Device device = Device::cpu();

 private:
  int threads_ = max_threads();
};

/// Holds other keys in every window, as if another thread kept writing to it.
class ChangingArray final : public HostArray {
 public:
  ChangingArray(Type type, std::size_t length, std::uint64_t seed)
      : HostArray(type, length), seed_(seed) {}

  [[nodiscard]] void* acquire() const override {
    const Column keys =
        make_keys(key_shapes()[seed_ % key_shapes().size()], type(), length(), seed_);
    ++seed_;
    window_.emplace(Device::cpu(), type(), length());
    std::memcpy(window_->span().data, keys.view().acquire(), bytes());
    return window_->span().data;
  }

  void release(bool /*written*/) const noexcept override { window_.reset(); }

 private:
  mutable std::uint64_t seed_;
  mutable std::optional<Guarded> window_;
};

/// Makes one to six runs, each up or down, and may leave a tail as it is.
template <class Key>
void order_in_runs(std::span<Key> keys, std::mt19937_64& random) {
  keys = keys.first(keys.size() - (random() % 2 * (random() % (keys.size() / 4))));
  for (std::size_t left = 1 + (random() % 6); left > 0; --left) {
    const std::span run = keys.first(left == 1 ? keys.size() : random() % (keys.size() + 1));
    std::ranges::sort(run);
    if (random() % 2 == 0) std::ranges::reverse(run);
    keys = keys.subspan(run.size());
  }
}

TEST_F(CpuSort, LengthsAroundTheStartOfPartitioning) {
  for (const int threads : {1, max_threads()}) {
    set_max_threads(threads);
    for (const SortConfig& config : {SortConfig{Type::f32}, SortConfig{Type::i64, 4}}) {
      const std::size_t record_bytes = size_of(config.key_type) + config.value_bytes;
      const std::size_t solo = Geometry::solo_length(record_bytes, threads);
      for (const std::size_t length : {solo, solo + 1}) {
        check_sort(device, config, make_keys("zipf", config.key_type, length, length));
      }
    }
  }
}

TEST_F(CpuSort, LengthsAroundTheStartOfCounting) {
  for (const Type type : {Type::i8, Type::i16}) {
    for (const std::size_t length : {24, 25, 65'536, 65'537, 131'073, 262'145}) {
      check_sort(device, {type}, make_keys("zipf", type, length, length), Placement::host);
    }
  }
}

TEST_F(CpuSort, OneKeyOutOfOrderIsNoticedAnywhere) {
  constexpr std::size_t kLength = 140'000;
  const SortPlan plan(device, {Type::i64}, kLength);
  for (const std::string_view shape : {"sorted", "reversed"}) {
    const Column ordered = make_keys(shape, Type::i64, kLength, 1);
    // The ends, and the seams between the first glimpse and the pieces that threads check.
    for (const std::size_t seam : {9UL, 2048UL, 2048UL + 32'768, kLength - 9}) {
      for (std::size_t i = seam - 8; i <= seam + 8; ++i) {
        Column keys = ordered;
        std::swap(keys.as<std::int64_t>()[i - 1], keys.as<std::int64_t>()[i]);
        plan.run(keys.view());
        ASSERT_TRUE(std::ranges::is_sorted(keys.as<std::int64_t>())) << shape << " at " << i;
      }
    }
  }
}

TEST_F(CpuSort, RunsAreMergedOnEveryInstructionSet) {
  std::mt19937_64 random(1);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    for (std::size_t turn = 0; turn < 120; ++turn) {
      const Type type = std::array{Type::u16, Type::u32, Type::u64}[turn % 3];
      const std::size_t length = 90 + (random() % (turn < 6 ? 200'000 : 1500));
      const std::string_view shape = key_shapes()[random() % key_shapes().size()];
      Column keys = make_keys(shape, type, length, turn);
      detail::with_bits(type, [&]<class Key>() { order_in_runs(keys.as<Key>(), random); });
      check_sort(device, {.key_type = type, .descending = turn % 5 == 0}, keys);
    }
  }
}

TEST_F(CpuSort, ShortArraysOfFewValuesOnEveryInstructionSet) {
  std::mt19937_64 random(2);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    for (std::size_t turn = 0; turn < 150; ++turn) {
      const Type type = std::array{Type::u16, Type::u32, Type::f32, Type::u64}[turn % 4];
      const std::size_t length =
          turn < 12 ? 95 + (turn / 4) : 96 + (random() % (turn < 30 ? 9000 : 1450));
      std::vector<std::uint64_t> values{0, ~std::uint64_t{0}};
      std::generate_n(std::back_inserter(values), turn % 23, std::ref(random));
      // Where only the start has few values, the passes must give up.
      const std::size_t few = turn % 5 == 0 ? 40 + (random() % (length - 40)) : length;
      Column keys = make_keys("uniform", type, length, turn);
      detail::with_bits(type, [&]<class Key>() {
        for (Key& key : keys.as<Key>().first(few)) key = values[random() % values.size()];
      });
      check_sort(device, {.key_type = type, .descending = turn % 7 == 0}, keys);
    }
  }
}

TEST_F(CpuSort, FewKeysAndLongRunsAcrossTiles) {
  std::uint64_t seed = 0;
  for (const Type type : {Type::f32, Type::i64}) {
    for (const std::string_view shape : {"special", "few distinct", "runs", "nearly sorted"}) {
      for (const Placement placement : {Placement::separate, Placement::host}) {
        ++seed;
        const std::size_t length = Geometry::solo_length(size_of(type), max_threads()) + seed;
        check_sort(device, {type}, make_keys(shape, type, length, seed), placement);
      }
    }
  }
}

TEST_F(CpuSort, HeavyKeysAmongOthers) {
  std::mt19937_64 random(1);
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  std::size_t turn = 0;
  for (const Type type : {Type::i32, Type::f64}) {
    for (const std::uint64_t heavy : {1, 5, 32, 33}) {
      for (const std::uint64_t percent_others : {0, 1, 20, 33}) {
        hwy::SetSupportedTargetsForTest(targets[++turn % targets.size()]);
        const std::size_t solo = Geometry::solo_length(size_of(type), max_threads());
        Column keys = make_keys("uniform", type, (turn % 7 == 0 ? 6 * solo : solo) + turn, turn);
        detail::with_bits(type, [&]<class Key>() {
          const std::span all = keys.as<Key>();
          for (Key& key : all.subspan(heavy)) {
            if (random() % 100 >= percent_others) key = all[random() % heavy];
          }
        });
        check_sort(device, {.key_type = type, .descending = turn % 5 == 0}, keys,
                   std::array{Placement::separate, Placement::host, Placement::in_place}[turn % 3]);
      }
    }
  }
}

TEST_F(CpuSort, HeavyKeysThatLeaveTooManyOthersStayInTheirRoom) {
  const auto codec = detail::KeyCodec<std::uint32_t>::of({Type::u32, 0, false, 32});
  std::vector<std::uint32_t> sample(detail::HeavyKeys<std::uint32_t>::kSampleLength, 7);
  const std::vector<std::uint32_t> keys(100'000, 8);
  const HostView view(keys);
  std::vector<std::uint32_t> room(keys.size());
  detail::HeavyKeys<std::uint32_t> heavy(codec, sample);
  EXPECT_FALSE(heavy.count({&view, nullptr, 0, keys.size()}, std::span(room).first(5000)));
  EXPECT_EQ(std::count(room.begin() + 5000, room.end(), 0U), 95'000);
}

TEST_F(CpuSort, EveryInstructionSet) {
  std::uint64_t seed = 0;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    for (const Type type : {Type::i8, Type::u16, Type::f32, Type::f64}) {
      for (const std::string_view shape : {"uniform", "special", "sorted", "reversed with ties"}) {
        const SortConfig config{type, size_of(type) < 4 ? 4UL : 0UL, seed % 3 == 0};
        const std::size_t solo = Geometry::solo_length(size_of(type) + config.value_bytes, 2);
        ++seed;
        check_sort(device, config, make_keys(shape, type, solo + seed, seed), Placement::in_place,
                   seed % 5);
      }
    }
  }
}

TEST_F(CpuSort, StaysInsideAnArrayThatChangesBetweenWindows) {
  for (const SortConfig& config : {SortConfig{Type::i32}, SortConfig{Type::u16}}) {
    const SortPlan plan(device, config, 100'000);
    for (std::uint64_t seed = 0; seed < key_shapes().size(); ++seed) {
      plan.run(ChangingArray(config.key_type, 100'000, seed));
    }
    check_sort(device, plan, make_keys("uniform", config.key_type, 100'000, 1));
  }
}

TEST_F(CpuSort, BucketsAscendAndShareOutTheSample) {
  constexpr std::size_t kLength = 4096;
  constexpr std::size_t kBuckets = 64;
  for (const std::string_view shape : {"uniform", "log uniform", "nested clusters", "sorted"}) {
    SCOPED_TRACE(shape);
    Column keys = make_keys(shape, Type::u64, kLength, 1);
    const std::span ranks = keys.as<std::uint64_t>();
    const detail::BucketMap<std::uint64_t> map(ranks, kBuckets);
    std::ranges::sort(ranks);
    std::vector<detail::BucketId> ids(kLength);
    map.classify(ranks.data(), ~std::uint64_t{0}, kLength, ids.data());
    EXPECT_TRUE(std::ranges::is_sorted(ids));
    EXPECT_LT(ids.back(), map.buckets());
    for (std::size_t id = 0; id < map.buckets(); ++id) {
      EXPECT_LE(std::ranges::count(ids, id), 4 * kLength / kBuckets);
    }
  }
}

}  // namespace
}  // namespace upsweep::testing
