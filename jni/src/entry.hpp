// How a native method is declared, and how C++ exceptions become Java's.
#pragma once

#include <jni.h>

#include <type_traits>

/// Starts the definition of a native method of a class in io.upsweep.internal.
#define UPSWEEP_JNI(Result, Class, method) \
  extern "C" JNIEXPORT Result JNICALL Java_io_upsweep_internal_##Class##_##method

namespace upsweep::jni {

/// Thrown after a JNI call has failed, to get back to Java with the exception that it raised.
struct JavaExceptionPending {};

/// Passes on what a JNI call returned, unless it raised an exception.
template <class T>
T checked(JNIEnv* env, T result) {
  if (env->ExceptionCheck() == JNI_TRUE) throw JavaExceptionPending();
  return result;
}

/// Inside a catch block: raises the matching Java exception, unless one is already pending.
void raise_current_exception(JNIEnv* env) noexcept;

/// The body of every native method runs in this, so that no C++ exception reaches the JVM.
template <class Body>
std::invoke_result_t<Body> guarded(JNIEnv* env, const Body& body) noexcept {
  try {
    return body();
  } catch (...) {
    raise_current_exception(env);
    return std::invoke_result_t<Body>();
  }
}

}  // namespace upsweep::jni
