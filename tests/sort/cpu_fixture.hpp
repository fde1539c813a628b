// Lets a test of the CPU's sort change the thread cap and the instruction set.
#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "upsweep/device.hpp"

namespace upsweep::testing {

class CpuSort : public ::testing::Test {
 protected:
  void TearDown() override {
    set_max_threads(threads_);
    hwy::SetSupportedTargetsForTest(0);
  }

  Device device = Device::cpu();

 private:
  int threads_ = max_threads();
};

}  // namespace upsweep::testing
