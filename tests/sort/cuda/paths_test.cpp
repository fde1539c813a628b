// Inputs that take the GPU's sort down each of its paths.
#include <algorithm>
#include <atomic>
#include <numeric>
#include <random>

#include "runtime/backend.hpp"
#include "runtime/cuda/cuda_queue.hpp"
#include "runtime/threads.hpp"
#include "sort/check.hpp"
#include "sort/cuda/sample/places.hpp"
#include "sort/cuda/sample/tasks.hpp"
#include "sort/cuda/sample_code.hpp"
#include "sort/inputs.hpp"
#include "sort/segments.hpp"
#include "support/arrays.hpp"
#include "support/device_test.hpp"
#include "upsweep/recording.hpp"

namespace upsweep::testing {
namespace {

namespace sample = detail::sample;

/// A configuration for each kernel, and the elements in its tiles.
struct Kernel {
  SortConfig config;
  std::size_t tile;

  [[nodiscard]] std::size_t one_wave() const { return tile * sample::kMaxBins / 2 * 9 / 10; }
};

const std::array kKernels{
    Kernel{{Type::f32}, 14'336},          Kernel{{Type::i64, 0, true}, 7168},
    Kernel{{Type::i32, 4, true}, 10'240}, Kernel{{Type::u32, 8}, 7168},
    Kernel{{Type::f64, 4}, 7168},         Kernel{{Type::u64, 8}, 7168},
};

class GpuSort : public DeviceTest {
 protected:
  /// Compares with the CPU back end, which shares no sorting code, and which the oracle checks;
  /// the oracle itself would take minutes for all these. Odd turns sort misaligned, in place.
  void check_against_cpu(const SortConfig& config, const Column& keys, std::size_t turn) {
    SCOPED_TRACE(::testing::Message() << keys.length() << " keys of " << name_of(config.key_type)
                                      << ", " << config.value_bytes << "-byte values");
    const std::size_t length = keys.length();
    const bool pairs = config.value_bytes > 0;
    const bool in_place = turn % 2 == 1;
    const Column values = make_values(config.value_bytes, pairs ? length : 0);
    const Guarded sorted_keys(device, keys.type(), length, turn % 4);
    const Guarded sorted_values(device, values.type(), values.length(), in_place ? 1 : 0);
    const Array given_keys = device.copy_of(keys.view());
    const Array given_values = device.copy_of(values.view());
    if (in_place) {
      device.copy(given_keys, sorted_keys);
      device.copy(given_values, sorted_values);
    }
    const ConstSpan from_keys = in_place ? sorted_keys : given_keys.span();
    const ConstSpan from_values = in_place ? sorted_values : given_values.span();
    const SortPlan plan(device, config, length);
    pairs ? plan.run(from_keys, from_values, sorted_keys, sorted_values)
          : plan.run(from_keys, sorted_keys);

    const Column expected_keys = keys;  // NOLINT(performance-unnecessary-copy-initialization)
    const SortPlan on_cpu(Device::cpu(), config, length);
    pairs ? on_cpu.run(expected_keys.view(), values.view()) : on_cpu.run(expected_keys.view());
    EXPECT_TRUE(same_bits(Column(device, sorted_keys), expected_keys));
    EXPECT_TRUE(same_bits(Column(device, sorted_values), values));
  }

  void check_shape(const Kernel& kernel, std::string_view shape, std::size_t length) {
    SCOPED_TRACE(shape);
    ++turn_;
    check_against_cpu(kernel.config, make_keys(shape, kernel.config.key_type, length, turn_),
                      turn_ / 2);
  }

  /// Keys alone, of both widths, where key `i` is `key_at(i)` spread over all bits.
  template <class KeyAt>
  void check_keys(std::size_t length, KeyAt key_at) {
    std::vector<std::uint64_t> wide(length);
    for (std::size_t i = 0; i < length; ++i) wide[i] = key_at(i) * 0x9e3779b97f4a7c15;
    check_against_cpu({Type::i64}, Column(wide), ++turn_);
    check_against_cpu(
        {Type::f32, 0, true},
        [&] {
          Column narrow(Type::f32, length);
          std::ranges::copy(wide, narrow.as<std::uint32_t>().begin());
          return narrow;
        }(),
        turn_ + 1);
  }

  std::uint64_t launches_to_sort(std::size_t length) {
    Array keys = device.copy_of(random_bits<double>(length, 1));
    const SortPlan plan(device, {Type::f64}, length);
    const std::uint64_t before = device.counters().launches;
    plan.run(keys, keys);
    return device.counters().launches - before;
  }

 private:
  std::size_t turn_ = 0;
};
UPSWEEP_RUN_ON_THE_GPU(GpuSort);

TEST_P(GpuSort, LengthsAroundATile) {
  for (const Kernel& kernel : kKernels) {
    for (const std::size_t length : {kernel.tile - 1, kernel.tile, kernel.tile + 1}) {
      for (const std::string_view shape : {"uniform", "zipf"}) {
        check_sort(device, kernel.config, make_keys(shape, kernel.config.key_type, length, length));
      }
    }
  }
}

TEST_P(GpuSort, LengthsAroundTheLongestWave) {
  for (const Kernel& kernel : kKernels) {
    check_shape(kernel, "uniform", kernel.one_wave());
    check_shape(kernel, "zipf", kernel.one_wave() + 1);
  }
}

TEST_P(GpuSort, EveryShapeInAWave) {
  for (std::size_t turn = 0; const std::string_view shape : key_shapes()) {
    check_shape(kKernels[turn % 2], shape, 70'001);
    check_shape(kKernels[2 + (turn % 4)], shape, 30'011);
    ++turn;
  }
}

TEST_P(GpuSort, EveryShapeInALargeInput) {
  for (std::size_t turn = 0; const std::string_view shape : key_shapes()) {
    for (const Kernel& kernel : {kKernels[turn % 2], kKernels[2 + (turn % 4)]}) {
      check_shape(kernel, shape, (kernel.one_wave() * 4 / 5) + 17);
      check_shape(kernel, shape, kernel.one_wave() + 1003);
    }
    ++turn;
  }
}

// Their words tie, in runs that are short enough to be sorted one by one, and in longer ones.
TEST_P(GpuSort, KeysThatAgreeInTheirLeadingBits) {
  std::mt19937_64 random(3);
  for (const std::size_t run : {2, 12, 13, 25, 40}) {
    std::vector<std::uint64_t> keys(7000);
    for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = (i / run << 50) + (random() % 9);
    std::ranges::shuffle(keys, random);
    for (const std::size_t value_bytes : {0, 8})
      check_sort(device, {Type::u64, value_bytes}, Column(keys));
  }
}

// A stripe then has more runs than a block has threads, and in ordered input most are empty.
TEST_P(GpuSort, LargeStripesOfManyRuns) {
  for (const Kernel& kernel : {kKernels[0], kKernels[2], kKernels[5]}) {
    for (const std::string_view shape : {"nearly sorted", "half one key", "zipf"}) {
      check_shape(kernel, shape, (kernel.tile * 1200) + 5);
    }
  }
}

/// Keys that are all small, except at the places of first samples with these `sizes`.
Column misleading_keys(Type type, std::size_t length, const std::vector<unsigned>& sizes) {
  Column keys = make_keys("uniform", type, length, length);
  const auto top_byte = [&](std::size_t i) -> auto& {
    return keys.as<std::uint8_t>().data()[((i + 1) * size_of(type)) - 1];
  };
  for (std::size_t i = 0; i < length; ++i) top_byte(i) = 0;
  for (const unsigned size : sizes) {
    const sample::SamplePlaces places(length, size, 0);
    for (unsigned i = 0; i < size; ++i) top_byte(places[i]) = 1 + (i % 64);
  }
  return keys;
}

TEST_P(GpuSort, AWaveThatIsMisledTriesQuantilesAndThenRounds) {
  constexpr std::size_t kLength = 1 << 20;
  constexpr unsigned kQuantileSamples = 8 * sample::kMaxBins;
  for (const Kernel& kernel : {kKernels[1], kKernels[2], kKernels[3]}) {
    const Type type = kernel.config.key_type;
    check_against_cpu(kernel.config, misleading_keys(type, kLength, {sample::kWaveSamples}), 1);
    check_against_cpu(kernel.config,
                      misleading_keys(type, kLength, {sample::kWaveSamples, kQuantileSamples}), 3);
  }
}

TEST_P(GpuSort, AWaveSharesOutTheHighestKey) {
  for (std::size_t turn = 0; const std::size_t others_in_ten : {0, 1, 7}) {
    std::vector<std::uint32_t> keys = random_bits<std::uint32_t>(100'003, 1);
    for (std::uint32_t& key : keys) key = key % 10 < others_in_ten ? key : ~0U;
    for (const std::size_t value_bytes : {0, 4})
      check_against_cpu({Type::u32, value_bytes}, Column(keys), ++turn);
  }
}

TEST_P(GpuSort, KeysThatTheSampleMissesTakeFurtherRounds) {
  std::vector<unsigned> sizes;
  for (unsigned size = 32; size <= 1024; size += 32) sizes.push_back(size);
  for (const Kernel& kernel : {kKernels[0], kKernels[1], kKernels[2], kKernels[5]}) {
    const std::size_t length = kernel.one_wave() + 5;
    check_against_cpu(kernel.config, misleading_keys(kernel.config.key_type, length, sizes),
                      length);
  }
}

// Each must leave the barrier's count as it found it, also when the scratch grows.
TEST_P(GpuSort, OnePlanRunsEveryPathInTurn) {
  const SortPlan plan(device, {Type::u64}, 0);
  for (const std::size_t length : {9000, 2'000'000, 100, 300'000, 9000, 2'100'000}) {
    std::vector<std::uint64_t> keys = random_bits<std::uint64_t>(length, length);
    Array array = device.copy_of(keys);
    plan.run(array, array);
    std::ranges::sort(keys);
    EXPECT_TRUE(same_bits(device.to_vector<std::uint64_t>(array), keys));
  }
}

TEST_P(GpuSort, FewDistinctKeysAreTallied) {
  std::mt19937_64 random(1);
  check_keys(sample::kShortestTally + 3, [&](std::size_t) { return random() % 1000; });
}

TEST_P(GpuSort, LargeTalliesAtTheirLimits) {
  constexpr std::size_t kLength = sample::kShortestTally + 3;
  constexpr std::size_t kMost = sample::kMaxDistinct;
  std::mt19937_64 random(2);
  check_keys(kLength, [](std::size_t) { return 0UL; });
  // Rare keys pass the first look, and then just fit, or overflow the tally of all.
  for (const std::size_t distinct : {kMost, kMost + 1}) {
    check_keys(kLength, [&](std::size_t i) { return 1 + (i % 64 == 0 ? i / 64 % distinct : 0); });
  }
  // The last blocks give up late.
  check_keys(kLength, [&](std::size_t i) { return i < kLength - 20'000 ? i % 3 : random(); });
}

TEST_P(GpuSort, TakesOneLaunch) {
  const int launches = has_sample_sort_code(device) ? 1 : 3;  // encoding, CUB and decoding
  EXPECT_EQ(launches_to_sort(100), 1);
  for (const std::size_t length : {10'000, 100'000}) EXPECT_EQ(launches_to_sort(length), launches);
}

TEST_P(GpuSort, ARecordedSortReplaysOnNewKeys) {
  constexpr std::size_t kLength = 100'000;
  const Guarded keys(device, Type::i32, kLength);
  const SortPlan plan(device, {Type::i32}, kLength);
  const Recording recording(device, [&] { plan.run(keys, keys); });
  for (const std::uint64_t seed : {1, 2}) {
    std::vector<int> expected = random_bits<int>(kLength, seed);
    device.upload(HostView(expected), keys);
    recording.replay();
    std::ranges::sort(expected);
    EXPECT_TRUE(same_bits(keys.read<int>(), expected));
  }
}

TEST_P(GpuSort, ACardWithLessSharedMemoryUsesCub) {
  detail::as_cuda(device.queue()).cap_shared_memory(64 * detail::kKiB);
  std::size_t turn = 0;
  for (const Type type : {Type::i32, Type::u32, Type::f32, Type::i64, Type::f64}) {
    for (const std::size_t value_bytes : {0, 4, 8}) {
      for (const Placement placement : {Placement::separate, Placement::keys_in_place}) {
        ++turn;
        check_sort(device, {type, value_bytes, turn % 3 == 0},
                   make_keys("special", type, 20'001, turn), placement, turn % 5);
      }
    }
  }
  EXPECT_EQ(launches_to_sort(100), 1);
  EXPECT_EQ(launches_to_sort(10'000), 3) << "encoding, CUB and decoding";
}

TEST_P(GpuSort, LengthsAroundOneBlockOfCub) {
  detail::as_cuda(device.queue()).cap_shared_memory(64 * detail::kKiB);
  for (std::size_t turn = 0; const SortConfig& config : kSegmentedConfigs) {
    const bool wide = size_of(config.key_type) == 8 || config.value_bytes == 8;
    const std::size_t block = wide ? 2304 : 4352;
    for (const std::size_t length : {std::size_t{2}, std::size_t{300}, block, block + 1}) {
      for (const Placement placement : {Placement::separate, Placement::in_place}) {
        ++turn;
        check_sort(device, config, make_keys("special", config.key_type, length, turn), placement,
                   turn % 3);
      }
    }
  }
}

TEST_P(GpuSort, LargeInputOfMoreThanTwoToThe32Ints) {
  constexpr std::size_t kLength = (std::size_t{1} << 32) + 41;
  constexpr std::size_t kPeriod = 10'000'019;
  // Index i holds 400 * (i * 7919 mod kPeriod), and all kPeriod values occur equally often, but for
  // those of the last, incomplete period.
  std::vector<std::uint32_t> period(kPeriod);
  std::vector<std::uint64_t> ends(kPeriod, kLength / kPeriod);
  for (std::size_t i = 0; i < kPeriod; ++i) {
    period[i] = 400 * (i * 7919 % kPeriod);
    if (i < kLength % kPeriod) ++ends[period[i] / 400];
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  Array array = device.allocate(Type::u32, kLength);
  const Span keys = array;
  device.upload(HostView(period), keys.slice(0, kPeriod));
  for (std::size_t done = kPeriod; done < kLength; done *= 2) {
    const std::size_t count = std::min(done, kLength - done);
    device.copy(keys.slice(0, count), keys.slice(done, done + count));
  }
  SortPlan(device, {Type::u32}, kLength).run(keys, keys);

  std::vector<std::uint32_t> part(std::size_t{1} << 26);
  std::atomic<std::size_t> wrong = 0;
  for (std::size_t at = 0; at < kLength; at += part.size()) {
    const std::size_t count = std::min(part.size(), kLength - at);
    device.download(keys.slice(at, at + count), HostView(part.data(), count, Type::u32));
    detail::parallel_ranges(count, 1 << 20, [&](std::size_t begin, std::size_t end) {
      for (std::size_t key = std::ranges::upper_bound(ends, at + begin) - ends.begin(); begin < end;
           ++key) {
        const std::size_t stop = std::min(end, ends[key] - at);
        if (part[begin] != 400 * key ||
            std::memcmp(&part[begin], &part[begin] + 1, 4 * (stop - begin - 1)) != 0)
          ++wrong;
        begin = stop;
      }
    });
  }
  EXPECT_EQ(wrong, 0);
}

}  // namespace
}  // namespace upsweep::testing
