// What only a GPU can be asked: to replay a graph, to have less shared memory, to hold 4 GiB.
#include <algorithm>

#include "runtime/backend.hpp"
#include "runtime/cuda/cuda_queue.hpp"
#include "scan/oracle.hpp"
#include "support/device_test.hpp"
#include "upsweep/compact.hpp"
#include "upsweep/recording.hpp"
#include "upsweep/reduce.hpp"

namespace upsweep::testing {
namespace {

class ScanOnGpu : public DeviceTest {
 protected:
  detail::CudaQueue& queue() { return detail::as_cuda(device.queue()); }
};

TEST_P(ScanOnGpu, GraphsReplayOnNewInput) {
  constexpr std::size_t kLength = 100'000;
  const ScanConfig config{.type = Type::u64};
  const ScanPlan scan(device, config, kLength);
  const ReducePlan reduce(device, {.type = Type::u64}, kLength);
  const WordArray data(device, Type::u64, kLength);
  const WordArray total(device, Type::u64, 1);

  const Recording recording(device, [&] {
    reduce.run(data, total);
    scan.run(data, data);
  });
  for (const std::uint64_t seed : {1, 2, 3}) {
    const Words words = exact_input(config, kLength, seed);
    const Words expected = serial_scan(config, words, {0, kLength});
    device.upload(HostView(words), data);
    recording.replay();
    EXPECT_TRUE(same_bits(data.words(), expected));
    EXPECT_EQ(total.words(), Words{expected.back()});
  }
}

TEST_P(ScanOnGpu, LargeArraysWithLittleSharedMemory) {
  queue().cap_shared_memory(64 * detail::kKiB);
  const ScanConfig config{.type = Type::i64, .backward = true};
  const Words words = exact_input(config, 2'000'001, 4);
  const WordArray data(device, config.type, words);
  ScanPlan(device, config, words.size()).run(data, data);
  EXPECT_TRUE(same_bits(data.words(), serial_scan(config, words, {0, words.size()})));
}

TEST_P(ScanOnGpu, LargeBeyond32Bits) {
  constexpr std::size_t kLength = (std::size_t{1} << 32) + 3;
  Array data = device.allocate(Type::u8, kLength);
  const auto tail = [&] {
    return device.to_vector<std::uint8_t>(data.span().slice(kLength - 4, kLength));
  };
  const WordArray total(device, Type::u8, 1);
  device.fill_bytes(data, 1);

  ReducePlan(device, {.type = Type::u8}, kLength).run(data, total);
  EXPECT_EQ(total.words(), Words{3});

  const ScanPlan plan(device, {.type = Type::u8}, kLength);
  plan.run(data, data);
  EXPECT_THAT(tail(), ::testing::ElementsAre(0, 1, 2, 3));

  device.fill_bytes(data, 1);
  plan.run_by_offsets(data, device.copy_of(Words{0, 7, kLength - 2, kLength}), data);
  EXPECT_THAT(tail(), ::testing::ElementsAre(249, 250, 1, 2));
}

TEST_P(ScanOnGpu, LargeRunsBeyond32Bits) {
  constexpr std::size_t kLong = (std::size_t{1} << 32) + 5;
  Array data = device.allocate(Type::u8, kLong + 2);
  device.fill_bytes(data, 0);
  device.fill_bytes(data.span().slice(kLong, kLong + 2), 7);
  const WordArray count(device, Type::i64, 1);
  const WordArray keys(device, Type::u8, 2);
  const WordArray sums(device, Type::u8, 2);
  const WordArray longs(device, Type::i64, 2);

  const CompactPlan compact(device, {.type = Type::u8}, data.length());
  compact.run_length_encode(data, keys, longs, count);
  EXPECT_EQ(longs.words(), (Words{kLong, 2}));
  EXPECT_THAT(
      [&] { compact.run_length_encode(data, keys, WordArray(device, Type::i32, 2), count); },
      throws("lengths: hold i32, but may reach"));

  CompactPlan(device, {.type = Type::i64}, 0).run_indices(data, longs, count);
  EXPECT_EQ(longs.words(), (Words{kLong, kLong + 1}));

  const ReducePlan reduce(device, {.type = Type::u8}, data.length());
  reduce.run_by_key(data, data, keys, sums, count);
  EXPECT_EQ(sums.words(), (Words{0, 14}));
  reduce.run_by_offsets(data, device.copy_of(Words{0, kLong + 1, kLong + 2}), sums);
  EXPECT_EQ(sums.words(), (Words{7, 7}));
}

UPSWEEP_RUN_ON_THE_GPU(ScanOnGpu);

}  // namespace
}  // namespace upsweep::testing
