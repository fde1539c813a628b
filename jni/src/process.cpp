// Settings and facts of the whole process.
#include "entry.hpp"
#include "runtime/message.hpp"
#include "strings.hpp"
#include "upsweep/device.hpp"

namespace upsweep::jni {

UPSWEEP_JNI(void, NativeProcess, start)(JNIEnv* env, jclass, jint preference) {
  detail::use_java_type_names();
  guarded(env, [&] { set_preference(static_cast<Preference>(preference)); });
}

UPSWEEP_JNI(void, NativeProcess, setMaxThreads)(JNIEnv* env, jclass, jint threads) {
  guarded(env, [&] { set_max_threads(threads); });
}

UPSWEEP_JNI(jint, NativeProcess, maxThreads)(JNIEnv* env, jclass) {
  return guarded(env, [] { return max_threads(); });
}

UPSWEEP_JNI(jboolean, NativeProcess, isGpuPresent)(JNIEnv* env, jclass) {
  return guarded(env, [] { return static_cast<jboolean>(survey_gpus().any_present); });
}

UPSWEEP_JNI(jboolean, NativeProcess, hasUsableGpu)(JNIEnv* env, jclass) {
  return guarded(env, [] { return static_cast<jboolean>(!survey_gpus().usable.empty()); });
}

UPSWEEP_JNI(jstring, NativeProcess, gpuProblem)(JNIEnv* env, jclass) {
  return guarded(env, [&] { return to_java(env, survey_gpus().problem); });
}

}  // namespace upsweep::jni
