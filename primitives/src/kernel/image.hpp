#pragma once

#include <string_view>

namespace upsweep::detail {

/// Whether a cubin or fatbin ends before its header says. The driver takes no length, and would
/// read on.
bool is_cut_short(std::string_view image);

}  // namespace upsweep::detail
