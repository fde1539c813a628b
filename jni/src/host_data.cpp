// Host data of every kind, and the memory and streams that other libraries share.
#include "host_data.hpp"

#include <memory>

#include "cudart/pointer.hpp"
#include "entry.hpp"
#include "handles.hpp"
#include "upsweep/upsweep.hpp"

namespace upsweep::jni {
namespace {

using Pinned = std::unique_ptr<PinnedArray>;

void* to_pointer(jlong address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

HostData::Fields HostData::read(JNIEnv* env, jobject host) {
  const auto field = [&](const char* name, const char* signature) {
    return checked(env, env->GetFieldID(env->GetObjectClass(host), name, signature));
  };
  static auto* const array = field("array", "Ljava/lang/Object;");
  static auto* const start = field("start", "J");
  static auto* const length = field("length", "J");
  static auto* const type = field("type", "I");
  return {.array = static_cast<jarray>(env->GetObjectField(host, array)),
          .start = env->GetLongField(host, start),
          .length = env->GetLongField(host, length),
          .type = static_cast<Type>(env->GetIntField(host, type))};
}

HostData::HostData(JNIEnv* env, const Fields& fields)
    : HostArray(fields.type, static_cast<std::size_t>(fields.length)),
      on_heap_(fields.array != nullptr),
      heap_(env, fields.array, Type::u8, fields.start, static_cast<jlong>(bytes())),
      address_(to_pointer(fields.start)) {}

UPSWEEP_JNI(jlong, NativeMemory, addressOfBuffer)(JNIEnv* env, jclass, jobject buffer) {
  return reinterpret_cast<jlong>(env->GetDirectBufferAddress(buffer));
}

UPSWEEP_JNI(jobject, NativeMemory, newBuffer)(JNIEnv* env, jclass, jlong address, jint bytes) {
  return env->NewDirectByteBuffer(to_pointer(address), bytes);
}

UPSWEEP_JNI(void, NativeMemory, checkReadable)(JNIEnv* env, jclass, jlong address, jlong bytes) {
  guarded(env, [&] {
    cudart::locate("address", {.address = to_pointer(address)},
                   {.bytes = static_cast<std::size_t>(bytes), .side = cudart::Side::host}, false);
  });
}

UPSWEEP_JNI(jlong, NativeMemory, pin)(JNIEnv* env, jclass, jlong device, jint type, jlong length) {
  return guarded(env, [&] {
    return box(std::make_unique<PinnedArray>(unbox<Device>(device), static_cast<Type>(type),
                                             static_cast<std::size_t>(length)));
  });
}

UPSWEEP_JNI(jlong, NativeMemory, addressOfPinned)(JNIEnv*, jclass, jlong pinned) {
  return reinterpret_cast<jlong>(unbox<Pinned>(pinned)->data());
}

UPSWEEP_JNI(jlong, NativeMemory, keepAddresses)(JNIEnv* env, jclass, jlong pinned) {
  return guarded(env, [&] { return box(unbox<Pinned>(pinned)->keep_addresses()); });
}

UPSWEEP_JNI(jlong, NativeMemory, copyOf)(JNIEnv* env, jclass, jlong device, jobject source) {
  return guarded(env, [&] { return box(unbox<Device>(device).copy_of(HostData(env, source))); });
}

UPSWEEP_JNI(void, NativeMemory, upload)
(JNIEnv* env, jclass, jlong device, jobject source, jobject destination) {
  guarded(env,
          [&] { unbox<Device>(device).upload(HostData(env, source), span_of(env, destination)); });
}

UPSWEEP_JNI(void, NativeMemory, download)
(JNIEnv* env, jclass, jlong device, jobject source, jobject destination) {
  guarded(env, [&] {
    unbox<Device>(device).download(span_of(env, source), HostData(env, destination));
  });
}

UPSWEEP_JNI(jlong, NativeMemory, wrap)
(JNIEnv* env, jclass, jlong device, jlong address, jlong length, jint type) {
  return guarded(env, [&] {
    return box(unbox<Device>(device).wrap(to_pointer(address), static_cast<std::size_t>(length),
                                          static_cast<Type>(type)));
  });
}

UPSWEEP_JNI(jlong, NativeMemory, addressOfArray)(JNIEnv* env, jclass, jobject array) {
  return guarded(env, [&] { return reinterpret_cast<jlong>(span_of(env, array).data); });
}

UPSWEEP_JNI(jlong, NativeMemory, onStream)(JNIEnv* env, jclass, jlong stream) {
  return guarded(env, [&] { return box(Device::on_stream(to_pointer(stream))); });
}

UPSWEEP_JNI(jlong, NativeMemory, stream)(JNIEnv*, jclass, jlong device) {
  return reinterpret_cast<jlong>(unbox<Device>(device).stream());
}

}  // namespace upsweep::jni
