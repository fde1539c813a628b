// Asks the driver how far an allocation goes.
#include <algorithm>
#include <array>

#include "cudart/pointer.hpp"
#include "runtime/cuda/driver.hpp"

namespace upsweep::cudart {

using namespace detail;

std::optional<Extent> find_cuda_allocation(const void* address, std::size_t bytes) {
  const auto start = reinterpret_cast<CUdeviceptr>(address);
  CUdeviceptr seen_by_kernels = 0;
  std::uintptr_t seen_by_host = 0;
  CUdeviceptr range_start = 0;
  std::size_t range_bytes = 0;
  CUdeviceptr mapping_start = 0;
  std::size_t mapping_bytes = 0;
  std::array attributes{CU_POINTER_ATTRIBUTE_DEVICE_POINTER,    CU_POINTER_ATTRIBUTE_HOST_POINTER,
                        CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,  CU_POINTER_ATTRIBUTE_RANGE_SIZE,
                        CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR, CU_POINTER_ATTRIBUTE_MAPPING_SIZE};
  std::array<void*, 6> values{&seen_by_kernels, &seen_by_host,  &range_start,
                              &range_bytes,     &mapping_start, &mapping_bytes};
  check(driver().pointer_attributes(attributes.size(), attributes.data(), values.data(), start),
        "checking a pointer");
  if (seen_by_kernels != start) return std::nullopt;

  // The range is the allocation, in a pool too. For memory from cuMemMap it is the reserved
  // addresses, of which only the pieces that are mapped end to end count.
  const CUdeviceptr wanted_end = std::min(range_start + range_bytes, start + bytes);
  CUdeviceptr end =
      std::max(start, std::min(range_start + range_bytes, mapping_start + mapping_bytes));
  while (end < wanted_end) {
    CUdeviceptr piece = 0;
    std::size_t piece_bytes = 0;
    if (driver().address_range(&piece, &piece_bytes, end) != CUDA_SUCCESS) break;
    end = piece + piece_bytes;
  }
  return Extent{.bytes = end - start, .host_can_reach = seen_by_host == start};
}

}  // namespace upsweep::cudart
