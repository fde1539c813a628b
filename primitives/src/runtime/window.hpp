// Short visits to host arrays that a garbage collector may want to move.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/portable.hpp"
#include "upsweep/host_array.hpp"

namespace upsweep::detail {

/// What one core reads or writes in a few milliseconds, page faults included.
inline constexpr std::size_t kWindowBytesPerThread = 8 * kMiB;

enum class Access : std::uint8_t { read, write };

/// Keeps a host array in place. Open it on the calling thread, for at most about 10 ms, and wait
/// for no GPU or lock meanwhile. Pool threads may use the address.
class Window {
 public:
  Window(const HostArray& array, Access access)
      : array_(array), access_(access), data_(array.acquire()) {}
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window() { array_.release(access_ == Access::write); }

  /// The array's first element.
  template <class T = std::byte>
  [[nodiscard]] T* data() const {
    return static_cast<T*>(data_);
  }

 private:
  const HostArray& array_;
  Access access_;
  void* data_;
};

/// Copies `bytes` from byte `offset` of `source` on, in as many windows as that takes.
void read_host(const HostArray& source, std::size_t offset, std::size_t bytes, void* destination);

/// Copies `bytes` to byte `offset` of `destination` on, in as many windows as that takes.
void write_host(const void* source, const HostArray& destination, std::size_t offset,
                std::size_t bytes);

}  // namespace upsweep::detail
