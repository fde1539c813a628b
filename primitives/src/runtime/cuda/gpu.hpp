// One card: what kernels need to know about it, and its memory pool.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <string>

namespace upsweep::detail {

struct Gpu {
  int ordinal;
  std::string name;
  /// 90 for compute capability 9.0.
  int architecture;
  int multiprocessors;
  /// The most shared memory that one block can ask for.
  std::size_t shared_bytes_per_block;
  std::size_t l2_bytes;
  /// Stream-ordered, and shared by every queue and context on the card.
  cudaMemPool_t pool;

  /// Lasts as long as the process. The first call needs a current context.
  static const Gpu& of(int ordinal);
};

}  // namespace upsweep::detail
