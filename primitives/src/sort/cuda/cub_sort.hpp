// CUB's radix sort between an encoding and a decoding pass: the sort that any GPU can run.
#pragma once

#include <memory>

#include "sort/backend.hpp"

namespace upsweep::detail {

/// Each key width is instantiated in a file of its own.
template <class Key>
std::unique_ptr<SortBackend> make_cub_sort(CudaQueue& queue, const SortSpec& spec);

}  // namespace upsweep::detail
