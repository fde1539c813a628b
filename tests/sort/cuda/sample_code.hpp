#pragma once

#include "upsweep/device.hpp"

namespace upsweep::testing {

/// Whether this build's code for the GPU has the sample sort. PTX for an older GPU has not.
bool has_sample_sort_code(const Device& device);

}  // namespace upsweep::testing
