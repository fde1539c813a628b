// The usual way from a Java array to CUB and back: cudaMemcpy on the array itself, in a JNI
// critical section. Only the benchmarks load it.
#include <jni.h>

#include <cstdint>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <stdexcept>

namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

/// Device memory that only grows, so that a timed call allocates nothing.
class Reserve {
 public:
  void* at_least(std::size_t bytes) {
    if (bytes > bytes_) {
      check(cudaFree(memory_));
      memory_ = nullptr;
      bytes_ = 0;
      check(cudaMalloc(&memory_, bytes));
      bytes_ = bytes;
    }
    return memory_;
  }

 private:
  void* memory_ = nullptr;
  std::size_t bytes_ = 0;
};

Reserve data;
Reserve spare;
Reserve storage;

template <class Call>
void call_cub(const Call& call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes));
  check(call(storage.at_least(bytes + 1), bytes));
}

template <class T>
void round_trip(T* host, int length, bool sort) {
  const std::size_t size = length * sizeof(T);
  cub::DoubleBuffer<T> buffers(static_cast<T*>(data.at_least(size)),
                               static_cast<T*>(spare.at_least(size)));
  if (host != nullptr) check(cudaMemcpy(buffers.Current(), host, size, cudaMemcpyHostToDevice));
  call_cub([&](void* scratch, std::size_t& bytes) {
    return sort ? cub::DeviceRadixSort::SortKeys(scratch, bytes, buffers, length)
                : cub::DeviceScan::InclusiveSum(scratch, bytes, buffers.Current(), length);
  });
  check(host != nullptr ? cudaMemcpy(host, buffers.Current(), size, cudaMemcpyDeviceToHost)
                        : cudaDeviceSynchronize());
}

}  // namespace

extern "C" JNIEXPORT void JNICALL Java_io_upsweep_bench_PageablePeer_run(JNIEnv* env, jclass,
                                                                         jarray array, jint length,
                                                                         jint element_bytes,
                                                                         jboolean is_float,
                                                                         jboolean sort) {
  void* host = array != nullptr ? env->GetPrimitiveArrayCritical(array, nullptr) : nullptr;
  const auto run = [&]<class T>(T) { round_trip(static_cast<T*>(host), length, sort != 0); };
  try {
    if (element_bytes == 4) {
      is_float != 0 ? run(float{}) : run(std::int32_t{});
    } else {
      is_float != 0 ? run(double{}) : run(std::int64_t{});
    }
    if (host != nullptr) env->ReleasePrimitiveArrayCritical(array, host, 0);
  } catch (const std::exception& error) {
    if (host != nullptr) env->ReleasePrimitiveArrayCritical(array, host, JNI_ABORT);
    env->ThrowNew(env->FindClass("java/lang/IllegalStateException"), error.what());
  }
}
