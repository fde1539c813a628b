#include "runtime/threads.hpp"

#include <atomic>
#include <fstream>

#include "support/device_test.hpp"

namespace upsweep::testing {
namespace {

namespace fs = std::filesystem;
using detail::parallel_for;

TEST(Threads, RunsEachTaskOnceInNestedLoops) {
  std::vector<std::atomic<int>> runs(10'000);
  parallel_for(100, [&](std::size_t outer, int /*thread*/) {
    parallel_for(100, [&](std::size_t inner, int /*thread*/) { ++runs[(outer * 100) + inner]; });
  });
  EXPECT_EQ(std::count(runs.begin(), runs.end(), 1), 10'000);
}

TEST(Threads, NoTwoThreadsOfALoopShareANumber) {
  std::vector<std::atomic<int>> inside(detail::pool_threads());
  parallel_for(100'000, [&](std::size_t /*task*/, int thread) {
    EXPECT_EQ(++inside.at(thread), 1);
    --inside.at(thread);
  });
}

TEST(Threads, RethrowsATasksException) {
  const auto fail_once = [](std::size_t task, int /*thread*/) {
    if (task == 77) throw BadIndex("task 77");
  };
  EXPECT_THAT([&] { parallel_for(100, fail_once); }, throws<BadIndex>("task 77"));
}

TEST(Threads, ObeysTheCap) {
  const int original = max_threads();
  set_max_threads(1);
  parallel_for(1000, [](std::size_t /*task*/, int thread) { EXPECT_EQ(thread, 0); });
  set_max_threads(original);
  EXPECT_THAT([] { set_max_threads(0); }, throws("threads"));
}

std::optional<int> quota_with(const std::vector<std::pair<std::string, std::string>>& files) {
  const fs::path root = fs::temp_directory_path() / ("upsweep-quota-" + std::to_string(getpid()));
  for (const auto& [path, text] : files) {
    fs::create_directories((root / path).parent_path());
    std::ofstream(root / path) << text;
  }
  const auto cores = detail::quota_cores(root);
  fs::remove_all(root);
  return cores;
}

TEST(Threads, ReadsTheTightestCpuQuota) {
  EXPECT_EQ(quota_with({}), std::nullopt);
  EXPECT_EQ(quota_with({{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/cpu.max", "max 100000\n"}}),
            std::nullopt);
  EXPECT_EQ(quota_with({{"proc/self/cgroup", "0::/pod/app\n"},
                        {"sys/fs/cgroup/pod/cpu.max", "250000 100000\n"},
                        {"sys/fs/cgroup/pod/app/cpu.max", "800000 100000\n"}}),
            3);
  EXPECT_EQ(quota_with({{"proc/self/cgroup", "5:memory:/x\n4:cpu,cpuacct:/docker/x\n"},
                        {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n"},
                        {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"}}),
            1);
}

}  // namespace
}  // namespace upsweep::testing
