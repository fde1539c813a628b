// Devices, their arrays, and copies.
#include "upsweep/device.hpp"

#include <array>
#include <cstddef>

#include "entry.hpp"
#include "handles.hpp"
#include "heap_array.hpp"
#include "runtime/budget.hpp"
#include "strings.hpp"

namespace upsweep::jni {
namespace {

/// The part of `heap` that starts at `first` and has the shape of `span`.
HeapArray counterpart(JNIEnv* env, Span span, jarray heap, jint first) {
  return {env, heap, span.type, first, static_cast<jlong>(span.length)};
}

}  // namespace

UPSWEEP_JNI(jlong, NativeDevice, best)(JNIEnv* env, jclass) {
  return guarded(env, [] { return box(Device::best()); });
}

UPSWEEP_JNI(jlong, NativeDevice, cpu)(JNIEnv* env, jclass) {
  return guarded(env, [] { return box(Device::cpu()); });
}

UPSWEEP_JNI(jlong, NativeDevice, cuda)(JNIEnv* env, jclass, jint ordinal) {
  return guarded(env, [&] { return box(Device::cuda(ordinal)); });
}

UPSWEEP_JNI(jlong, NativeDevice, fork)(JNIEnv* env, jclass, jlong device) {
  return guarded(env, [&] { return box(unbox<Device>(device).fork()); });
}

UPSWEEP_JNI(jboolean, NativeDevice, isGpu)(JNIEnv*, jclass, jlong device) {
  return static_cast<jboolean>(unbox<Device>(device).is_gpu());
}

UPSWEEP_JNI(jstring, NativeDevice, name)(JNIEnv* env, jclass, jlong device) {
  return guarded(env, [&] { return to_java(env, unbox<Device>(device).name()); });
}

UPSWEEP_JNI(void, NativeDevice, counters)(JNIEnv* env, jclass, jlong device, jlongArray result) {
  const Counters now = unbox<Device>(device).counters();
  const std::array values{now.bytes_live, now.allocations, now.bytes_uploaded, now.bytes_downloaded,
                          now.launches};
  env->SetLongArrayRegion(result, 0, values.size(), reinterpret_cast<const jlong*>(values.data()));
}

UPSWEEP_JNI(jlong, NativeDevice, bytesLive)(JNIEnv*, jclass, jlong device) {
  return static_cast<jlong>(unbox<Device>(device).counters().bytes_live);
}

UPSWEEP_JNI(jlong, NativeDevice, hostBytesLive)(JNIEnv*, jclass) {
  return static_cast<jlong>(detail::Budget::of_host().live());
}

UPSWEEP_JNI(void, NativeDevice, synchronize)(JNIEnv* env, jclass, jlong device) {
  guarded(env, [&] { unbox<Device>(device).synchronize(); });
}

UPSWEEP_JNI(void, NativeDevice, trim)(JNIEnv*, jclass, jlong device) {
  unbox<Device>(device).trim();
}

UPSWEEP_JNI(jlong, NativeDevice, zeros)
(JNIEnv* env, jclass, jlong device, jint type, jlong length) {
  return guarded(env, [&] {
    return box(
        unbox<Device>(device).zeros(static_cast<Type>(type), static_cast<std::size_t>(length)));
  });
}

UPSWEEP_JNI(jlong, NativeDevice, copyOf)(JNIEnv* env, jclass, jlong device, jint type,
                                         jarray heap) {
  return guarded(env, [&] {
    return box(unbox<Device>(device).copy_of(HeapArray(env, heap, static_cast<Type>(type))));
  });
}

UPSWEEP_JNI(void, NativeDevice, upload)
(JNIEnv* env, jclass, jlong device, jarray heap, jint first, jobject destination) {
  guarded(env, [&] {
    const Span span = span_of(env, destination);
    unbox<Device>(device).upload(counterpart(env, span, heap, first), span);
  });
}

UPSWEEP_JNI(void, NativeDevice, download)
(JNIEnv* env, jclass, jlong device, jobject source, jarray heap, jint first) {
  guarded(env, [&] {
    const Span span = span_of(env, source);
    unbox<Device>(device).download(span, counterpart(env, span, heap, first));
  });
}

UPSWEEP_JNI(void, NativeDevice, copy)
(JNIEnv* env, jclass, jlong device, jobject source, jobject destination) {
  guarded(env,
          [&] { unbox<Device>(device).copy(span_of(env, source), span_of(env, destination)); });
}

}  // namespace upsweep::jni
