// A container's CPU quota, from Linux's control groups (versions 1 and 2).
#include <fstream>
#include <string>

#include "runtime/threads.hpp"

namespace upsweep::detail {
namespace {

namespace fs = std::filesystem;

// "max" and -1, which mean no quota, fail to parse or are not positive.
std::optional<int> quota_of_group(const fs::path& group) {
  long long quota = 0;
  long long period = 0;
  if (std::ifstream version2(group / "cpu.max"); version2) {
    version2 >> quota >> period;
  } else {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>(ceil_div(quota, period));
}

}  // namespace

std::optional<int> quota_cores(const fs::path& root) {
  std::optional<int> tightest;
  const auto include = [&](const fs::path& group) {
    if (const auto cores = quota_of_group(group)) {
      tightest = std::min(*cores, tightest.value_or(*cores));
    }
  };
  std::ifstream memberships(root / "proc/self/cgroup");
  std::string hierarchy;
  std::string controllers;
  std::string path;
  while (std::getline(memberships, hierarchy, ':') && std::getline(memberships, controllers, ':') &&
         std::getline(memberships, path)) {
    // A quota anywhere on the way down to the process's own group binds it.
    fs::path group = root / "sys/fs/cgroup" / controllers;
    include(group);
    for (const fs::path& step : fs::path(path).relative_path()) include(group /= step);
  }
  return tightest;
}

}  // namespace upsweep::detail
