#include "runtime/cuda/context.hpp"

#include <map>
#include <memory>

#include "runtime/cuda/driver.hpp"
#include "upsweep/errors.hpp"

namespace upsweep::detail {
namespace {

CUcontext current_handle() {
  CUcontext handle = nullptr;
  check(driver().current_context(&handle), "reading the current context");
  return handle;
}

}  // namespace

Context& Context::primary(int ordinal) {
  CUdevice device = 0;
  CUcontext handle = nullptr;
  check(driver().device(&device, ordinal), "starting the GPU");
  // Never released: starting a context takes a good part of a second.
  check(driver().retain_primary_context(&handle, device), "starting the GPU");
  return of(handle);
}

Context& Context::of(CUcontext handle) {
  CUcontext previous = current_handle();
  check(driver().set_current_context(handle), "starting the GPU");
  try {
    Context* context = current();
    driver().set_current_context(previous);
    if (context == nullptr) throw DeviceUnavailable("the GPU's context did not start");
    return *context;
  } catch (...) {
    driver().set_current_context(previous);
    throw;
  }
}

Context* Context::current() {
  CUcontext handle = current_handle();
  unsigned long long id = 0;
  // After cudaDeviceReset, the thread still holds the handle of a context that is gone.
  if (handle == nullptr || driver().context_id(handle, &id) != CUDA_SUCCESS) return nullptr;

  static std::mutex mutex;
  static auto& contexts = *new std::map<unsigned long long, std::unique_ptr<Context>>;
  const std::scoped_lock lock(mutex);
  auto& context = contexts[id];
  if (!context) {
    int ordinal = 0;
    check(cudaGetDevice(&ordinal), "reading the current context");
    context.reset(new Context(handle, id, Gpu::of(ordinal)));
  }
  return context.get();
}

CUcontext Context::enter() const {
  unsigned long long id = 0;
  if (driver().context_id(handle_, &id) != CUDA_SUCCESS || id != id_) {
    throw DeviceLost("the GPU is lost: its CUDA context was destroyed or reset");
  }
  CUcontext previous = current_handle();
  if (previous != handle_) check(driver().set_current_context(handle_), "entering the context");
  return previous;
}

void Context::leave(CUcontext previous) const noexcept {
  if (previous != handle_) driver().set_current_context(previous);
}

const char** Context::take_fault_slot() {
  const std::scoped_lock lock(slots_mutex_);
  if (free_slots_.empty()) {
    constexpr std::size_t kSlots = 512;
    // So that returning a slot never allocates.
    free_slots_.reserve(free_slots_.capacity() + kSlots);
    void* page = nullptr;
    check(cudaHostAlloc(&page, kSlots * sizeof(const char*), cudaHostAllocMapped),
          "allocating pinned memory");
    for (std::size_t i = 0; i < kSlots; ++i) {
      free_slots_.push_back(static_cast<const char**>(page) + i);
    }
  }
  const char** slot = free_slots_.back();
  free_slots_.pop_back();
  *slot = nullptr;
  return slot;
}

void Context::return_fault_slot(const char** slot) noexcept {
  const std::scoped_lock lock(slots_mutex_);
  free_slots_.push_back(slot);
}

}  // namespace upsweep::detail
