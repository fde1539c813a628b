// Bad handles, pointers and configurations, and calls from many threads.
#include <sys/mman.h>

#include <atomic>
#include <thread>

#include "cudpp/cudpp_test.hpp"

namespace upsweep::testing {
namespace {

using Ints = std::vector<int>;
using Words = std::vector<unsigned>;

class CudppMisuse : public CudppTest {
 protected:
  static CUDPPResult try_plan(const CUDPPConfiguration& what, std::size_t n = 1,
                              std::size_t rows = 1) {
    CUDPPHandle made = 0;
    const CUDPPResult result = cudppPlan(&made, what, n, rows, 0);
    EXPECT_EQ(made, CUDPP_INVALID_HANDLE);
    return result;
  }

  static CUDPPResult try_matrix(CUDPPDatatype type, const Words& row_starts, const void* values) {
    const Words columns{0, 1};
    CUDPPHandle made = 0;
    return cudppSparseMatrix(&made, config(CUDPP_SPMVMULT, type), 2, row_starts.size(), values,
                             row_starts.data(), columns.data());
  }
};
UPSWEEP_RUN_ON_EVERY_BACKEND(CudppMisuse);

TEST_P(CudppMisuse, HandlesAreCheckedAndNeverReused) {
  int* data = put(Ints{1});
  CUDPPHandle library = 0;
  CUDPPHandle stale = 0;
  ASSERT_EQ(cudppCreate(&library), CUDPP_SUCCESS);
  ASSERT_EQ(cudppPlan(library, &stale, config(CUDPP_SCAN), 1, 1, 0), CUDPP_SUCCESS);
  EXPECT_EQ(cudppDestroy(stale), CUDPP_ERROR_INVALID_HANDLE);
  EXPECT_EQ(cudppDestroySparseMatrix(stale), CUDPP_ERROR_INVALID_PLAN);
  EXPECT_THAT(cudppReduce(stale, data, data, 1), failed(CUDPP_ERROR_INVALID_PLAN, "CUDPP_SCAN"));
  EXPECT_EQ(cudppDestroyPlan(stale), CUDPP_SUCCESS);
  EXPECT_NE(plan(config(CUDPP_SCAN)), stale);

  for (const CUDPPHandle bad : {stale, library, 0UL, 1UL, CUDPPHandle{CUDPP_INVALID_HANDLE}}) {
    EXPECT_EQ(cudppScan(bad, data, data, 1), CUDPP_ERROR_INVALID_HANDLE);
    EXPECT_EQ(cudppDestroyPlan(bad), CUDPP_ERROR_INVALID_HANDLE);
  }
  EXPECT_EQ(cudppDestroy(library), CUDPP_SUCCESS);
  EXPECT_EQ(cudppPlan(library, &stale, config(CUDPP_SCAN), 1, 1, 0), CUDPP_ERROR_INVALID_HANDLE);
  EXPECT_EQ(cudppCreate(nullptr), CUDPP_ERROR_INVALID_HANDLE);
}

TEST_P(CudppMisuse, BadConfigurationsAreRefused) {
  EXPECT_THAT(try_plan(config(CUDPP_SCAN, CUDPP_INT, 3)), illegal("FORWARD and BACKWARD"));
  EXPECT_THAT(try_plan(config(CUDPP_SORT_RADIX, CUDPP_INT, 12)), illegal("EXCLUSIVE and INCL"));
  EXPECT_THAT(try_plan(config(CUDPP_SORT_RADIX, CUDPP_INT, 96)), illegal("KEYS_ONLY and KEY_V"));
  EXPECT_THAT(try_plan(config(CUDPP_COMPACT), 1, 2), illegal("rows"));
  EXPECT_THAT(try_plan(config(CUDPP_SCAN, CUDPP_DATATYPE_INVALID)), illegal("config.datatype"));
  EXPECT_THAT(try_plan(config(CUDPP_REDUCE, CUDPP_INT, 0, CUDPP_OPERATOR_INVALID)), illegal(".op"));
  EXPECT_THAT(try_plan(config(CUDPP_SPMVMULT)), illegal("cudppSparseMatrix"));
  EXPECT_THAT(try_plan(config(CUDPP_BWT)), illegal("CUDPP_BWT is not implemented"));
  EXPECT_THAT(try_plan(config(CUDPP_ALGORITHM_INVALID)), illegal("config.algorithm"));
  EXPECT_THAT(try_plan(config(CUDPP_SCAN), SIZE_MAX), illegal("negative"));
  EXPECT_EQ(try_plan(config(CUDPP_SORT_RADIX), 1UL << 47), CUDPP_ERROR_INSUFFICIENT_RESOURCES);
}

TEST_P(CudppMisuse, BadMatricesAreRefused) {
  const Ints values{1, 2};
  EXPECT_THAT(try_matrix(CUDPP_SHORT, {0}, values.data()), illegal("i16"));
  EXPECT_THAT(try_matrix(CUDPP_INT, {}, values.data()), illegal("at least one row"));
  EXPECT_THAT(try_matrix(CUDPP_INT, {0, 3}, values.data()), illegal("offsets"));
  EXPECT_THAT(try_matrix(CUDPP_INT, {0}, nullptr), illegal("A: is null"));
  EXPECT_THAT(try_matrix(CUDPP_INT, {0}, put(Ints{1})), illegal(on_gpu() ? "host's" : "8 bytes"));
}

TEST_P(CudppMisuse, BadPointersAndCountsChangeNothing) {
  const CUDPPHandle scan = plan(config(CUDPP_SCAN), 2, 3);
  int* data = put(Ints{1, 2, 3, 4});
  EXPECT_THAT(cudppScan(scan, nullptr, data, 4), illegal("out: is null"));
  EXPECT_THAT(cudppScan(scan, data, data, 5), illegal("20 bytes are needed"));
  EXPECT_THAT(cudppScan(scan, data + 1, data + 1, 4), illegal("ends after 12"));
  EXPECT_THAT(cudppScan(scan, data, data, SIZE_MAX), illegal("negative"));
  EXPECT_THAT(cudppScan(scan, data + 1, data, 3), illegal("overlaps"));
  EXPECT_THAT(cudppScan(scan, reinterpret_cast<char*>(data) + 1, put(Ints(1)), 1),
              illegal("align"));
  EXPECT_THAT(cudppMultiScan(scan, data, data, 2, 2), illegal("20 bytes are needed"));
  EXPECT_THAT(cudppMultiScan(scan, data, data, 4, 2), illegal("rowPitch"));
  EXPECT_THAT(cudppMultiScan(scan, data, data, 1, SIZE_MAX / 3 + 2), illegal("negative"));
  const CUDPPHandle pairs = plan(config(CUDPP_SORT_RADIX));
  EXPECT_THAT(cudppRadixSort(pairs, data, nullptr, 4), illegal("values: is null"));
  EXPECT_THAT(cudppSort(pairs, data, put(Ints(4)), -1, 4), illegal("keyBits"));
  EXPECT_EQ(cudppScan(scan, nullptr, nullptr, 0), CUDPP_SUCCESS);
  EXPECT_EQ(get(data, 4), (Ints{1, 2, 3, 4}));
}

TEST_P(CudppMisuse, PlainMemoryServesOnlyTheCpu) {
  Ints host{1, 2};
  const CUDPPResult result = cudppScan(plan(config(CUDPP_SCAN)), host.data(), host.data(), 2);
  EXPECT_EQ(result, on_gpu() ? CUDPP_ERROR_ILLEGAL_CONFIGURATION : CUDPP_SUCCESS);
  EXPECT_EQ(host[1], on_gpu() ? 2 : 3);
}

TEST_P(CudppMisuse, MemoryThatCannotBeReadIsRefused) {
  constexpr std::size_t kBytes = 1 << 20;
  void* memory = mmap(nullptr, kBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const CUDPPHandle random = plan(config(CUDPP_RAND_MD5));
  EXPECT_THAT(cudppRand(random, memory, kBytes / 4), illegal("out: "));
  mprotect(memory, kBytes / 2, PROT_READ | PROT_WRITE);
  EXPECT_THAT(cudppRand(random, memory, kBytes / 4), illegal("out: "));
  munmap(memory, kBytes);
}

TEST_P(CudppMisuse, APlanMayBeDestroyedWhileSixteenThreadsUseIt) {
  constexpr std::size_t kLength = 20'000;
  const int* ones = put(Ints(kLength, 1));
  CUDPPHandle shared = 0;
  ASSERT_EQ(cudppPlan(&shared, config(CUDPP_REDUCE), kLength, 1, 0), CUDPP_SUCCESS);
  std::atomic<int> calls = 0;
  std::vector<std::jthread> threads(16);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&, sum = put(Ints{0})] {
      CUDPPResult result = CUDPP_SUCCESS;
      while ((result = cudppReduce(shared, sum, ones, kLength)) == CUDPP_SUCCESS) {
        EXPECT_EQ(get(sum, 1)[0], kLength);
        if (++calls == 200) {
          EXPECT_EQ(cudppDestroyPlan(shared), CUDPP_SUCCESS);
        }
      }
      EXPECT_EQ(result, CUDPP_ERROR_INVALID_HANDLE);
    });
  }
}

}  // namespace
}  // namespace upsweep::testing
