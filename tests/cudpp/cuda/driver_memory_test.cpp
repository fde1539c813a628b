// cudpp.h with the kinds of memory and the contexts that only a GPU has.
#include "cudpp/cudpp_test.hpp"
#include "runtime/cuda/driver.hpp"
#include "runtime/cuda/gpu.hpp"

// The tests link no more to libcuda than the library does.
#define DRIVER(function, ...) ASSERT_EQ(entry<decltype(function)>(#function)(__VA_ARGS__), 0)

namespace upsweep::testing {
namespace {

template <class Function>
Function* entry(const char* name) {
  void* address = nullptr;
  detail::check(cudaGetDriverEntryPointByVersion(name, &address, CUDA_VERSION, 0), name);
  return reinterpret_cast<Function*>(address);
}

class CudppOnGpu : public CudppTest {
 protected:
  /// Fills exactly `bytes`, and refuses more.
  void expect_extent(void* memory, std::size_t bytes) {
    const CUDPPHandle random = plan(config(CUDPP_RAND_MD5));
    EXPECT_EQ(cudppRand(random, memory, bytes / 4), CUDPP_SUCCESS) << cudppGetLastErrorMessage();
    EXPECT_THAT(cudppRand(random, memory, (bytes / 4) + 1), illegal("ends after"));
    runtime().synchronize();
  }
};
UPSWEEP_RUN_ON_THE_GPU(CudppOnGpu);

TEST_P(CudppOnGpu, KnowsTheEndsOfPinnedManagedAndPoolMemory) {
  for (const auto kind : {cudart::Memory::pinned, cudart::Memory::managed}) {
    void* memory = runtime().allocate(kind, 1024, 1);
    expect_extent(memory, 1024);
    runtime().release(kind, memory);
  }
  const Device device = Device::on_default_stream();
  Array first = device.allocate(Type::u8, 1024);
  const Array neighbour = device.allocate(Type::u8, 1024);
  expect_extent(first.span().data, 1024);
}

TEST_P(CudppOnGpu, CrossesMappedPiecesButNotIntoUnmappedAddresses) {
  runtime().synchronize();
  CUmemAllocationProp kind{};
  kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  kind.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  std::size_t piece = 0;
  CUdeviceptr start = 0;
  DRIVER(cuMemGetAllocationGranularity, &piece, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM);
  DRIVER(cuMemAddressReserve, &start, 3 * piece, 0, 0, 0);
  for (const CUdeviceptr at : {start, start + piece}) {
    CUmemGenericAllocationHandle memory = 0;
    DRIVER(cuMemCreate, &memory, piece, &kind, 0);
    DRIVER(cuMemMap, at, piece, 0, memory, 0);
    DRIVER(cuMemRelease, memory);
  }
  const CUmemAccessDesc access{kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  DRIVER(cuMemSetAccess, start, 2 * piece, &access, 1);
  expect_extent(reinterpret_cast<void*>(start + 8), (2 * piece) - 8);
  for (const CUdeviceptr at : {start, start + piece}) DRIVER(cuMemUnmap, at, piece);
  DRIVER(cuMemAddressFree, start, 3 * piece);
}

TEST_P(CudppOnGpu, APlanThatOutlivesItsContextFailsAndStillFreesItsScratch) {
  int* keys = put(std::vector{2, 1});
  cudaMemPool_t pool = detail::Gpu::of(0).pool;
  const auto pool_bytes = [&] {
    std::uint64_t bytes = 0;
    runtime().synchronize();
    // Not the pool's count of bytes in use, which misses frees that are outside any stream.
    cudaMemPoolTrimTo(pool, 0);
    cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &bytes);
    return bytes;
  };
  const std::uint64_t before = pool_bytes();

  CUcontext own = nullptr;
  CUDPPHandle sort = 0;
  DRIVER(cuCtxCreate, &own, nullptr, 0, 0);
  ASSERT_EQ(cudppPlan(&sort, config(CUDPP_SORT_RADIX), 1 << 24, 1, 0), CUDPP_SUCCESS);
  EXPECT_GT(pool_bytes(), before);
  DRIVER(cuCtxDestroy, own);

  EXPECT_THAT(cudppRadixSort(sort, keys, keys + 1, 1), failed(CUDPP_ERROR_UNKNOWN, "destroyed"));
  EXPECT_EQ(cudppDestroyPlan(sort), CUDPP_SUCCESS);
  EXPECT_EQ(pool_bytes(), before);
}

TEST_P(CudppOnGpu, APlanForTheCpuRefusesTheGpusMemory) {
  int* data = put(std::vector{1, 2});
  set_preference(Preference::cpu);
  EXPECT_THAT(cudppScan(plan(config(CUDPP_SCAN)), data, data, 2), illegal("on a GPU"));
}

}  // namespace
}  // namespace upsweep::testing
