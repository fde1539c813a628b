// Parts for generating inputs on the GPU.
#pragma once

#include <cstddef>
#include <cstdint>

#include "harness/bench.hpp"
#include "runtime/cuda/status.hpp"
#include "runtime/portable.hpp"

namespace upsweep::bench {

/// SplitMix64's output function: random bits from a counter.
UPSWEEP_HOST_DEVICE inline std::uint64_t mix(std::uint64_t x) {
  x += 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

/// Random bits as a number in [0, 1).
UPSWEEP_HOST_DEVICE inline double to_unit(std::uint64_t bits) {
  return static_cast<double>(bits >> 11) * 0x1p-53;
}

template <class Function>
__global__ void for_each_kernel(std::size_t length, Function function) {
  const std::size_t i = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  if (i < length) function(i);
}

/// Calls `function(i)` on the GPU for each index below `length`.
template <class Function>
void for_each_index(std::size_t length, Function function) {
  constexpr unsigned kThreads = 256;
  if (length == 0) return;
  for_each_kernel<<<detail::ceil_div(length, kThreads), kThreads, 0, stream()>>>(length, function);
  detail::check(cudaGetLastError(), "launching a benchmark's kernel");
}

template <class T, class Function>
struct StoreResult {
  T* out;
  Function function;

  __device__ void operator()(std::size_t i) const { out[i] = function(i); }
};

/// The array whose element `i` is `function(i)`.
template <class T, class Function>
Array tabulate(std::size_t length, Function function) {
  Array array = gpu().allocate(type_of<T>, length);
  for_each_index(length, StoreResult<T, Function>{array.span().template as<T>(), function});
  return array;
}

}  // namespace upsweep::bench
