// The vector code for slices, chosen for the processor at run time.
#pragma once

#include <cstddef>

#include "spmv/backend.hpp"
#include "spmv/cpu/layout.hpp"

namespace upsweep::detail::sliced {

/// Slices from `begin` up to `end`, which hold only whole bundles.
struct CpuTask {
  const Layout& layout;
  Type type;
  const AnyOperands& operands;
  void* bundle_sums;
  std::size_t begin;
  std::size_t end;
};

/// Finishes the task's rows, but for split ones.
void multiply_slices(const CpuTask& task);

}  // namespace upsweep::detail::sliced
