#include "handles.hpp"

#include <cstddef>

#include "entry.hpp"
#include "upsweep/array.hpp"

namespace upsweep::jni {

Span span_of(JNIEnv* env, jobject span) {
  const auto field = [&](const char* name) {
    return checked(env, env->GetFieldID(env->GetObjectClass(span), name, "J"));
  };
  // Each class loader has its own copy of this library, and so of these.
  static auto* const array = field("array");
  static auto* const from = field("from");
  static auto* const to = field("to");
  return unbox<Array>(env->GetLongField(span, array))
      .span()
      .slice(static_cast<std::size_t>(env->GetLongField(span, from)),
             static_cast<std::size_t>(env->GetLongField(span, to)));
}

UPSWEEP_JNI(void, NativeDevice, free)(JNIEnv*, jclass, jlong handle) { delete Boxed::at(handle); }

}  // namespace upsweep::jni
