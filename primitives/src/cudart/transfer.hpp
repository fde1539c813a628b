// cudaMemcpy and cudaMemset in all their forms, with every pointer checked first.
#pragma once

#include <cstddef>

#include "cudart/pointer.hpp"
#include "cudart/runtime.hpp"

namespace upsweep::cudart {

/// A Pitched that is yet to be checked. The pitch of a single row is its width.
struct Place {
  Pointer pointer;
  std::size_t pitch;
};

/// When a transfer happens.
struct Order {
  Handle stream = 0;
  /// Returns only once the host may use whatever memory it can reach.
  bool blocking = true;
};

/// `kind` is a cudaMemcpyKind.
void copy(const Place& destination, const Place& source, Area area, int kind, Order order);

void fill(const Place& destination, int value, Area area, Order order);

}  // namespace upsweep::cudart
