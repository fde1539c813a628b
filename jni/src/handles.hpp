// C++ objects that Java holds by address, and views of the arrays among them.
#pragma once

#include <jni.h>

#include <utility>

#include "upsweep/span.hpp"

namespace upsweep::jni {

/// What a handle points to, so that one function frees every kind.
struct Boxed {
  Boxed() = default;
  Boxed(const Boxed&) = delete;
  Boxed& operator=(const Boxed&) = delete;
  virtual ~Boxed() = default;

  static Boxed* at(jlong handle) {
    return reinterpret_cast<Boxed*>(handle);  // NOLINT(performance-no-int-to-ptr)
  }
};

template <class T>
struct Box final : Boxed {
  explicit Box(T&& object) : value(std::move(object)) {}
  T value;
};

template <class T>
jlong box(T object) {
  Boxed* boxed = new Box<T>(std::move(object));
  return reinterpret_cast<jlong>(boxed);
}

/// Java keeps the object alive until the native method returns.
template <class T>
T& unbox(jlong handle) {
  return static_cast<Box<T>*>(Boxed::at(handle))->value;
}

/// The elements that an io.upsweep.internal.NativeSpan stands for.
Span span_of(JNIEnv* env, jobject span);

}  // namespace upsweep::jni
