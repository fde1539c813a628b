// One flag per element, as a segmented scan and a compaction take them.
#pragma once

#include "upsweep/span.hpp"

namespace upsweep::detail {

/// Flag `i` is set if value `i` is not zero; or, for keys, if its bits differ from those of value
/// `i - 1`. Keys also set the first flag and the one past the end, so `i` starts a run of equal
/// keys if flag `i` is set, and ends one if flag `i + 1` is.
struct FlagSource {
  ConstSpan values;
  bool are_keys = false;
};

}  // namespace upsweep::detail
