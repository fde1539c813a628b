#include "cudart/pointer.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "runtime/backend.hpp"
#include "runtime/checks.hpp"
#include "runtime/portable.hpp"

namespace upsweep::cudart {

using namespace detail;

namespace {

/// Has the kernel read the first and the last byte, which gives an error where we would crash.
bool ends_are_readable(const void* address, std::size_t bytes) {
  auto* first = static_cast<char*>(const_cast<void*>(address));
  const std::array<iovec, 2> ends{{{first, 1}, {first + (bytes - 1), 1}}};
  std::array<char, 2> copy{};
  const iovec sink{copy.data(), copy.size()};
  const ssize_t copied = process_vm_writev(getpid(), ends.data(), ends.size(), &sink, 1, 0);
  return copied == 2 || (copied < 0 && errno != EFAULT);  // a sandbox may forbid the call
}

/// Plain memory has no known end, but a GPU's address or a wild count can still be told.
Extent plain_memory(std::string_view name, const void* address, const Need& need) {
  // A short call is spared the system call unless the program may hold a GPU's addresses.
  static const bool machine_has_gpu = access("/dev/nvidiactl", F_OK) == 0;
  if (machine_has_gpu || need.bytes >= 256 * kKiB) {
    require(ends_are_readable(address, need.at_most ? 1 : need.bytes), name, ": the CPU needs ",
            need.bytes, " bytes there, but the memory is shorter, freed or on a GPU");
  }
  return {.bytes = need.bytes};
}

std::optional<Extent> find_allocation(const void* address, std::size_t bytes, bool gpu) {
  if constexpr (kHasCuda) {
    if (gpu) return find_cuda_allocation(address, bytes);
  }
  return find_host_block(address);
}

Extent extent_of(std::string_view name, const Pointer& pointer, const Need& need, bool gpu) {
  if (pointer.array != nullptr) return {.bytes = pointer.array->bytes()};
  require(pointer.address != nullptr, name, ": is null");
  if (auto known = find_allocation(pointer.address, need.bytes, gpu)) return *std::move(known);
  require(pointer.may_be_plain_memory && (!gpu || need.side == Side::host), name,
          gpu ? ": is not in the GPU's memory: it is a host pointer, freed, or past its allocation"
              : ": is freed, past its allocation, or on a GPU while the work runs on the CPU");
  return plain_memory(name, pointer.address, need);
}

}  // namespace

Extent locate(std::string_view name, const Pointer& pointer, const Need& need, bool gpu) {
  require(!need.written || !pointer.read_only, name, ": is read-only");
  Extent extent = extent_of(name, pointer, need, gpu);
  require(need.side == Side::device || extent.host_can_reach, name,
          ": is in the GPU's memory, but must be in the host's");
  require(extent.bytes >= need.bytes || need.at_most, name, ": ", need.bytes,
          " bytes are needed, but its memory ends after ", extent.bytes);
  return extent;
}

std::size_t pitched_length(std::size_t width, std::size_t rows, std::size_t pitch) {
  if (width == 0 || rows == 0) return 0;
  require(width <= kMaxLength && (pitch == 0 || rows - 1 <= (kMaxLength - width) / pitch),
          "a count is negative, or more than any memory holds");
  return ((rows - 1) * pitch) + width;
}

}  // namespace upsweep::cudart
