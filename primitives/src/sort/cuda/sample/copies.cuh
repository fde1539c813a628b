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
  constexpr int kStep = kThreads;
  constexpr int kAtOnce = 4;
  int i = static_cast<int>(threadIdx.x - (reinterpret_cast<std::uintptr_t>(to) % 128 / sizeof(T)));
  const int end = static_cast<int>(length);
  if (i >= 0 && i < end) to[i] = element(i);
  i += kStep;
  T* own = to + i;
#pragma unroll 1
  for (; i < end - ((kAtOnce - 1) * kStep); i += kAtOnce * kStep, own += kAtOnce * kStep) {
    T elements[kAtOnce];
#pragma unroll
    for (int k = 0; k < kAtOnce; ++k) elements[k] = element(i + (k * kStep));
#pragma unroll
    for (int k = 0; k < kAtOnce; ++k) own[k * kStep] = elements[k];
  }
#pragma unroll
  for (int k = 0; k < kAtOnce - 1; ++k) {
    if (i + (k * kStep) < end) own[k * kStep] = element(i + (k * kStep));
  }
}

}  // namespace upsweep::detail::sample
