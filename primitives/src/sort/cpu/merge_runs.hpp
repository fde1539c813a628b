// One thread's merge of unsigned integers that carry no values, a vector at a time.
#pragma once

#include <span>

namespace upsweep::detail {

/// `a` and `b` ascend, and `merged` overlaps neither. `Code` has 16, 32 or 64 bits.
template <class Code>
void merge_runs(std::span<const Code> a, std::span<const Code> b, Code* merged);

}  // namespace upsweep::detail
