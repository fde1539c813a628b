// What random_md5 asks of a back end. Arguments are already checked, and `length` is not 0.
#pragma once

#include <cstddef>
#include <cstdint>

#include "random/md5.hpp"
#include "runtime/backend.hpp"

namespace upsweep::detail {

struct RandomBackend {
  static void cpu(Queue& queue, Md5Stream stream, std::uint32_t* output, std::size_t length);
  static void cuda(CudaQueue& queue, Md5Stream stream, std::uint32_t* output, std::size_t length);
};

}  // namespace upsweep::detail
