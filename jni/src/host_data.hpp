// An io.upsweep.internal.NativeHost, on the heap or off it, as host data.
#pragma once

#include <jni.h>

#include <cstddef>

#include "heap_array.hpp"
#include "upsweep/host_array.hpp"

namespace upsweep::jni {

/// Valid during one native method, on its thread.
class HostData final : public HostArray {
 public:
  HostData(JNIEnv* env, jobject host) : HostData(env, read(env, host)) {}

  [[nodiscard]] void* acquire() const override { return on_heap_ ? heap_.acquire() : address_; }

  void release(bool written) const noexcept override {
    if (on_heap_) heap_.release(written);
  }

  [[nodiscard]] void* fixed_address() const override { return on_heap_ ? nullptr : address_; }

 private:
  struct Fields {
    jarray array;
    jlong start;
    jlong length;
    Type type;
  };

  static Fields read(JNIEnv* env, jobject host);
  HostData(JNIEnv* env, const Fields& fields);

  bool on_heap_;
  HeapArray heap_;
  void* address_;
};

}  // namespace upsweep::jni
