#include "runtime/cuda/cuda_queue.hpp"

#include <algorithm>
#include <atomic>

#include "runtime/backend.hpp"
#include "runtime/budget.hpp"
#include "runtime/cuda/context.hpp"
#include "runtime/cuda/driver.hpp"
#include "runtime/cuda/status.hpp"
#include "runtime/message.hpp"

namespace upsweep::detail {

CudaQueue& as_cuda(Queue& queue) { return static_cast<CudaQueue&>(queue); }

std::shared_ptr<Queue> make_cuda_queue(int ordinal, Stream stream) {
  try {
    Context* context = stream == Stream::callers_default ? Context::current() : nullptr;
    if (context == nullptr) context = &Context::primary(ordinal);
    return std::make_shared<CudaQueue>(*context, stream, nullptr);
  } catch (const Error& error) {
    throw DeviceUnavailable(message("GPU ", ordinal, " is not available: ", error.what()));
  }
}

CudaQueue::CudaQueue(Context& context, Stream stream, std::shared_ptr<Queue> parent)
    : Queue(std::move(parent)), context_(context), gpu_(context.gpu()) {
  const ContextScope scope(context_);
  try {
    fault_slot_ = context_.take_fault_slot();
    if (stream == Stream::own) {
      check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "creating a stream");
      owns_stream_ = true;
    }
  } catch (...) {
    destroy();
    throw;
  }
}

CudaQueue::CudaQueue(Context& context, cudaStream_t borrowed)
    : CudaQueue(context, Stream::callers_default, nullptr) {
  stream_ = borrowed;
}

CudaQueue::~CudaQueue() { destroy(); }

void CudaQueue::destroy() noexcept {
  try {
    const ContextScope scope(context_);
    if (meeting_place_ != nullptr) return_memory(meeting_place_);
    // Kernels may still write the fault slot, and read a parent's arrays.
    cudaStreamSynchronize(stream_);
    retire();
    if (handover_ != nullptr) cudaEventDestroy(handover_);
    if (owns_stream_) cudaStreamDestroy(stream_);
    if (fault_slot_ != nullptr) context_.return_fault_slot(fault_slot_);
    cudaGetLastError();
  } catch (const Error&) {
    retire();  // the context is gone, and the rest with it
  }
}

std::shared_ptr<Queue> CudaQueue::fork() {
  return std::make_shared<CudaQueue>(context_, Stream::own, shared_from_this());
}

void CudaQueue::synchronize() {
  const ContextScope scope(context_);
  check(cudaStreamSynchronize(stream_), "waiting for the GPU");
  throw_fault();
}

void CudaQueue::throw_fault() {
  const std::atomic_ref slot(*fault_slot_);
  if (slot.load() == nullptr) return;
  if (const char* fault = slot.exchange(nullptr)) throw BadIndex(fault);
}

void CudaQueue::copy(const void* source, void* destination, std::size_t bytes) {
  check(cudaMemcpyAsync(destination, source, bytes, cudaMemcpyDefault, stream()), "copying");
}

void CudaQueue::fill(void* destination, std::uint8_t byte, std::size_t bytes) {
  check(cudaMemsetAsync(destination, byte, bytes, stream()), "filling");
}

MeetingPlace* CudaQueue::meeting_place() {
  if (meeting_place_ == nullptr) {
    meeting_place_ = static_cast<MeetingPlace*>(obtain_memory(sizeof(MeetingPlace)));
    fill(meeting_place_, 0, sizeof(MeetingPlace));
  }
  return meeting_place_;
}

void CudaQueue::cap_shared_memory(std::size_t bytes_per_block) {
  gpu_.shared_bytes_per_block = std::min(gpu_.shared_bytes_per_block, bytes_per_block);
}

void* CudaQueue::enter() { return context_.enter(); }

void CudaQueue::leave(void* previous) noexcept { context_.leave(static_cast<CUcontext>(previous)); }

void CudaQueue::order_after(Queue& other) {
  if (handover_ == nullptr) {
    check(cudaEventCreateWithFlags(&handover_, cudaEventDisableTiming), "creating an event");
  }
  check(cudaEventRecord(handover_, as_cuda(other).stream_), "ordering two streams");
  check(cudaStreamWaitEvent(stream_, handover_), "ordering two streams");
}

void* CudaQueue::obtain_memory(std::size_t bytes) {
  fit_pool_to_budget(*this, bytes);
  void* memory = nullptr;
  cudaError_t status = cudaMallocFromPoolAsync(&memory, bytes, gpu_.pool, stream());
  if (status == cudaErrorMemoryAllocation) {
    // Memory that other streams have freed becomes available once they get there.
    cudaGetLastError();
    check(cudaDeviceSynchronize(), "waiting for the GPU");
    check(cudaMemPoolTrimTo(gpu_.pool, 0), "trimming the memory pool");
    status = cudaMallocFromPoolAsync(&memory, bytes, gpu_.pool, stream());
  }
  if (status != cudaSuccess)
    throw_status(status, message("allocating ", bytes, " bytes on the GPU"));
  return memory;
}

void CudaQueue::return_memory(void* memory) noexcept {
  if (cudaFreeAsync(memory, stream()) != cudaSuccess) cudaGetLastError();
}

// A pool's memory outlives the context. The driver frees it with no context, but not in a dead one.
void CudaQueue::return_orphaned_memory(void* memory) noexcept {
  CUcontext previous = nullptr;
  driver().current_context(&previous);
  driver().set_current_context(nullptr);
  driver().free_memory(reinterpret_cast<CUdeviceptr>(memory));
  driver().set_current_context(previous);
}

void CudaQueue::copy_from_host(const HostArray& source, void* destination) {
  context_.staging().upload(source, destination, stream_);
}

void CudaQueue::copy_to_host(const void* source, const HostArray& destination) {
  context_.staging().download(source, destination, stream_, [this] { throw_fault(); });
}

}  // namespace upsweep::detail
