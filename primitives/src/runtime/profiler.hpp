// NVTX ranges, which Nsight Systems and other profilers show in the domain "Upsweep".
#pragma once

#include <string>

namespace upsweep::detail {

/// False unless a profiler listens. Only then may the other two be called.
bool is_profiled();
void push_range(const std::string& name);
void pop_range() noexcept;

}  // namespace upsweep::detail
