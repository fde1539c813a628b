#include "support/device_test.hpp"

#include <thread>

#include "runtime/portable.hpp"
#include "support/arrays.hpp"

namespace upsweep::testing {
namespace {

using detail::kMiB;

class Devices : public DeviceTest {};
UPSWEEP_RUN_ON_EVERY_BACKEND(Devices);

TEST_P(Devices, CopiesRoundTripAtEveryStagingBoundary) {
  for (const std::size_t bytes :
       {0UL, 1UL, kMiB - 1, kMiB, kMiB + 1, (4 * kMiB) + 1, 16 * kMiB, (21 * kMiB) + 3}) {
    const auto elements = random_bits<std::uint8_t>(bytes, bytes);
    const Guarded first(device, Type::u8, bytes, 1);
    const Guarded second(device, Type::u8, bytes, 2);
    const MovingArray back{std::vector<std::uint8_t>(bytes)};
    device.upload(MovingArray(elements), first);
    device.copy(first, second);
    device.download(second, back);
    EXPECT_TRUE(same_bits(back.read<std::uint8_t>(), elements));
  }
}

TEST_P(Devices, ZerosAreZeroInReusedMemory) {
  device.fill_bytes(device.allocate(Type::f64, 1000), 0xff);
  EXPECT_TRUE(same_bits(device.to_vector<double>(device.zeros(Type::f64, 1000)),
                        std::vector<double>(1000)));
}

TEST_P(Devices, CountsMemoryAndTraffic) {
  {
    const Array array = device.copy_of(std::vector<int>(100, 7));
    EXPECT_EQ(device.to_vector<int>(array.span().slice(10, 13)), std::vector({7, 7, 7}));
    EXPECT_EQ(device.counters().bytes_live, 400);
  }
  const Counters counters = device.counters();
  EXPECT_EQ(counters.bytes_live, 0);
  EXPECT_EQ(counters.allocations, 1);
  EXPECT_EQ(counters.bytes_uploaded, 400);
  EXPECT_EQ(counters.bytes_downloaded, 12);
  EXPECT_EQ(device.is_gpu(), GetParam() == "cuda");
}

TEST_P(Devices, SurvivesRunningOutOfMemory) {
  EXPECT_THROW((void)device.allocate(Type::f64, 1UL << 45), OutOfMemory);
  EXPECT_THROW((void)device.allocate(Type::f64, (1UL << 61) + 1), OutOfMemory);
  EXPECT_EQ(device.counters().bytes_live, 0);
  EXPECT_EQ(device.to_vector<int>(device.zeros(Type::i32, 2)), std::vector({0, 0}));
}

TEST_P(Devices, MisuseNamesTheArgument) {
  Array ints = device.zeros(Type::i32, 8);
  Array floats = device.zeros(Type::f32, 8);
  const Array foreign = open_device().zeros(Type::i32, 8);
  const Span all = ints;
  EXPECT_THAT([&] { device.copy(ints, floats); }, throws("destination: holds f32"));
  EXPECT_THAT([&] { device.copy(foreign, ints); }, throws("source: belongs to another device"));
  EXPECT_THAT([&] { device.copy(ints, all.slice(0, 7)); }, throws("destination: has 7"));
  EXPECT_THAT([&] { device.copy(all.slice(0, 4), all.slice(3, 7)); }, throws("overlaps source"));
  EXPECT_THAT([&] { device.fill_bytes({nullptr, 1, Type::i32}, 0); }, throws("is null"));
  EXPECT_THAT([&] { device.fill_bytes({all.as<char>() + 1, 1, Type::i32}, 0); }, throws("aligned"));
  EXPECT_THAT([&] { (void)all.slice(3, 9); }, throws("slice"));
}

TEST_P(Devices, AForkOnlyReadsItsAncestorsArrays) {
  Array array = device.copy_of(std::vector{1, 2, 3});
  const Device fork = device.fork().fork();
  EXPECT_EQ(fork.to_vector<int>(array), std::vector({1, 2, 3}));
  EXPECT_THAT([&] { fork.fill_bytes(array, 0); }, throws("not write"));
  const Array own = fork.zeros(Type::i32, 3);
  EXPECT_THAT([&] { (void)device.to_vector<int>(own); }, throws("another device"));
}

TEST_P(Devices, AForkReadsBetweenItsParentsCalls) {
  constexpr std::size_t kLength = 32 * kMiB;
  const Device fork = device.fork();
  Array shared = device.allocate(Type::u8, kLength);
  Array seen = fork.allocate(Type::u8, kLength);
  for (std::uint8_t round = 1; round <= 4; ++round) {
    for (int delay = 0; delay < 8; ++delay) device.fill_bytes(shared, 0);
    device.fill_bytes(shared, round);
    for (int delay = 0; delay < 8; ++delay) fork.copy(shared, seen);
    device.fill_bytes(shared, 0xff);
    EXPECT_TRUE(fork.to_vector<std::uint8_t>(seen) == std::vector(kLength, round));
  }
}

TEST_P(Devices, ManyThreadsShareOneDeviceAndItsForks) {
  const auto elements = random_bits<int>(300'000, 1);
  const Array shared = device.copy_of(elements);
  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (int t = 0; t < 8; ++t) {
    threads.emplace_back([&, t] {
      for (int round = 0; round < 10; ++round) {
        const Device mine = t % 2 == 0 ? device : device.fork();
        Array copy = mine.allocate(Type::i32, elements.size());
        mine.copy(shared, copy);
        EXPECT_TRUE(same_bits(mine.to_vector<int>(copy), elements));
      }
    });
  }
}

TEST(Discovery, ExplainsAMissingGpu) {
  EXPECT_THAT([] { Device::cuda(99); }, throws<DeviceUnavailable>("GPU 99 is not available: "));
  EXPECT_TRUE(!survey_gpus().usable.empty() || !survey_gpus().problem.empty());
}

TEST(Discovery, FollowsThePreference) {
  const Preference original = preference();
  const bool has_gpu = !survey_gpus().usable.empty();
  set_preference(parse_preference("CPU"));
  EXPECT_FALSE(Device::best().is_gpu());
  set_preference(parse_preference("auto"));
  EXPECT_EQ(Device::best().is_gpu(), has_gpu);
  set_preference(parse_preference("cuda"));
  if (has_gpu) {
    EXPECT_TRUE(Device::on_default_stream().is_gpu());
  } else {
    EXPECT_THAT([] { Device::best(); }, throws<DeviceUnavailable>(survey_gpus().problem));
  }
  set_preference(original);
  EXPECT_THAT([] { parse_preference("gpu"); }, throws("'gpu' is none of"));
}

}  // namespace
}  // namespace upsweep::testing
