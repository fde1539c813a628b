// What stands behind a plan's handle, and the scope of one call on it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <variant>

#include "cudpp/api.hpp"
#include "runtime/call.hpp"
#include "upsweep/upsweep.hpp"

namespace upsweep::cudpp {

struct Scanner {
  ScanPlan plan;
  std::size_t row_pitch;
};

/// A call settles what a SortPlan fixes beforehand (key bits, order, values), so it may replan.
struct Sorter {
  SortConfig configured;
  /// Whether null values mean keys alone.
  bool values_are_optional;
  std::size_t capacity;
  std::optional<SortPlan> latest;
};

struct Generator {
  std::uint32_t seed = 0;
};

using Work = std::variant<Scanner, CompactPlan, ReducePlan, Sorter, SparseMatrix, Generator>;

struct Planned {
  CUDPPAlgorithm algorithm;
  Device device;
  Work work;
};

/// Throws unless `handle` is a live plan for `algorithm`.
std::shared_ptr<Planned> find_plan(Handle handle, CUDPPAlgorithm algorithm);

/// Keeps a plan alive, locked and in its context.
template <class Kind>
class PlanCall {
 public:
  PlanCall(Handle handle, CUDPPAlgorithm algorithm)
      : planned_(find_plan(handle, algorithm)), call_(planned_->device) {}

  [[nodiscard]] const Device& device() const { return planned_->device; }
  Kind& operator*() const { return std::get<Kind>(planned_->work); }
  Kind* operator->() const { return &**this; }

 private:
  std::shared_ptr<Planned> planned_;
  detail::Call call_;
};

}  // namespace upsweep::cudpp
