// Memory budgets, mapped files and streaming.
#include "upsweep/streaming.hpp"

#include <array>
#include <cstddef>
#include <memory>
#include <optional>

#include "device_lists.hpp"
#include "host_data.hpp"
#include "strings.hpp"
#include "upsweep/mapped_array.hpp"
#include "upsweep/memory.hpp"

namespace upsweep::jni {
namespace {

using Mapped = std::unique_ptr<MappedArray>;

/// `progress` is a DoublePredicate that throws nothing.
Streaming streaming_of(JNIEnv* env, jlongArray devices, jlong piece_bytes, jobject progress) {
  jmethodID test = checked(env, env->GetMethodID(env->GetObjectClass(progress), "test", "(D)Z"));
  const auto report = [=](double fraction) {
    return checked(env, env->CallBooleanMethod(progress, test, fraction)) == JNI_TRUE;
  };
  return Streaming(devices_of(env, devices),
                   {.progress = report, .piece_bytes = static_cast<std::size_t>(piece_bytes)});
}

}  // namespace

UPSWEEP_JNI(void, NativeStreaming, setMemoryBudget)(JNIEnv* env, jclass, jlong device,
                                                    jlong bytes) {
  guarded(env, [&] {
    set_memory_budget(unbox<Device>(device),
                      bytes < 0 ? std::nullopt : std::optional<std::size_t>(bytes));
  });
}

UPSWEEP_JNI(jlongArray, NativeStreaming, memoryUse)(JNIEnv* env, jclass, jlong device) {
  return guarded(env, [&] {
    const MemoryUse use = memory_use(unbox<Device>(device));
    return to_longs(env, std::array{use.budget, use.live, use.peak});
  });
}

UPSWEEP_JNI(jlong, NativeStreaming, mapFile)
(JNIEnv* env, jclass, jbyteArray path, jint type, jboolean writable) {
  return guarded(env, [&] {
    using enum MappedArray::Mode;
    return box(std::make_unique<MappedArray>(from_java(env, path), static_cast<Type>(type),
                                             writable == JNI_TRUE ? read_write : read));
  });
}

UPSWEEP_JNI(jlong, NativeStreaming, createFile)
(JNIEnv* env, jclass, jbyteArray path, jint type, jlong length) {
  return guarded(env, [&] {
    return box(std::make_unique<MappedArray>(from_java(env, path), static_cast<Type>(type),
                                             static_cast<std::size_t>(length)));
  });
}

UPSWEEP_JNI(jlongArray, NativeStreaming, extentOfFile)(JNIEnv* env, jclass, jlong mapped) {
  return guarded(env, [&] {
    const MappedArray& array = *unbox<Mapped>(mapped);
    return to_longs(
        env, std::array{reinterpret_cast<std::size_t>(array.fixed_address()), array.length()});
  });
}

UPSWEEP_JNI(void, NativeStreaming, sort)
(JNIEnv* env, jclass, jlongArray devices, jlong piece_bytes, jobject progress, jlong plan,
 jobject keys, jobject values) {
  guarded(env, [&] {
    const Streaming streaming = streaming_of(env, devices, piece_bytes, progress);
    if (values == nullptr) {
      streaming.sort(config_of<SortPlan>(plan), HostData(env, keys));
    } else {
      streaming.sort(config_of<SortPlan>(plan), HostData(env, keys), HostData(env, values));
    }
  });
}

UPSWEEP_JNI(void, NativeStreaming, scan)
(JNIEnv* env, jclass, jlongArray devices, jlong piece_bytes, jobject progress, jlong plan,
 jobject data) {
  guarded(env, [&] {
    streaming_of(env, devices, piece_bytes, progress)
        .scan(config_of<ScanPlan>(plan), HostData(env, data));
  });
}

UPSWEEP_JNI(void, NativeStreaming, reduce)
(JNIEnv* env, jclass, jlongArray devices, jlong piece_bytes, jobject progress, jlong plan,
 jobject input, jobject result) {
  guarded(env, [&] {
    streaming_of(env, devices, piece_bytes, progress)
        .reduce(config_of<ReducePlan>(plan), HostData(env, input), HostData(env, result));
  });
}

UPSWEEP_JNI(jlong, NativeStreaming, compact)
(JNIEnv* env, jclass, jlongArray devices, jlong piece_bytes, jobject progress, jlong plan,
 jobject input, jobject flags, jobject output) {
  return guarded(env, [&] {
    return static_cast<jlong>(streaming_of(env, devices, piece_bytes, progress)
                                  .compact(config_of<CompactPlan>(plan), HostData(env, input),
                                           HostData(env, flags), HostData(env, output)));
  });
}

}  // namespace upsweep::jni
