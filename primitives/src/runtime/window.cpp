#include "runtime/window.hpp"

#include <algorithm>

#include "runtime/threads.hpp"
#include "upsweep/device.hpp"

namespace upsweep::detail {
namespace {

template <class Body>
void in_windows(const HostArray& array, Access access, std::size_t bytes, const Body& body) {
  // Beyond a few threads, memory bandwidth and not their number limits a copy.
  const std::size_t step = kWindowBytesPerThread * std::min(max_threads(), 8);
  for (std::size_t done = 0; done < bytes; done += step) {
    const Window window(array, access);
    body(window.data(), done, std::min(step, bytes - done));
  }
}

}  // namespace

void read_host(const HostArray& source, std::size_t offset, std::size_t bytes, void* destination) {
  in_windows(source, Access::read, bytes, [&](std::byte* host, std::size_t at, std::size_t size) {
    parallel_copy(host + offset + at, static_cast<std::byte*>(destination) + at, size);
  });
}

void write_host(const void* source, const HostArray& destination, std::size_t offset,
                std::size_t bytes) {
  in_windows(destination, Access::write, bytes,
             [&](std::byte* host, std::size_t at, std::size_t size) {
               parallel_copy(static_cast<const std::byte*>(source) + at, host + offset + at, size);
             });
}

}  // namespace upsweep::detail
