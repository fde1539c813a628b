// For clang-tidy only. clang's CUDA prelude includes this cuRAND header without using it, which
// makes it the place to declare the cache-hinted accesses that clang has for only some types.
#pragma once

template <class T>
__device__ T __ldcg(const T* address);
template <class T>
__device__ T __ldcs(const T* address);
template <class T>
__device__ void __stcg(T* address, T value);
template <class T>
__device__ void __stcs(T* address, T value);
