// The fixture that runs one suite on every back end present.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "upsweep/device.hpp"
#include "upsweep/errors.hpp"

namespace upsweep::testing {

/// "cpu", and "cuda" if there is a GPU or UPSWEEP_DEVICE demands one.
std::vector<std::string> backends();

/// The same without "cpu".
std::vector<std::string> gpu_backends();

/// After each test, checks that the device reports no fault.
class DeviceTest : public ::testing::TestWithParam<std::string> {
 protected:
  void TearDown() override { device.synchronize(); }

  /// A device of the same kind that shares nothing with `device`.
  static Device open_device() { return GetParam() == "cuda" ? Device::cuda() : Device::cpu(); }

  Device device = open_device();
};

/// Matches a call that throws `Exception` with `text` in its message.
template <class Exception = InvalidArgument>
auto throws(const std::string& text) {
  return ::testing::ThrowsMessage<Exception>(::testing::HasSubstr(text));
}

}  // namespace upsweep::testing

/// Runs the TEST_Ps of a DeviceTest as Suite.Test/cpu and Suite.Test/cuda.
#define UPSWEEP_RUN_ON_EVERY_BACKEND(Suite)                                              \
  INSTANTIATE_TEST_SUITE_P(, Suite, ::testing::ValuesIn(::upsweep::testing::backends()), \
                           [](const auto& instance) { return instance.param; })

/// As above, for a suite that tests the CUDA back end alone.
#define UPSWEEP_RUN_ON_THE_GPU(Suite)                                                        \
  GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Suite);                                      \
  INSTANTIATE_TEST_SUITE_P(, Suite, ::testing::ValuesIn(::upsweep::testing::gpu_backends()), \
                           [](const auto& instance) { return instance.param; })
