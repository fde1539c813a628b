#include "runtime/cuda/gpu.hpp"

#include <cstdint>
#include <map>
#include <mutex>

#include "runtime/cuda/status.hpp"

namespace upsweep::detail {
namespace {

cudaMemPool_t create_pool(int ordinal, std::size_t card_bytes) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = ordinal;
  cudaMemPool_t pool = nullptr;
  check(cudaMemPoolCreate(&pool, &properties), "creating the memory pool");
  // Enough stays cached that loops do not go to the driver, and the rest returns to other programs.
  std::uint64_t kept_bytes = card_bytes / 4;
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes),
        "creating the memory pool");
  return pool;
}

Gpu open_gpu(int ordinal) {
  cudaDeviceProp card{};
  check(cudaGetDeviceProperties(&card, ordinal), "reading the GPU's properties");
  return {.ordinal = ordinal,
          .name = card.name,
          .architecture = (10 * card.major) + card.minor,
          .multiprocessors = card.multiProcessorCount,
          .shared_bytes_per_block = card.sharedMemPerBlockOptin,
          .l2_bytes = static_cast<std::size_t>(card.l2CacheSize),
          .pool = create_pool(ordinal, card.totalGlobalMem)};
}

}  // namespace

const Gpu& Gpu::of(int ordinal) {
  static std::mutex mutex;
  static auto& gpus = *new std::map<int, Gpu>;
  const std::scoped_lock lock(mutex);
  if (!gpus.contains(ordinal)) gpus.emplace(ordinal, open_gpu(ordinal));
  return gpus.at(ordinal);
}

}  // namespace upsweep::detail
