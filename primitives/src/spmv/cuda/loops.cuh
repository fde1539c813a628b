// Loops on a GPU, for the work that is done once for a matrix.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cub/block/block_reduce.cuh>
#include <numeric>
#include <type_traits>
#include <vector>

#include "runtime/backend.hpp"
#include "runtime/cuda/launch.cuh"
#include "upsweep/array.hpp"

namespace upsweep::detail {

inline constexpr unsigned kLoopThreads = 256;

/// Sums each group of adjacent lanes in a fixed order. `lanes` is the size of the caller's group: a
/// power of two, at a multiple of which the group starts. The whole warp must call.
template <class T>
__device__ T sum_groups(T sum, unsigned lanes) {
#pragma unroll 1
  for (unsigned distance = 1; __any_sync(kFullWarp, distance < lanes); distance *= 2) {
    const T other = __shfl_xor_sync(kFullWarp, sum, distance);
    if (distance < lanes) sum += other;
  }
  return sum;
}

/// The calling thread's part of a loop over `length` indices. Warps get adjacent ones.
template <class Body>
__device__ void stride_over(std::size_t length, const Body& body) {
  const std::size_t stride = std::size_t{gridDim.x} * kLoopThreads;
  for (std::size_t i = (blockIdx.x * kLoopThreads) + threadIdx.x; i < length; i += stride) body(i);
}

/// A grid for `stride_over`.
inline Shape loop_shape(Queue& queue, std::size_t length) {
  constexpr std::size_t kBlocksPerMultiprocessor = 8;
  const std::size_t most = as_cuda(queue).gpu().multiprocessors * kBlocksPerMultiprocessor;
  return {.blocks = std::clamp<std::size_t>(ceil_div(length, kLoopThreads), 1, most),
          .threads = kLoopThreads};
}

/// Waits, and returns the elements, which are of any plain type, that `array` holds.
template <class T>
std::vector<T> fetch(Queue& queue, ConstSpan array) {
  std::vector<T> elements(array.bytes() / sizeof(T));
  queue.download(array.data, HostView(elements.data(), array.bytes(), Type::u8));
  return elements;
}

template <class Body>
__global__ void for_each_kernel(std::size_t length, Body body) {
  stride_over(length, body);
}

template <class Result, class Body>
__global__ void sum_kernel(std::size_t length, Body body, Result* parts) {
  using Reduce = cub::BlockReduce<Result, kLoopThreads>;
  __shared__ typename Reduce::TempStorage storage;
  Result sum{};
  stride_over(length, [&](std::size_t i) { sum = sum + body(i); });
  sum = Reduce(storage).Sum(sum);
  if (threadIdx.x == 0) parts[blockIdx.x] = sum;
}

struct CudaLoops {
  template <class Body>
  static void for_each(Queue& queue, std::size_t length, Body body) {
    if (length == 0) return;
    launch(as_cuda(queue), for_each_kernel<Body>, loop_shape(queue, length), length, body);
  }

  /// Waits. `body` is a host and device function, so that its type can be known here.
  template <class Body, class Result = std::invoke_result_t<Body, std::size_t>>
  static Result sum(Queue& queue, std::size_t length, Body body) {
    const Shape shape = loop_shape(queue, length);
    Array array(queue, Type::u8, shape.blocks * sizeof(Result));
    queue.fill(array.span().data, 0, array.length());  // the kernel leaves out padding
    launch(as_cuda(queue), sum_kernel<Result, Body>, shape, length, body,
           static_cast<Result*>(array.span().data));
    const std::vector<Result> parts = fetch<Result>(queue, array);
    return std::accumulate(parts.begin(), parts.end(), Result{});
  }
};

}  // namespace upsweep::detail
