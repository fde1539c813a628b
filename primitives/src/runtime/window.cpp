#include "runtime/window.hpp"

#include <algorithm>

#include "runtime/stretches.hpp"
#include "runtime/threads.hpp"
#include "upsweep/device.hpp"

namespace upsweep::detail {
namespace {

/// Calls `body(address, bytes done before, bytes)` for each step.
template <class Body>
void in_windows(const HostArray& array, Access access, std::size_t offset, std::size_t bytes,
                const Body& body) {
  // Beyond a few threads, memory bandwidth and not their number limits a copy.
  const std::size_t step = kWindowBytesPerThread * std::min(max_threads(), 8);
  HostStretches::for_each_part(
      array, offset, bytes, [&](std::size_t first, std::size_t done, std::size_t size) {
        for (std::size_t at = 0; at < size; at += step) {
          const Window window(HostStretches::whole_of(array), access);
          body(window.data() + first + at, done + at, std::min(step, size - at));
        }
      });
}

}  // namespace

void read_host(const HostArray& source, std::size_t offset, std::size_t bytes, void* destination) {
  in_windows(source, Access::read, offset, bytes,
             [&](std::byte* host, std::size_t at, std::size_t size) {
               parallel_copy(host, static_cast<std::byte*>(destination) + at, size);
             });
}

void write_host(const void* source, const HostArray& destination, std::size_t offset,
                std::size_t bytes) {
  in_windows(destination, Access::write, offset, bytes,
             [&](std::byte* host, std::size_t at, std::size_t size) {
               parallel_copy(static_cast<const std::byte*>(source) + at, host, size);
             });
}

}  // namespace upsweep::detail
