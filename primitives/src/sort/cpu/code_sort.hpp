// One thread's sort of unsigned integers that carry no values.
#pragma once

#include <cstddef>

namespace upsweep::detail {

/// Merges the codes if most of them lie in a few ascending or descending runs, and else uses
/// vqsort. Returns where they then are: in `codes`, or in `spare`, which is as long. `Code` has 16,
/// 32 or 64 bits.
template <class Code>
[[nodiscard]] Code* sort_codes(Code* codes, std::size_t length, Code* spare);

}  // namespace upsweep::detail
