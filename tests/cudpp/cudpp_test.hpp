// The fixture for cudpp.h, whose device follows the process's preference.
#pragma once

#include "cudart/runtime.hpp"
#include "cudpp.h"
#include "runtime/backend.hpp"
#include "support/device_test.hpp"

namespace upsweep::testing {

class CudppTest : public ::testing::TestWithParam<std::string> {
 protected:
  CudppTest() { set_preference(parse_preference(GetParam())); }

  void TearDown() override {
    for (const CUDPPHandle made : plans_) EXPECT_EQ(cudppDestroyPlan(made), CUDPP_SUCCESS);
    for (void* memory : allocations_) runtime().release(cudart::Memory::device, memory);
    set_preference(before_);
  }

  static bool on_gpu() { return GetParam() == "cuda"; }

  static cudart::Runtime& runtime() {
    if constexpr (detail::kHasCuda) {
      if (on_gpu()) return cudart::gpu_runtime();
    }
    return cudart::host_runtime();
  }

  static CUDPPConfiguration config(CUDPPAlgorithm algorithm, CUDPPDatatype type = CUDPP_INT,
                                   unsigned options = 0, CUDPPOperator op = CUDPP_ADD) {
    return {algorithm, op, type, options, {}};
  }

  /// Lasts until the test ends.
  CUDPPHandle plan(const CUDPPConfiguration& what, std::size_t rows = 1, std::size_t pitch = 0) {
    CUDPPHandle made = 0;
    EXPECT_EQ(cudppPlan(&made, what, 2, rows, pitch), CUDPP_SUCCESS) << cudppGetLastErrorMessage();
    return plans_.emplace_back(made);
  }

  /// A copy in memory from cudaMalloc, which lasts until the test ends.
  template <class T>
  T* put(const std::vector<T>& elements) {
    const HostView host(elements);
    void* memory = runtime().allocate(cudart::Memory::device, host.bytes(), 0);
    runtime().stream(0)->upload(host, {memory, host.bytes()}, {host.bytes(), 1});
    return static_cast<T*>(allocations_.emplace_back(memory));
  }

  template <class T>
  static std::vector<T> get(const T* memory, std::size_t length) {
    std::vector<T> elements(length);
    const HostView host(elements);
    runtime().stream(0)->download({const_cast<T*>(memory), host.bytes()}, host, {host.bytes(), 1});
    return elements;
  }

 private:
  Preference before_ = preference();
  std::vector<CUDPPHandle> plans_;
  std::vector<void*> allocations_;
};

/// Matches the result of a call that has just failed with `text` in its cause.
MATCHER_P2(failed, code, text, "") {
  const std::string cause = cudppGetLastErrorMessage();
  *result_listener << "the latest cause is: " << cause;
  return arg == code && cause.find(text) != std::string::npos;
}

inline auto illegal(const char* text) { return failed(CUDPP_ERROR_ILLEGAL_CONFIGURATION, text); }

}  // namespace upsweep::testing
