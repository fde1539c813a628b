// The functions of cudpp.h: exceptions become result codes.
#include <array>
#include <cstdio>
#include <cstring>

#include "cudpp/api.hpp"

namespace {

namespace api = upsweep::cudpp;

// Not a std::string: recording a failure must not fail, nor need a destructor at exit.
thread_local std::array<char, 512> last_error;

template <class Body>
CUDPPResult guarded(const Body& body) noexcept {
  try {
    body();
    return CUDPP_SUCCESS;
  } catch (const std::exception& error) {
    std::snprintf(last_error.data(), last_error.size(), "%s", error.what());
    return api::result_of(error);
  }
}

template <class Create>
CUDPPResult creating(CUDPPHandle* handle, const Create& create) noexcept {
  return guarded([&] {
    if (handle == nullptr) {
      throw upsweep::cudart::CodedError(CUDPP_ERROR_INVALID_HANDLE, "the handle's address is null");
    }
    *handle = CUDPP_INVALID_HANDLE;
    *handle = create();
  });
}

api::Config numbers_in(const CUDPPConfiguration& config) {
  static_assert(offsetof(api::Config, options) == offsetof(CUDPPConfiguration, options));
  api::Config numbers{};
  std::memcpy(&numbers, &config, sizeof(numbers));
  return numbers;
}

}  // namespace

const char* cudppGetLastErrorMessage() { return last_error.data(); }

CUDPPResult cudppCreate(CUDPPHandle* theCudpp) { return creating(theCudpp, api::create_library); }

CUDPPResult cudppDestroy(CUDPPHandle theCudpp) {
  return guarded([&] { api::destroy_library(theCudpp); });
}

CUDPPResult cudppPlan(CUDPPHandle theCudpp, CUDPPHandle* plan, CUDPPConfiguration config, size_t n,
                      size_t rows, size_t rowPitch) {
  return creating(plan, [&] {
    api::check_library(theCudpp);
    return api::create_plan(numbers_in(config), n, rows, rowPitch);
  });
}

CUDPPResult cudppPlan(CUDPPHandle* plan, CUDPPConfiguration config, size_t n, size_t rows,
                      size_t rowPitch) {
  return creating(plan, [&] { return api::create_plan(numbers_in(config), n, rows, rowPitch); });
}

CUDPPResult cudppDestroyPlan(CUDPPHandle plan) {
  return guarded([&] { api::destroy_plan(plan); });
}

CUDPPResult cudppScan(CUDPPHandle plan, void* out, const void* in, size_t n) {
  return cudppMultiScan(plan, out, in, n, 1);
}

CUDPPResult cudppMultiScan(CUDPPHandle plan, void* out, const void* in, size_t n, size_t numRows) {
  return guarded([&] { api::scan(plan, {out}, {in}, n, numRows); });
}

CUDPPResult cudppSegmentedScan(CUDPPHandle plan, void* out, const void* in,
                               const unsigned int* flags, size_t n) {
  return guarded([&] { api::segmented_scan(plan, {out}, {in}, {flags}, n); });
}

CUDPPResult cudppCompact(CUDPPHandle plan, void* out, size_t* numValid, const void* in,
                         const unsigned int* isValid, size_t n) {
  return guarded([&] { api::compact(plan, {out}, {numValid}, {in}, {isValid}, n); });
}

CUDPPResult cudppReduce(CUDPPHandle plan, void* out, const void* in, size_t n) {
  return guarded([&] { api::reduce(plan, {out}, {in}, n); });
}

CUDPPResult cudppSort(CUDPPHandle plan, void* keys, void* values, int keyBits, size_t n) {
  return guarded([&] { api::sort_by_bits(plan, {keys}, {values}, keyBits, n); });
}

CUDPPResult cudppSort(CUDPPHandle plan, void* keys, void* values, size_t n) {
  return cudppRadixSort(plan, keys, values, n);
}

CUDPPResult cudppRadixSort(CUDPPHandle plan, void* keys, void* values, size_t n) {
  return guarded([&] { api::sort(plan, CUDPP_SORT_RADIX, {keys}, {values}, n); });
}

CUDPPResult cudppMergeSort(CUDPPHandle plan, void* keys, void* values, size_t n) {
  return guarded([&] { api::sort(plan, CUDPP_SORT_MERGE, {keys}, {values}, n); });
}

CUDPPResult cudppSparseMatrix(CUDPPHandle theCudpp, CUDPPHandle* matrix, CUDPPConfiguration config,
                              size_t nnz, size_t rows, const void* A,
                              const unsigned int* rowIndices, const unsigned int* indices) {
  return creating(matrix, [&] {
    api::check_library(theCudpp);
    return api::create_matrix(numbers_in(config), nnz, rows, {A}, {rowIndices}, {indices});
  });
}

CUDPPResult cudppSparseMatrix(CUDPPHandle* matrix, CUDPPConfiguration config, size_t nnz,
                              size_t rows, const void* A, const unsigned int* rowIndices,
                              const unsigned int* indices) {
  return creating(matrix, [&] {
    return api::create_matrix(numbers_in(config), nnz, rows, {A}, {rowIndices}, {indices});
  });
}

CUDPPResult cudppDestroySparseMatrix(CUDPPHandle matrix) {
  return guarded([&] { api::destroy_matrix(matrix); });
}

CUDPPResult cudppSparseMatrixVectorMultiply(CUDPPHandle matrix, void* y, const void* x) {
  return guarded([&] { api::multiply(matrix, {y}, {x}); });
}

CUDPPResult cudppRand(CUDPPHandle plan, void* out, size_t n) {
  return guarded([&] { api::random(plan, {out}, n); });
}

CUDPPResult cudppRandSeed(CUDPPHandle plan, unsigned int seed) {
  return guarded([&] { api::seed_random(plan, seed); });
}
