// The GPU's sorts. Their instances are in small files of their own, which build side by side.
#pragma once

#include <memory>

#include "sort/backend.hpp"

namespace upsweep::detail {

/// The value type of keys that are sorted alone.
struct Nothing {};

/// CUB's radix sort, which any GPU can run. `Key` is a signed or unsigned integer.
template <class Key>
std::unique_ptr<SortBackend> make_cub_sort(CudaQueue& queue, const SortSpec& spec);

namespace sample {

/// Our own sort of whole 32- or 64-bit keys, or null if the GPU cannot run it.
template <class Key, class Value>
std::unique_ptr<SortBackend> make_sort(CudaQueue& queue, const SortSpec& spec);

}  // namespace sample
}  // namespace upsweep::detail
