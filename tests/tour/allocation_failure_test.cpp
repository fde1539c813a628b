// Fails each allocation of each job in turn: on the device, and then on the C++ heap.
#include <cstdlib>
#include <new>
#include <numeric>

#include "runtime/queue.hpp"
#include "support/device_test.hpp"
#include "tour/jobs.hpp"
#include "upsweep/group.hpp"
#include "upsweep/memory.hpp"

namespace {

thread_local int news_until_failure = 0;

}  // namespace

void* operator new(std::size_t bytes) {
  const bool fails = news_until_failure == 1;
  if (news_until_failure > 0) --news_until_failure;
  void* memory = fails ? nullptr : std::malloc(std::max<std::size_t>(bytes, 1));
  return memory != nullptr ? memory : throw std::bad_alloc();
}

void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return std::malloc(std::max<std::size_t>(bytes, 1));
}

[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}

namespace upsweep::testing {
namespace {

class AllocationFailure : public DeviceTest {
 protected:
  void fail_each(const Jobs& jobs, bool on_the_heap_too = true) {
    int failures = 0;
    for (const Job& job : jobs) {
      SCOPED_TRACE(job.name);
      Stage stage(device, job);
      stage.run();
      const std::vector<Column> expected = stage.results();
      const std::size_t bytes_of_arrays = bytes_without_plans(stage);
      const auto survives = [&](bool (*run_failing)(Stage&, int), int k) {
        const bool failed = run_failing(stage, k);
        EXPECT_TRUE(same_bits(stage.results(), expected)) << "allocation " << k;
        EXPECT_EQ(bytes_without_plans(stage), bytes_of_arrays) << "allocation " << k;
        failures += failed ? 1 : 0;
        return failed && !HasFailure();
      };
      for (int k = 1; survives(run_failing_on_device, k);) ++k;
      for (int k = 1; on_the_heap_too && survives(run_failing_on_heap, k);) ++k;
    }
    EXPECT_GT(failures, 0);
  }

 private:
  // These two return whether there was a `k`-th allocation. After an exception they run again, on
  // the plans as it left them. A job may also get by without the memory.

  static bool run_failing_on_device(Stage& stage, int k) {
    detail::fail_allocation(k);
    try {
      stage.run();
    } catch (const OutOfMemory&) {
      stage.run();
      return true;
    }
    try {
      for (int i = 0; i < k; ++i) std::ignore = stage.device().allocate(Type::u8, 1);
      return true;
    } catch (const OutOfMemory&) {
      return false;
    }
  }

  static bool run_failing_on_heap(Stage& stage, int k) {
    news_until_failure = k;
    try {
      stage.run();
    } catch (const std::bad_alloc&) {
      stage.run();
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), ::testing::HasSubstr("memory"));
      stage.run();
    }
    return std::exchange(news_until_failure, 0) == 0;
  }

  std::size_t bytes_without_plans(Stage& stage) {
    stage.drop_plans();
    device.trim();
    return memory_use(device).live;
  }
};
UPSWEEP_RUN_ON_EVERY_BACKEND(AllocationFailure);

TEST_P(AllocationFailure, Scans) { fail_each(scans(Type::i64)); }
TEST_P(AllocationFailure, Reductions) { fail_each(reductions(Type::f32)); }
TEST_P(AllocationFailure, Compactions) { fail_each(compactions(Type::i32)); }
TEST_P(AllocationFailure, Sorts) { fail_each(sorts(Type::f32)); }
TEST_P(AllocationFailure, SortsOfShorts) { fail_each(sorts(Type::i16)); }
TEST_P(AllocationFailure, SegmentedSorts) { fail_each(segmented_sorts(Type::i64)); }
TEST_P(AllocationFailure, Selections) { fail_each(selections(Type::f32)); }
TEST_P(AllocationFailure, Transfers) { fail_each(transfers(Type::i32)); }
TEST_P(AllocationFailure, Matrices) { fail_each(matrices(Type::f64)); }

// Together, since short searches allocate nothing on a GPU.
TEST_P(AllocationFailure, ExpressionsAndSearches) {
  Jobs jobs = expressions(Type::i32);
  for (const Job& job : searches(Type::i32)) jobs.push_back(job);
  fail_each(jobs);
}

TEST_P(AllocationFailure, AGroupsSortLosesNoKey) {
  const DeviceGroup group({device, Device::cpu(), device}, {1, 2, 1});
  std::vector<int> sorted(3000);
  std::iota(sorted.begin(), sorted.end(), 0);
  const std::vector<int> reversed(sorted.rbegin(), sorted.rend());
  int k = 0;
  for (bool failed = true; failed;) {
    PartitionedArray keys = group.partition(HostView(reversed));
    news_until_failure = ++k;
    try {
      group.sort({.key_type = Type::i32}, keys);
    } catch (const std::exception&) {
      group.sort({.key_type = Type::i32}, keys);
    }
    failed = std::exchange(news_until_failure, 0) == 0;
    std::vector<int> result(sorted.size(), -1);
    group.download(keys, HostView(result));
    ASSERT_EQ(result, sorted) << "allocation " << k;
  }
  EXPECT_GT(k, 1);
}

class AllocationFailureOnGpu : public AllocationFailure {};
UPSWEEP_RUN_ON_THE_GPU(AllocationFailureOnGpu);

TEST_P(AllocationFailureOnGpu, LargeMatrices) { fail_each(large_matrices(Type::f64), false); }

}  // namespace
}  // namespace upsweep::testing
