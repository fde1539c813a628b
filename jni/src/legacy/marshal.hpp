// What the native methods behind jcuda.jcudpp and jcuda.runtime share.
#pragma once

#include <jni.h>

#include <exception>
#include <optional>

#include "cudart/pointer.hpp"
#include "entry.hpp"
#include "heap_array.hpp"

namespace upsweep::jni {

/// An io.upsweep.internal.Location. Valid during one native method, on its thread.
class JavaPointer {
 public:
  /// If `sibling` is into the same Java array, the two get the same origin.
  JavaPointer(JNIEnv* env, jobject location, const JavaPointer* sibling = nullptr);

  operator const cudart::Pointer&() const { return pointer_; }

 private:
  jobject holder_ = nullptr;
  std::optional<HeapArray> array_;
  std::optional<HostView> buffer_;
  cudart::Pointer pointer_;
};

/// Raises a CodedFailure, and throws JavaExceptionPending.
[[noreturn]] void raise_coded(JNIEnv* env, int code, const char* cause);

/// As `guarded`, but a failure reaches Java with the code that `code_of` gives it.
template <class CodeOf, class Body>
auto guarded_with_code(JNIEnv* env, const CodeOf& code_of, const Body& body) noexcept {
  return guarded(env, [&] {
    try {
      return body();
    } catch (const std::exception& error) {
      if (env->ExceptionCheck() == JNI_TRUE) throw;
      raise_coded(env, code_of(error), error.what());
    }
  });
}

}  // namespace upsweep::jni
