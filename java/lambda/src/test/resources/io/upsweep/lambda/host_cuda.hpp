// As much of CUDA as the generated code uses, for the host. A block's threads are coroutines, which
// take turns at each barrier or shuffle; blocks run one after another, the last one first.
#define _GLIBCXX_INCLUDE_NEXT_C_HEADERS  // The C++ forms would triple the time to compile.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#define __device__
#define __global__
#define __shared__ static
#define __forceinline__ inline
#define __launch_bounds__(threads)

struct Dimensions {
  unsigned x, y, z;
};
inline Dimensions threadIdx, blockIdx, blockDim, gridDim;

namespace host {

constexpr int kThreads = 256;
constexpr int kWarp = 32;

inline ucontext_t scheduler, contexts[kThreads];
inline int thread;

struct Barrier {
  int arrived, generation;

  void wait(int parties) {
    const int mine = generation;
    if (++arrived == parties) arrived = 0, ++generation;
    while (generation == mine) swapcontext(&contexts[thread], &scheduler);
  }
};
inline Barrier block, warps[kThreads / kWarp];

template <class To, class From>
To same_bits(From value) {
  To bits{};
  memcpy(&bits, &value, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return bits;
}

/// Shows `value` to the other lanes, and returns what `read` makes of theirs.
template <class T, class Read>
auto exchange(T value, Read read) {
  static T values[kThreads];
  values[thread] = value;
  warps[thread / kWarp].wait(kWarp);
  const auto result = read(values + thread / kWarp * kWarp);
  warps[thread / kWarp].wait(kWarp);
  return result;
}

inline void run_block(void (*kernel)()) {
  static char stacks[kThreads][1 << 16];
  static bool is_done[kThreads];
  static void (*body)();
  body = kernel;
  for (int i = 0; i < kThreads; ++i) {
    getcontext(&contexts[i]);
    contexts[i].uc_stack = {stacks[i], 0, sizeof stacks[i]};
    contexts[i].uc_link = &scheduler;
    makecontext(&contexts[i], [] { body(), is_done[thread] = true; }, 0);
    is_done[i] = false;
  }
  for (int left = kThreads; left > 0;) {
    for (thread = kThreads - 1; thread >= 0; --thread) {
      if (is_done[thread]) continue;
      threadIdx = {thread % blockDim.x, thread / blockDim.x, 0};
      swapcontext(&scheduler, &contexts[thread]);
      left -= is_done[thread];
    }
  }
}

// The standard input has the arrays, then the launches, all as 8-byte numbers; the arrays go back.
inline char* arrays[256];
inline long long arguments[512];

inline long long next() {
  long long number;
  if (fread(&number, sizeof number, 1, stdin) != 1) abort();
  return number;
}

template <class T>
T argument(int& position, T*) {
  return same_bits<T>(arguments[position++]);
}

template <class T>
T* argument(int& position, T**) {
  return reinterpret_cast<T*>(arrays[arguments[position++]]);
}

template <class... Parameters>
void call(void (*kernel)(Parameters...)) {
  struct InOrder {
    InOrder(void (*function)(Parameters...), Parameters... values) { function(values...); }
  };
  int position = 0;
  InOrder{kernel, argument(position, static_cast<Parameters*>(nullptr))...};
}

template <auto... Kernels>
int serve() {
  void (*kernels[])() = {[] { call(Kernels); }...};
  long long sizes[256];
  const int count = next();
  for (int i = 0; i < count; ++i) {
    sizes[i] = next();
    arrays[i] = static_cast<char*>(malloc(sizes[i]));
    if (fread(arrays[i], 1, sizes[i], stdin) != size_t(sizes[i])) abort();
  }
  for (int launches = next(); launches > 0; --launches) {
    const auto kernel = kernels[next()];
    gridDim = {unsigned(next()), unsigned(next()), unsigned(next())};
    blockDim = {unsigned(next()), unsigned(next()), 1};
    for (int i = 0, given = next(); i < given; ++i) arguments[i] = next();
    for (unsigned k = gridDim.x * gridDim.y * gridDim.z; k-- > 0;) {
      blockIdx = {k % gridDim.x, k / gridDim.x % gridDim.y, k / gridDim.x / gridDim.y};
      run_block(kernel);
    }
  }
  for (int i = 0; i < count; ++i) fwrite(arrays[i], 1, sizes[i], stdout);
  return 0;
}

}  // namespace host

inline float __int_as_float(int x) { return host::same_bits<float>(x); }
inline int __float_as_int(float x) { return host::same_bits<int>(x); }
inline double __longlong_as_double(long long x) { return host::same_bits<double>(x); }
inline long long __double_as_longlong(double x) { return host::same_bits<long long>(x); }
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
inline int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
inline void __threadfence() {}
inline void __threadfence_system() {}
inline void __syncthreads() { host::block.wait(host::kThreads); }

inline bool __syncthreads_or(bool mine) {
  static bool any;
  any = false;
  __syncthreads();
  any |= mine;
  __syncthreads();
  const bool result = any;
  __syncthreads();
  return result;
}

inline unsigned __ballot_sync(unsigned, bool vote) {
  return host::exchange(vote, [](const bool* votes) {
    unsigned mask = 0;
    for (int lane = 0; lane < host::kWarp; ++lane) mask |= unsigned(votes[lane]) << lane;
    return mask;
  });
}

template <class T>
T __shfl_sync(unsigned, T value, unsigned lane) {
  return host::exchange(value,
                        [=](const T* all) { return lane < host::kWarp ? all[lane] : value; });
}

template <class T>
T __shfl_down_sync(unsigned mask, T value, int step) {
  return __shfl_sync(mask, value, host::thread % host::kWarp + step);
}

template <class T>
T __shfl_up_sync(unsigned mask, T value, int step) {
  return __shfl_down_sync(mask, value, -step);
}

template <class T>
T __ldcg(const T* address) {
  return *address;
}

template <class T>
T __ldg(const T* address) {
  return *address;
}

template <class T>
T min(T a, T b) {
  return a < b ? a : b;
}

template <class T>
T atomicExch(T* address, T value) {
  const T old = *address;
  *address = value;
  return old;
}

template <class T>
T atomicMax(T* address, T value) {
  return atomicExch(address, *address > value ? *address : value);
}

inline int atomicCAS(int* address, int expected, int value) {
  return atomicExch(address, *address == expected ? value : *address);
}

inline unsigned atomicInc(unsigned* address, unsigned last) {
  return atomicExch(address, *address >= last ? 0 : *address + 1);
}
