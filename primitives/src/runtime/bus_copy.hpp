// Copies between host data and the buffers that a GPU reads and writes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "upsweep/host_array.hpp"

namespace upsweep::detail {

/// What a copy is short of. Alone it has every core, and waits for the bus; beside another copy it
/// waits for the cores.
enum class Scarce : std::uint8_t { bus, cores };

/// As `read_host`, in one window, to a buffer that the bus reads next.
void copy_for_bus(const HostArray& source, std::size_t offset, std::size_t bytes, std::byte* buffer,
                  Scarce scarce);

/// As `write_host`, in one window, from a buffer that the bus has written, and will write again.
void copy_from_bus(const std::byte* buffer, const HostArray& destination, std::size_t offset,
                   std::size_t bytes, Scarce scarce);

}  // namespace upsweep::detail
