// What sharing memory and streams needs of CUDA. Defined only in a build with it.
#pragma once

#include <cstddef>
#include <memory>

#include "runtime/backend.hpp"

namespace upsweep::detail {

/// The pages stay pinned, for every GPU, as long as the result lives.
std::shared_ptr<void> pin_pages(CudaQueue& queue, void* pages, std::size_t bytes);

void* stream_of(const CudaQueue& queue);

/// `stream` is a cudaStream_t that has been created, and so is none of the default streams.
std::shared_ptr<Queue> make_queue_on(void* stream);

}  // namespace upsweep::detail
