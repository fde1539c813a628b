#include "runtime/budget.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <deque>

#include "runtime/cuda/cuda_queue.hpp"
#include "runtime/cuda/status.hpp"

namespace upsweep::detail {
namespace {

std::size_t pool_bytes(const CudaQueue& queue, cudaMemPoolAttr which) {
  std::uint64_t bytes = 0;
  check(cudaMemPoolGetAttribute(queue.gpu().pool, which, &bytes), "reading the memory pool's size");
  return bytes;
}

std::deque<Budget> budgets_by_ordinal() {
  const char* setting = std::getenv("UPSWEEP_GPU_MEMORY");
  const std::size_t limit =
      setting == nullptr || *setting == '\0' ? Budget::kUnlimited : parse_gpu_memory(setting);
  int gpus = 0;
  check(cudaGetDeviceCount(&gpus), "counting the GPUs");
  std::deque<Budget> budgets;
  for (int ordinal = 0; ordinal < gpus; ++ordinal) budgets.emplace_back(limit);
  return budgets;
}

}  // namespace

Budget& gpu_budget(const CudaQueue& queue) {
  static auto& budgets = *new std::deque<Budget>(budgets_by_ordinal());
  return budgets[queue.gpu().ordinal];
}

std::size_t free_gpu_bytes(const CudaQueue& queue) {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "reading the GPU's free memory");
  const std::size_t used = pool_bytes(queue, cudaMemPoolAttrUsedMemCurrent);
  const std::size_t reserved = pool_bytes(queue, cudaMemPoolAttrReservedMemCurrent);
  return free + (reserved > used ? reserved - used : 0);
}

void fit_pool_to_budget(const CudaQueue& queue, std::size_t coming_bytes) {
  const std::size_t limit = gpu_budget(queue).limit();
  if (limit == Budget::kUnlimited) return;
  if (pool_bytes(queue, cudaMemPoolAttrReservedMemCurrent) + coming_bytes <= limit) return;
  // Until the streams have reached their frees, the pool would grow instead of reusing that memory.
  check(cudaDeviceSynchronize(), "waiting for the GPU");
  check(cudaMemPoolTrimTo(queue.gpu().pool, limit - std::min(limit, coming_bytes)),
        "trimming the memory pool");
}

}  // namespace upsweep::detail
