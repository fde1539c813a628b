// What the operations of a device group share.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "runtime/backend.hpp"
#include "runtime/threads.hpp"
#include "upsweep/group.hpp"

namespace upsweep::detail {

/// Calls `body(member)` for all members side by side. They start in ascending order.
template <class Body>
void on_each(const std::vector<Device>& members, const Body& body) {
  parallel_for(members.size(), [&](std::size_t member, int /*thread*/) { body(member); });
}

/// Checks that there is one array of `type` on each member, and returns their joint length.
std::size_t check_parts(std::string_view name, const std::vector<Array>& parts,
                        const std::vector<Device>& members, Type type);

/// The type of the first part, which `check_parts` has yet to check.
inline Type type_of_parts(const std::vector<Array>& parts) {
  return parts.empty() ? Type::u8 : parts.front().type();
}

/// Copies from one device to another. The source's earlier calls have finished, and it stays as it
/// is until the destination has been waited for.
void copy_across(const Device& from, ConstSpan source, const Device& to, Span destination);

/// The case of two GPUs, inside a Call on `to`.
void copy_between_gpus(const CudaQueue& from, ConstSpan source, const CudaQueue& to,
                       Span destination);

/// Elements per second in a scan, measured once for each GPU and for the CPU.
double speed_of(const Device& device);

}  // namespace upsweep::detail
