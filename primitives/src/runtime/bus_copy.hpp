// Copies between host data and the buffers that a GPU reads and writes.
#pragma once

#include <cstddef>

#include "upsweep/host_array.hpp"

namespace upsweep::detail {

/// As `read_host`, in one window, to a buffer that the bus reads next.
void copy_for_bus(const HostArray& source, std::size_t offset, std::size_t bytes,
                  std::byte* buffer);

/// As `write_host`, in one window, from a buffer that the bus has written, and will write again.
void copy_from_bus(const std::byte* buffer, const HostArray& destination, std::size_t offset,
                   std::size_t bytes);

}  // namespace upsweep::detail
