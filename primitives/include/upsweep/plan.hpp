// What all plans have in common.
#pragma once

#include <memory>
#include <utility>

#include "upsweep/device.hpp"
#include "upsweep/export.hpp"

namespace upsweep {

/// A configuration and a capacity give a plan, which picks its kernels and reserves scratch. A run
/// within the capacity allocates nothing; a longer one grows the plan. Copies share the scratch.
/// Runs are calls on the plan's device, so any thread may make them.
template <class Config, class Backend>
class UPSWEEP_API Plan {
 public:
  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] const Config& config() const { return config_; }

 protected:
  Plan(Device device, const Config& config) : device_(std::move(device)), config_(config) {}

  Device device_;
  Config config_;
  std::shared_ptr<Backend> backend_;
};

}  // namespace upsweep
