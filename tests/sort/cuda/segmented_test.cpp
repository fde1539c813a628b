// The paths of the segmented sort that only a GPU has.
#include <algorithm>
#include <span>

#include "runtime/backend.hpp"
#include "runtime/call.hpp"
#include "runtime/cuda/cuda_queue.hpp"
#include "sort/segments.hpp"
#include "support/arrays.hpp"
#include "support/device_test.hpp"

namespace upsweep::testing {
namespace {

class GpuSegmentedSort : public DeviceTest {};
UPSWEEP_RUN_ON_THE_GPU(GpuSegmentedSort);

TEST_P(GpuSegmentedSort, MergesLongSegmentsOnCardsWithLessSharedMemory) {
  detail::as_cuda(device.queue()).cap_shared_memory(64 * detail::kKiB);
  for (std::size_t turn = 0; const SortConfig& config : kSegmentedConfigs) {
    check_segments(device, config, {9, 1025, 4097, 0, 8192, 500, 33'000, 2561}, ++turn);
  }
}

TEST_P(GpuSegmentedSort, SplitsLargeSegmentsOnceOrTwiceSideBySide) {
  check_segments(device, {Type::f32}, {70, 2'500'000, 3000, 100'000}, 0);
  check_segments(device, {Type::i64, 4, true}, {1'300'000, 9, 50'000, 1'250'000, 2000}, 1);
}

TEST_P(GpuSegmentedSort, ListsALargeNumberOfRangesJustPastEachLimit) {
  check_segments(device, {Type::u32}, Lengths(2000, 1025), 0);
  check_segments(device, {Type::u64}, Lengths(300, 7169), 0);
}

/// Sorts zeros, and then random keys on both sides of position 2^32.
template <class Key>
void check_past_two_to_the_32(const Device& device) {
  constexpr std::size_t kZeros = (std::size_t{1} << 32) - 1000;
  std::vector<Key> tail = random_bits<Key>(60'000, 1);
  Array keys = device.zeros(type_of<Key>, kZeros + tail.size());
  const Span random_part = keys.span().slice(kZeros, keys.length());
  device.upload(HostView(tail), random_part);
  std::vector<std::size_t> offsets{0, kZeros};
  for (const std::size_t end : {600, 1400, 1410, 5000, 60'000}) {
    std::ranges::sort(std::span(tail).first(end).subspan(offsets.back() - kZeros));
    offsets.push_back(kZeros + end);
  }
  SortPlan(device, {type_of<Key>}, keys.length())
      .run_by_offsets(keys, device.copy_of(offsets), keys);
  EXPECT_TRUE(same_bits(device.to_vector<Key>(random_part), tail));
}

TEST_P(GpuSegmentedSort, LargeInputOfMoreThanTwoToThe32Keys) {
  check_past_two_to_the_32<std::int8_t>(device);
  check_past_two_to_the_32<std::int32_t>(device);
}

TEST_P(GpuSegmentedSort, ARecordedSortReplaysWithOtherOffsets) {
  constexpr int kLength = 50'000;
  const std::vector<int> keys = random_bits<int>(kLength, 1);
  const Array input = device.copy_of(keys);
  Array offsets = device.zeros(Type::i32, 3);
  Array output = device.zeros(Type::i32, kLength);
  const SortPlan plan(device, {}, kLength);

  const detail::Call call(device);
  cudaStream_t stream = detail::as_cuda(device.queue()).stream();
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), cudaSuccess);
  plan.run_by_offsets(input, offsets, output);
  ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  ASSERT_EQ(cudaGraphInstantiate(&executable, graph), cudaSuccess);
  for (const int cut : {100, 5000, 25'000}) {
    device.upload(HostView(std::vector{0, cut, kLength}), offsets);
    EXPECT_EQ(cudaGraphLaunch(executable, stream), cudaSuccess);
    std::vector<int> expected = keys;
    std::sort(expected.begin(), expected.begin() + cut);
    std::sort(expected.begin() + cut, expected.end());
    EXPECT_TRUE(same_bits(device.to_vector<int>(output), expected));
  }
  cudaGraphExecDestroy(executable);
  cudaGraphDestroy(graph);
}

}  // namespace
}  // namespace upsweep::testing
