// The random stream on a GPU: a block of the stream for each thread.
#include "random/backend.hpp"
#include "runtime/cuda/launch.cuh"

namespace upsweep::detail {
namespace {

constexpr unsigned kThreads = 256;

__global__ void fill_random(Md5Stream stream, std::uint32_t unit, std::uint32_t* output,
                            std::size_t length) {
  const std::size_t index = (std::size_t{blockIdx.x} * kThreads) + threadIdx.x;
  const std::size_t first = index * Md5Stream::kBlockWords;
  if (first >= length) return;

  Md5Stream::Block<std::uint32_t> block;
  stream.compute(static_cast<std::uint32_t>(index / Md5Stream::kMaxColumns),
                 static_cast<std::uint32_t>(index % Md5Stream::kMaxColumns), block, unit);

  const std::size_t room = length - first;
  std::uint32_t* words = output + first;
  if (room >= 4 && reinterpret_cast<std::uintptr_t>(output) % sizeof(uint4) == 0) {
    *reinterpret_cast<uint4*>(words) = {block.a, block.b, block.c, block.d};
    return;
  }
  words[0] = block.a;
  if (room > 1) words[1] = block.b;
  if (room > 2) words[2] = block.c;
  if (room > 3) words[3] = block.d;
}

}  // namespace

void RandomBackend::cuda(CudaQueue& queue, Md5Stream stream, std::uint32_t* output,
                         std::size_t length) {
  const std::size_t blocks = ceil_div(length, kThreads * Md5Stream::kBlockWords);
  launch(queue, fill_random, {.blocks = blocks, .threads = kThreads}, stream, 1U, output, length);
}

}  // namespace upsweep::detail
