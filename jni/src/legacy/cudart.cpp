// The native methods of NativeCudart.
#include <memory>

#include "cudart/transfer.hpp"
#include "legacy/marshal.hpp"
#include "strings.hpp"

namespace {

using namespace upsweep::cudart;
using namespace upsweep::jni;

template <class Body>
auto call(JNIEnv* env, const Body& body) {
  return guarded_with_code(env, status_of, [&] { return body(Runtime::get()); });
}

void* address(jlong value) { return reinterpret_cast<void*>(value); }

std::size_t size(jlong value) { return static_cast<std::size_t>(value); }

/// A java.util.function.IntConsumer that CUDA may call, and release, on a thread of its own.
class Callback {
 public:
  Callback(JNIEnv* env, jobject consumer)
      : accept_(checked(env, env->GetMethodID(env->GetObjectClass(consumer), "accept", "(I)V"))),
        consumer_(env->NewGlobalRef(consumer)) {
    if (consumer_ == nullptr) throw std::bad_alloc();
    env->GetJavaVM(&vm_);
  }
  Callback(const Callback&) = delete;
  Callback& operator=(const Callback&) = delete;

  ~Callback() {
    in_java([&](JNIEnv* env) { env->DeleteGlobalRef(consumer_); });
  }

  void operator()(int status) const {
    in_java([&](JNIEnv* env) {
      env->CallVoidMethod(consumer_, accept_, status);
      env->ExceptionDescribe();  // prints and clears: there is no caller to throw to
    });
  }

 private:
  template <class Body>
  void in_java(const Body& body) const {
    void* env = nullptr;
    const bool foreign = vm_->GetEnv(&env, JNI_VERSION_1_8) != JNI_OK;
    if (foreign && vm_->AttachCurrentThreadAsDaemon(&env, nullptr) != JNI_OK) return;
    body(static_cast<JNIEnv*>(env));
    if (foreign) vm_->DetachCurrentThread();
  }

  jmethodID accept_;
  jobject consumer_;
  JavaVM* vm_ = nullptr;
};

}  // namespace

UPSWEEP_JNI(jstring, NativeCudart, describe)(JNIEnv* env, jclass, jint status) {
  return guarded(env, [&] { return to_java(env, describe(status)); });
}

UPSWEEP_JNI(jint, NativeCudart, driverVersion)(JNIEnv* env, jclass) {
  return call(env, [](Runtime& cuda) { return cuda.driver_version(); });
}

UPSWEEP_JNI(jint, NativeCudart, deviceCount)(JNIEnv* env, jclass) {
  return call(env, [](Runtime& cuda) { return cuda.device_count(); });
}

UPSWEEP_JNI(jstring, NativeCudart, name)(JNIEnv* env, jclass, jint device) {
  return call(env, [&](Runtime& cuda) { return to_java(env, cuda.name(device)); });
}

UPSWEEP_JNI(jlong, NativeCudart, totalBytes)(JNIEnv* env, jclass, jint device) {
  return call(env, [&](Runtime& cuda) { return cuda.total_bytes(device); });
}

UPSWEEP_JNI(jint, NativeCudart, attribute)(JNIEnv* env, jclass, jint which, jint device) {
  return call(env, [&](Runtime& cuda) { return cuda.attribute(which, device); });
}

UPSWEEP_JNI(void, NativeCudart, select)(JNIEnv* env, jclass, jint device) {
  call(env, [&](Runtime& cuda) { cuda.select(device); });
}

UPSWEEP_JNI(jint, NativeCudart, selected)(JNIEnv* env, jclass) {
  return call(env, [](Runtime& cuda) { return cuda.selected(); });
}

UPSWEEP_JNI(jlong, NativeCudart, freeBytes)(JNIEnv* env, jclass) {
  return call(env, [](Runtime& cuda) { return cuda.free_bytes(); });
}

UPSWEEP_JNI(jint, NativeCudart, flags)(JNIEnv* env, jclass) {
  return call(env, [](Runtime& cuda) { return cuda.flags(); });
}

UPSWEEP_JNI(void, NativeCudart, setFlags)(JNIEnv* env, jclass, jint flags) {
  call(env, [&](Runtime& cuda) { cuda.set_flags(flags); });
}

UPSWEEP_JNI(void, NativeCudart, synchronize)(JNIEnv* env, jclass) {
  call(env, [](Runtime& cuda) { cuda.synchronize(); });
}

UPSWEEP_JNI(void, NativeCudart, reset)(JNIEnv* env, jclass) {
  call(env, [](Runtime& cuda) { cuda.reset(); });
}

UPSWEEP_JNI(jlong, NativeCudart, allocate)
(JNIEnv* env, jclass, jint kind, jlong bytes, jint flags) {
  return call(env, [&](Runtime& cuda) {
    return reinterpret_cast<jlong>(cuda.allocate(static_cast<Memory>(kind), bytes, flags));
  });
}

UPSWEEP_JNI(void, NativeCudart, release)(JNIEnv* env, jclass, jint kind, jlong memory) {
  call(env, [&](Runtime& cuda) { cuda.release(static_cast<Memory>(kind), address(memory)); });
}

UPSWEEP_JNI(jlong, NativeCudart, deviceAddress)(JNIEnv* env, jclass, jlong pinned) {
  return call(env, [&](Runtime& cuda) {
    return reinterpret_cast<jlong>(cuda.device_address(address(pinned)));
  });
}

UPSWEEP_JNI(void, NativeCudart, copy)
(JNIEnv* env, jclass, jobject to, jlong to_pitch, jobject from, jlong from_pitch, jlong width,
 jlong rows, jint kind, jlong stream, jboolean blocking) {
  call(env, [&](Runtime&) {
    copy({JavaPointer(env, to), size(to_pitch)}, {JavaPointer(env, from), size(from_pitch)},
         {size(width), size(rows)}, kind, {size(stream), blocking == JNI_TRUE});
  });
}

UPSWEEP_JNI(void, NativeCudart, fill)
(JNIEnv* env, jclass, jobject to, jlong pitch, jint value, jlong width, jlong rows, jlong stream,
 jboolean blocking) {
  call(env, [&](Runtime&) {
    fill({JavaPointer(env, to), size(pitch)}, value, {size(width), size(rows)},
         {size(stream), blocking == JNI_TRUE});
  });
}

UPSWEEP_JNI(jlong, NativeCudart, createStream)(JNIEnv* env, jclass, jint flags) {
  return call(env, [&](Runtime& cuda) { return cuda.streams.add(cuda.make_stream(flags)); });
}

UPSWEEP_JNI(void, NativeCudart, destroyStream)(JNIEnv* env, jclass, jlong stream) {
  call(env, [&](Runtime& cuda) { cuda.streams.remove(stream); });
}

UPSWEEP_JNI(jboolean, NativeCudart, streamIsDone)(JNIEnv* env, jclass, jlong stream) {
  return call(env, [&](Runtime& cuda) { return cuda.stream(stream)->is_done(); });
}

UPSWEEP_JNI(void, NativeCudart, synchronizeStream)(JNIEnv* env, jclass, jlong stream) {
  call(env, [&](Runtime& cuda) { cuda.stream(stream)->synchronize(); });
}

UPSWEEP_JNI(void, NativeCudart, waitForEvent)(JNIEnv* env, jclass, jlong stream, jlong event) {
  call(env, [&](Runtime& cuda) { cuda.stream(stream)->wait_for(*cuda.events.get(event)); });
}

UPSWEEP_JNI(void, NativeCudart, addCallback)(JNIEnv* env, jclass, jlong stream, jobject consumer) {
  call(env, [&](Runtime& cuda) {
    cuda.stream(stream)->add_callback([callback = std::make_shared<Callback>(env, consumer)](
                                          int status) { (*callback)(status); });
  });
}

UPSWEEP_JNI(void, NativeCudart, attach)
(JNIEnv* env, jclass, jlong stream, jlong managed, jlong bytes, jint flags) {
  call(env, [&](Runtime& cuda) { cuda.stream(stream)->attach(address(managed), bytes, flags); });
}

UPSWEEP_JNI(jlong, NativeCudart, createEvent)(JNIEnv* env, jclass, jint flags) {
  return call(env, [&](Runtime& cuda) { return cuda.events.add(cuda.make_event(flags)); });
}

UPSWEEP_JNI(void, NativeCudart, destroyEvent)(JNIEnv* env, jclass, jlong event) {
  call(env, [&](Runtime& cuda) { cuda.events.remove(event); });
}

UPSWEEP_JNI(void, NativeCudart, recordEvent)(JNIEnv* env, jclass, jlong event, jlong stream) {
  call(env, [&](Runtime& cuda) { cuda.stream(stream)->record(*cuda.events.get(event)); });
}

UPSWEEP_JNI(jboolean, NativeCudart, eventIsDone)(JNIEnv* env, jclass, jlong event) {
  return call(env, [&](Runtime& cuda) { return cuda.events.get(event)->is_done(); });
}

UPSWEEP_JNI(void, NativeCudart, synchronizeEvent)(JNIEnv* env, jclass, jlong event) {
  call(env, [&](Runtime& cuda) { cuda.events.get(event)->synchronize(); });
}

UPSWEEP_JNI(jfloat, NativeCudart, elapsedMilliseconds)
(JNIEnv* env, jclass, jlong start, jlong end) {
  return call(env, [&](Runtime& cuda) {
    return cuda.events.get(end)->milliseconds_since(*cuda.events.get(start));
  });
}
