// Searching and merging. Keys order as in a sort (see SortConfig), and no call waits. Indices are
// 4- or 8-byte integers, and an output overlaps nothing.
#pragma once

#include "upsweep/device.hpp"

namespace upsweep {

/// For each key, the number of elements of `sorted` that come before it. Keys in ascending order
/// are the fastest. If `sorted` does not ascend, the result is some number from 0 to its length.
UPSWEEP_API void lower_bound(const Device& device, ConstSpan sorted, ConstSpan keys, Span indices);

/// As `lower_bound`, but equal elements count too.
UPSWEEP_API void upper_bound(const Device& device, ConstSpan sorted, ConstSpan keys, Span indices);

/// `lower_bound` and `upper_bound` in one pass: a key's equals are those from `from` up to `to`.
UPSWEEP_API void equal_range(const Device& device, ConstSpan sorted, ConstSpan keys, Span from,
                             Span to);

/// Merges two ascending arrays. Among equal keys, those of `first` come first. An input that does
/// not ascend is BadIndex.
UPSWEEP_API void merge(const Device& device, ConstSpan first, ConstSpan second, Span merged);

/// As above, with values of 4 or 8 bytes.
UPSWEEP_API void merge(const Device& device, ConstSpan first_keys, ConstSpan first_values,
                       ConstSpan second_keys, ConstSpan second_values, Span merged_keys,
                       Span merged_values);

/// Writes the lowest index of the element that `Op::min` picks, which is a NaN if there is one, to
/// `index` (one element); or -1 if `input` is empty.
UPSWEEP_API void argmin(const Device& device, ConstSpan input, Span index);

/// As `argmin`, for `Op::max`.
UPSWEEP_API void argmax(const Device& device, ConstSpan input, Span index);

}  // namespace upsweep
