// Recordings of calls that Java makes.
#include "upsweep/recording.hpp"

#include "entry.hpp"
#include "handles.hpp"

namespace upsweep::jni {

UPSWEEP_JNI(jlong, NativeRecording, record)(JNIEnv* env, jclass, jlong device, jobject calls) {
  return guarded(env, [&] {
    jmethodID run = checked(env, env->GetMethodID(env->GetObjectClass(calls), "run", "()V"));
    const Device kept = unbox<Device>(device);  // the calls may close Java's
    return box(Recording(kept, [&] {
      env->CallVoidMethod(calls, run);
      checked(env, true);
    }));
  });
}

UPSWEEP_JNI(void, NativeRecording, replay)(JNIEnv* env, jclass, jlong recording) {
  guarded(env, [&] { unbox<Recording>(recording).replay(); });
}

}  // namespace upsweep::jni
