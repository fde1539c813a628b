// Copies between device memory and a block's shared memory.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <cuda/ptx>

#include "sort/cuda/sample/block.cuh"

namespace upsweep::detail::sample {

template <class T>
__device__ void request_one(T* to, const T* from) {
  __pipeline_memcpy_async(to, from, sizeof(T));
}

/// Waits only for the thread's own calls of request_one.
inline __device__ void await_own_requests() {
  __pipeline_commit();
  __pipeline_wait_prior(0);
}

/// Has the copy engine fetch memory that is aligned to 16 bytes.
template <class Tile>
__device__ void request_bulk(void* to, const void* from, unsigned bytes) {
  namespace ptx = cuda::ptx;
  if (bytes == 0) return;
  std::uint64_t* arrival = &Tile::shared().arrival;
  ptx::mbarrier_expect_tx(ptx::sem_relaxed, ptx::scope_cta, ptx::space_shared, arrival, bytes);
  ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, to, from, bytes, arrival);
}

/// The whole block calls this.
template <class Tile, class T>
__device__ void request_adjacent(T* to, const T* from, unsigned length) {
  const bool aligned = reinterpret_cast<std::uintptr_t>(from) % 16 == 0;
  const unsigned bytes = aligned ? length * sizeof(T) / 16 * 16 : 0;
  if (threadIdx.x == kThreads - kWarpSize) request_bulk<Tile>(to, from, bytes);
  for (unsigned i = (bytes / sizeof(T)) + threadIdx.x; i < length; i += kThreads) {
    request_one(to + i, from + i);
  }
}

/// Once for a kernel, by one thread, before a barrier.
template <class Tile>
__device__ void prepare_requests() {
  Tile::shared().arrival_parity = Tile::shared().claimed = 0;
  cuda::ptx::mbarrier_init(&Tile::shared().arrival, +kWarps);
}

/// Waits for all that the block has requested. A barrier must come before the next request.
template <class Tile>
__device__ void await_requests() {
  auto& shared = Tile::shared();
  const unsigned parity = shared.arrival_parity;
  __syncwarp();
  if (lane_id() == 0) cuda::ptx::mbarrier_arrive(&shared.arrival);
  await_own_requests();
  while (!cuda::ptx::mbarrier_try_wait_parity(&shared.arrival, parity)) {
  }
  __syncthreads();
  if (threadIdx.x == 0) {
    shared.arrival_parity = parity ^ 1;
    shared.claimed = 0;
  }
}

/// The barrier after which a request may overwrite the tile.
inline __device__ void release_tile() {
  cuda::ptx::fence_proxy_async(cuda::ptx::space_shared);
  __syncthreads();
}

/// Writes `element(i)` to `to[i]`. Warps write whole cache lines: a write that covers only part of
/// a memory sector costs several times as much.
template <class T, class Element>
__device__ void store(T* to, unsigned length, Element element) {
  __builtin_assume(__isGlobal(to));
  constexpr unsigned kAtOnce = 4;
  const unsigned skew = reinterpret_cast<std::uintptr_t>(to) % 128 / sizeof(T);
  unsigned i = threadIdx.x - skew;  // wraps around before the first element
  T* own = to + static_cast<int>(i);
  const auto write_rows = [&](bool all_inside) {
    T elements[kAtOnce] = {};
#pragma unroll
    for (unsigned k = 0; k < kAtOnce; ++k) {
      if (all_inside || i + (k * kThreads) < length) elements[k] = element(i + (k * kThreads));
    }
#pragma unroll
    for (unsigned k = 0; k < kAtOnce; ++k) {
      if (all_inside || i + (k * kThreads) < length) own[k * kThreads] = elements[k];
    }
    i += kAtOnce * kThreads;
    own += kAtOnce * kThreads;
  };
  const unsigned whole_steps = (length + skew) / (kAtOnce * kThreads);
  write_rows(false);
#pragma unroll 1
  for (unsigned step = 1; step < whole_steps; ++step) write_rows(true);
  if (whole_steps > 0) write_rows(false);
}

template <class T>
__device__ __noinline__ void fill(T* to, unsigned length, T value) {
  store(to, length, [value](unsigned) { return value; });
}

/// Writes the shared keys or values.
template <class Tile, class T>
__device__ __noinline__ void store_in_order(T* to, unsigned length) {
  store(to, length, [](unsigned i) { return Tile::template elements<T>()[i]; });
}

/// Writes them in the order of the words.
template <class Tile, class T>
__device__ __noinline__ void store_by_words(T* to, unsigned length) {
  store(to, length,
        [](unsigned i) { return Tile::template elements<T>()[origin_of(Tile::words()[i])]; });
}

}  // namespace upsweep::detail::sample
