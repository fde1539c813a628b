#include "upsweep/pinned_array.hpp"

#include <sys/mman.h>

#include "interop/gpu.hpp"
#include "runtime/checks.hpp"

namespace upsweep {

using namespace detail;

// The pages are ours and not the driver's, so they outlive a reset of the GPU.
PinnedArray::PinnedArray(const Device& device, Type type, std::size_t length)
    : HostArray(type, length) {
  check_valid(type);
  check_fits_memory(length);
  if (length == 0) return;
  void* pages = mmap(nullptr, bytes(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) {
    throw OutOfMemory(message("cannot allocate ", bytes(), " bytes of host memory"));
  }
  pages_.reset(pages, [size = bytes()](void* mapped) { munmap(mapped, size); });
  madvise(pages, bytes(), MADV_HUGEPAGE);
  if constexpr (kHasCuda) {
    if (device.is_gpu()) pin_ = pin_pages(as_cuda(device.queue()), pages, bytes());
  }
}

PinnedArray::~PinnedArray() {
  pin_.reset();
  if (pages_.use_count() > 1) madvise(data(), bytes(), MADV_DONTNEED);
}

}  // namespace upsweep
