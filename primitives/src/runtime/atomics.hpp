// Operators on elements that several CPU threads share.
#pragma once

#include <atomic>

#include "upsweep/types.hpp"

namespace upsweep::detail {

/// Returns whether it changed the element, or added to it.
template <class T>
bool combine_atomically(T& target, T value, Op op) {
  const std::atomic_ref element(target);
  if (op == Op::sum) {
    element.fetch_add(value, std::memory_order_relaxed);
    return true;
  }
  T seen = element.load(std::memory_order_relaxed);
  while (op == Op::min ? value < seen : value > seen) {
    if (element.compare_exchange_weak(seen, value, std::memory_order_relaxed)) return true;
  }
  return false;
}

}  // namespace upsweep::detail
