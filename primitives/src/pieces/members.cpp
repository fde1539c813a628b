#include "pieces/members.hpp"

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>

#include "runtime/budget.hpp"
#include "runtime/call.hpp"
#include "runtime/checks.hpp"

namespace upsweep::detail {
namespace {

double measure_speed(const Device& device) {
  // Beyond the caches, and long beside a launch.
  const std::size_t bytes = std::min((device.is_gpu() ? 256 : 128) * kMiB, room_on(device) / 2);
  const std::size_t length = std::max<std::size_t>(bytes / sizeof(int), 1);
  Array data = device.zeros(Type::i32, length);
  const ScanPlan plan(device, {}, length);
  auto best = std::chrono::duration<double>::max();
  for (int attempt = 0; attempt < 3; ++attempt) {
    device.synchronize();
    const auto start = std::chrono::steady_clock::now();
    plan.run(data, data);
    device.synchronize();
    best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
  }
  return static_cast<double>(length) / std::max(best.count(), 1e-9);
}

}  // namespace

std::size_t check_parts(std::string_view name, const std::vector<Array>& parts,
                        const std::vector<Device>& members, Type type) {
  refuse_while_recording("a call on a group");
  require(parts.size() == members.size(), name, ": has ", parts.size(),
          " parts, but the group has ", members.size(), " members");
  std::size_t length = 0;
  for (std::size_t member = 0; member < parts.size(); ++member) {
    require(parts[member].span().owner == &members[member].queue(), name,
            ": belongs to another group");
    check_type(name, parts[member].type(), type);
    length += parts[member].length();
  }
  return length;
}

void copy_across(const Device& from, ConstSpan source, const Device& to, Span destination) {
  if (source.length == 0) return;
  if (!from.is_gpu()) {
    to.upload(HostView(source.data, source.length, source.type), destination);
  } else if (!to.is_gpu()) {
    const Call call(to);
    from.download(source, HostView(destination.data, destination.length, destination.type));
  } else if constexpr (kHasCuda) {
    const Call call(to);
    copy_between_gpus(as_cuda(from.queue()), source, as_cuda(to.queue()), destination);
  }
}

double speed_of(const Device& device) {
  static std::mutex mutex;
  static auto& speeds = *new std::map<const Budget*, double>;
  const Budget* hardware = &Budget::of(device.queue());
  const std::scoped_lock lock(mutex);
  if (!speeds.contains(hardware)) speeds.emplace(hardware, measure_speed(device.fork()));
  return speeds.at(hardware);
}

}  // namespace upsweep::detail
