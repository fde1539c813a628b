#include "interop/gpu.hpp"

#include "runtime/cuda/context.hpp"
#include "runtime/cuda/cuda_queue.hpp"
#include "runtime/cuda/driver.hpp"
#include "runtime/message.hpp"

namespace upsweep::detail {

std::shared_ptr<void> pin_pages(CudaQueue& queue, void* pages, std::size_t bytes) {
  const Context& context = queue.context();
  const ContextScope scope(context);
  const cudaError_t status = cudaHostRegister(pages, bytes, cudaHostRegisterPortable);
  if (status != cudaSuccess) throw_status(status, message("pinning ", bytes, " bytes"));
  return {pages, [&context](void* pinned) {
            try {
              const ContextScope again(context);
              check(cudaHostUnregister(pinned), "unpinning memory");
            } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the pin went with its context
            }
          }};
}

void* stream_of(const CudaQueue& queue) { return queue.stream(); }

std::shared_ptr<Queue> make_queue_on(void* stream) {
  auto* borrowed = static_cast<cudaStream_t>(stream);
  CUcontext context = nullptr;
  check(driver().stream_context(borrowed, &context), "reading the stream's context");
  return std::make_shared<CudaQueue>(Context::of(context), borrowed);
}

}  // namespace upsweep::detail
