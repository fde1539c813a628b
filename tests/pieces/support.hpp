// Teams of devices, and host data in the forms that the oracles use.
#pragma once

#include <string>
#include <vector>

#include "scan/oracle.hpp"
#include "sort/column.hpp"
#include "support/device_test.hpp"
#include "upsweep/memory.hpp"
#include "upsweep/sort.hpp"

namespace upsweep::testing {

/// The back end twice, and then together with the CPU: on a GPU host, every kind of group.
std::vector<std::vector<Device>> teams(const Device& device);

Column column_of(Type type, const Words& words);

/// Every direction, and pairs, for a few key types; and sorts by some of the bits.
std::vector<SortConfig> sort_configs();
std::string describe(const SortConfig& config);

/// Sets a memory budget while it lives.
class ScopedBudget {
 public:
  ScopedBudget(const Device& device, std::size_t bytes) : device_(device) {
    set_memory_budget(device, bytes);
  }
  ScopedBudget(const ScopedBudget&) = delete;
  ScopedBudget& operator=(const ScopedBudget&) = delete;
  ~ScopedBudget() { set_memory_budget(device_, std::nullopt); }

 private:
  Device device_;
};

}  // namespace upsweep::testing
