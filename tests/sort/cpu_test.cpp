// The paths that only the CPU's sort has.
#include <hwy/targets.h>

#include <algorithm>
#include <cstring>
#include <optional>

#include "sort/check.hpp"
#include "sort/cpu/bucket_map.hpp"
#include "sort/cpu/geometry.hpp"
#include "sort/cpu_fixture.hpp"
#include "sort/inputs.hpp"
#include "support/arrays.hpp"

namespace upsweep::testing {
namespace {

using detail::Geometry;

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
    for (const std::size_t length : {24, 25, 65'536, 65'537, 131'073, 262'145, 524'289}) {
      check_sort(device, {type}, make_keys("zipf", type, length, length), Placement::host);
    }
  }
}

TEST_F(CpuSort, OneKeyOutOfOrderIsNoticedAnywhere) {
  constexpr std::size_t kLength = 270'000;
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
