#include "upsweep/group.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "pieces/carry.hpp"
#include "pieces/members.hpp"
#include "runtime/budget.hpp"
#include "runtime/checks.hpp"

namespace upsweep {

using namespace detail;

namespace {

/// Members on the same hardware share its speed.
std::vector<double> measured_weights(const std::vector<Device>& members) {
  std::vector<double> weights;
  for (const Device& member : members) {
    const auto sharing = static_cast<std::size_t>(
        std::ranges::count(members, &Budget::of(member.queue()),
                           [](const Device& other) { return &Budget::of(other.queue()); }));
    weights.push_back(sharing == members.size() ? 1
                                                : speed_of(member) / static_cast<double>(sharing));
  }
  return weights;
}

std::vector<Carry::Tools> tools_for(const std::vector<Device>& members, const ScanConfig& config,
                                    const PartitionedArray& data) {
  std::vector<Carry::Tools> tools;
  tools.reserve(members.size());
  for (std::size_t member = 0; member < members.size(); ++member) {
    tools.emplace_back(members[member], config, data.shares[member].length());
  }
  return tools;
}

}  // namespace

DeviceGroup::DeviceGroup(const std::vector<Device>& members)
    : DeviceGroup(members, measured_weights(members)) {}

DeviceGroup::DeviceGroup(std::vector<Device> members, std::vector<double> weights)
    : members_(std::move(members)), weights_(std::move(weights)) {
  require(!members_.empty(), "devices: there are none");
  check_length("weights", weights_.size(), members_.size());
  const double sum = std::accumulate(weights_.begin(), weights_.end(), 0.0);
  require(std::isfinite(sum) && sum > 0 && std::ranges::min(weights_) >= 0,
          "weights: must be finite, not negative, and not all 0");
  for (double& weight : weights_) weight /= sum;
}

DeviceGroup DeviceGroup::best() {
  std::vector<Device> members;
  for (const int gpu :
       preference() == Preference::cpu ? std::vector<int>() : survey_gpus().usable) {
    try {
      members.push_back(Device::cuda(gpu));
    } catch (const DeviceUnavailable&) {  // NOLINT(bugprone-empty-catch): full, or in exclusive use
    }
  }
  if (members.empty()) members.push_back(Device::best());
  return DeviceGroup(members);
}

std::vector<std::size_t> DeviceGroup::split(std::size_t length) const {
  check_fits_memory(length);
  std::vector<std::size_t> starts{0};
  double reached = 0;
  for (const double weight : weights_) {
    reached += weight;
    const auto end = static_cast<std::size_t>(std::llround(reached * static_cast<double>(length)));
    starts.push_back(std::min(end, length));
  }
  starts.back() = length;
  return starts;
}

PartitionedArray DeviceGroup::partitioned(Type type, std::span<const std::size_t> starts) const {
  check_length("starts", starts.size(), members_.size() + 1);
  require(starts.front() == 0 && std::ranges::is_sorted(starts),
          "starts: must begin with 0 and never decrease");
  PartitionedArray array;
  for (std::size_t member = 0; member < members_.size(); ++member) {
    array.shares.push_back(members_[member].zeros(type, starts[member + 1] - starts[member]));
  }
  return array;
}

ReplicatedArray DeviceGroup::replicated(Type type, std::size_t length) const {
  ReplicatedArray array;
  for (const Device& member : members_) array.copies.push_back(member.zeros(type, length));
  return array;
}

PartitionedArray DeviceGroup::partition(const HostArray& source) const {
  const std::vector<std::size_t> starts = split(source.length());
  PartitionedArray array;
  for (std::size_t member = 0; member < members_.size(); ++member) {
    array.shares.push_back(
        members_[member].copy_of(HostSlice(source, starts[member], starts[member + 1])));
  }
  return array;
}

ReplicatedArray DeviceGroup::replicate(const HostArray& source) const {
  ReplicatedArray array;
  for (const Device& member : members_) array.copies.push_back(member.copy_of(source));
  return array;
}

void DeviceGroup::download(const PartitionedArray& source, const HostArray& destination) const {
  check_length("destination", destination.length(),
               check_parts("source", source.shares, members_, destination.type()));
  std::size_t at = 0;
  for (std::size_t member = 0; member < members_.size(); ++member) {
    const Array& share = source.shares[member];
    members_[member].download(share, HostSlice(destination, at, at + share.length()));
    at += share.length();
  }
}

void DeviceGroup::copy(const PartitionedArray& source, ReplicatedArray& destination) const {
  const Type type = type_of_parts(source.shares);
  const std::size_t length = check_parts("source", source.shares, members_, type);
  check_parts("destination", destination.copies, members_, type);
  for (const Array& copy : destination.copies) check_length("destination", copy.length(), length);

  for (const Device& member : members_) member.synchronize();
  on_each(members_, [&](std::size_t to) {
    std::size_t at = 0;
    for (std::size_t from = 0; from < members_.size(); ++from) {
      const Array& share = source.shares[from];
      copy_across(members_[from], share, members_[to],
                  destination.copies[to].span().slice(at, at + share.length()));
      at += share.length();
    }
    members_[to].synchronize();
  });
}

void DeviceGroup::scan(const ScanConfig& config, PartitionedArray& data) const {
  Carry carry(config);
  check_parts("data", data.shares, members_, config.type);
  std::vector<Carry::Tools> tools = tools_for(members_, config, data);
  on_each(members_, [&](std::size_t piece) {
    const std::size_t member = config.backward ? members_.size() - 1 - piece : piece;
    carry.scan(piece, tools[member], [&] { return data.shares[member].span(); });
  });
}

void DeviceGroup::reduce(const ReduceConfig& config, const PartitionedArray& input,
                         const HostArray& result) const {
  const ScanConfig folding{.type = config.type, .op = config.op};
  Carry carry(folding);
  check_parts("input", input.shares, members_, config.type);
  check_type("result", result.type(), config.type);
  check_length("result", result.length(), 1);
  std::vector<Carry::Tools> tools = tools_for(members_, folding, input);
  on_each(members_, [&](std::size_t member) {
    carry.reduce(member, tools[member], [&] { return input.shares[member].span(); });
  });
  carry.write_total(result);
}

}  // namespace upsweep
