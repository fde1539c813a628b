// Searches and merges.
#include "upsweep/search.hpp"

#include "entry.hpp"
#include "handles.hpp"

namespace upsweep::jni {

UPSWEEP_JNI(void, NativeSearch, bounds)
(JNIEnv* env, jclass, jlong device, jobject sorted, jobject keys, jobject indices, jboolean upper) {
  guarded(env, [&] {
    (upper == JNI_TRUE ? upper_bound : lower_bound)(unbox<Device>(device), span_of(env, sorted),
                                                    span_of(env, keys), span_of(env, indices));
  });
}

UPSWEEP_JNI(void, NativeSearch, equalRange)
(JNIEnv* env, jclass, jlong device, jobject sorted, jobject keys, jobject from, jobject to) {
  guarded(env, [&] {
    equal_range(unbox<Device>(device), span_of(env, sorted), span_of(env, keys), span_of(env, from),
                span_of(env, to));
  });
}

UPSWEEP_JNI(void, NativeSearch, merge)
(JNIEnv* env, jclass, jlong device, jobject first, jobject second, jobject merged) {
  guarded(env, [&] {
    merge(unbox<Device>(device), span_of(env, first), span_of(env, second), span_of(env, merged));
  });
}

UPSWEEP_JNI(void, NativeSearch, mergePairs)
(JNIEnv* env, jclass, jlong device, jobject first_keys, jobject first_values, jobject second_keys,
 jobject second_values, jobject merged_keys, jobject merged_values) {
  guarded(env, [&] {
    merge(unbox<Device>(device), span_of(env, first_keys), span_of(env, first_values),
          span_of(env, second_keys), span_of(env, second_values), span_of(env, merged_keys),
          span_of(env, merged_values));
  });
}

UPSWEEP_JNI(void, NativeSearch, extreme)
(JNIEnv* env, jclass, jlong device, jobject input, jobject index, jboolean max) {
  guarded(env, [&] {
    (max == JNI_TRUE ? argmax : argmin)(unbox<Device>(device), span_of(env, input),
                                        span_of(env, index));
  });
}

}  // namespace upsweep::jni
