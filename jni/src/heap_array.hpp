// Part of a primitive array on the Java heap, as host data.
#pragma once

#include <jni.h>

#include <cstddef>
#include <new>

#include "upsweep/host_array.hpp"

namespace upsweep::jni {

/// A window is a JNI critical section. Valid during one native method, on its thread.
class HeapArray final : public HostArray {
 public:
  /// `first` and `length` count elements of `type`, whatever the array's own type is. Java has
  /// checked that they lie inside the array.
  HeapArray(JNIEnv* env, jarray array, Type type, jlong first, jlong length)
      : HostArray(type, static_cast<std::size_t>(length)),
        env_(env),
        array_(array),
        first_byte_(static_cast<std::size_t>(first) * size_of(type)) {}

  /// All of an array whose elements are of `type`.
  HeapArray(JNIEnv* env, jarray array, Type type)
      : HeapArray(env, array, type, 0, env->GetArrayLength(array)) {}

  [[nodiscard]] void* acquire() const override {
    if (windows_ == 0) elements_ = env_->GetPrimitiveArrayCritical(array_, nullptr);
    if (elements_ == nullptr) throw std::bad_alloc();
    ++windows_;
    return static_cast<std::byte*>(elements_) + first_byte_;
  }

  void release(bool written) const noexcept override {
    written_ = written_ || written;
    if (--windows_ > 0) return;
    // The mode matters where the JVM hands out a copy, as it does under -Xcheck:jni.
    env_->ReleasePrimitiveArrayCritical(array_, elements_, written_ ? 0 : JNI_ABORT);
    written_ = false;
  }

 private:
  JNIEnv* env_;
  jarray array_;
  std::size_t first_byte_;
  mutable void* elements_ = nullptr;
  mutable int windows_ = 0;
  mutable bool written_ = false;
};

}  // namespace upsweep::jni
