// The caller's own kernels.
#include "upsweep/kernel.hpp"

#include <bit>
#include <cstddef>
#include <vector>

#include "entry.hpp"
#include "handles.hpp"
#include "kernel/prompt_wait.hpp"
#include "strings.hpp"

namespace upsweep::jni {
namespace {

/// As in NativeKernel. An integer's kind is its size in bytes.
enum Kind : jlong { kAddress = -1, kArray = -2, kFloat = -3, kDouble = -4, kStruct = -5 };

std::size_t size(jlong value) { return static_cast<std::size_t>(value); }

Argument scalar(jlong kind, jlong bits) {
  if (kind == kAddress) return Argument::Address{static_cast<std::uintptr_t>(bits)};
  if (kind == kFloat) return std::bit_cast<float>(static_cast<jint>(bits));
  if (kind == kDouble) return std::bit_cast<double>(bits);
  return Argument::Integer{bits, size(kind)};
}

Argument structure(JNIEnv* env, jbyteArray array) {
  Argument::Bytes bytes(env->GetArrayLength(array));
  env->GetByteArrayRegion(array, 0, static_cast<jsize>(bytes.size()),
                          reinterpret_cast<jbyte*>(bytes.data()));
  return bytes;
}

std::vector<Argument> arguments_from(JNIEnv* env, jlongArray kinds_and_bits, jobjectArray objects) {
  const jsize count = env->GetArrayLength(objects);
  std::vector<jlong> words(2 * size(count));
  env->GetLongArrayRegion(kinds_and_bits, 0, 2 * count, words.data());
  std::vector<Argument> arguments;
  arguments.reserve(count);
  for (jsize i = 0; i < count; ++i) {
    const jlong kind = words[2 * i];
    if (kind == kArray || kind == kStruct) {
      jobject object = env->GetObjectArrayElement(objects, i);
      arguments.push_back(kind == kArray ? span_of(env, object)
                                         : structure(env, static_cast<jbyteArray>(object)));
      env->DeleteLocalRef(object);
    } else {
      arguments.push_back(scalar(kind, words[(2 * i) + 1]));
    }
  }
  return arguments;
}

}  // namespace

UPSWEEP_JNI(jstring, NativeKernel, compilerProblem)(JNIEnv* env, jclass) {
  return guarded(env, [&] { return to_java(env, Kernel::compiler_problem()); });
}

UPSWEEP_JNI(void, NativeKernel, compile)
(JNIEnv* env, jclass, jbyteArray source, jobjectArray names, jobjectArray options,
 jlongArray result) {
  guarded(env, [&] {
    jsize i = 0;
    for (Kernel& kernel : Kernel::compile_all(from_java(env, source), all_from_java(env, names),
                                              all_from_java(env, options))) {
      const jlong handle = box(std::move(kernel));
      env->SetLongArrayRegion(result, i++, 1, &handle);
    }
  });
}

UPSWEEP_JNI(jlong, NativeKernel, fromPtx)(JNIEnv* env, jclass, jbyteArray ptx, jbyteArray name) {
  return guarded(env,
                 [&] { return box(Kernel::from_ptx(from_java(env, ptx), from_java(env, name))); });
}

UPSWEEP_JNI(jstring, NativeKernel, signature)(JNIEnv* env, jclass, jlong kernel) {
  return guarded(env, [&] { return to_java(env, unbox<Kernel>(kernel).signature()); });
}

UPSWEEP_JNI(void, NativeKernel, launch)
(JNIEnv* env, jclass, jlong kernel, jlong device, jlongArray shape, jlongArray kinds_and_bits,
 jobjectArray objects) {
  guarded(env, [&] {
    std::array<jlong, 8> n{};
    env->GetLongArrayRegion(shape, 0, n.size(), n.data());
    const Grid grid{.blocks = {size(n[0]), size(n[1]), size(n[2])},
                    .threads = {size(n[3]), size(n[4]), size(n[5])},
                    .shared_bytes = size(n[6]),
                    .cooperative = n[7] != 0};
    unbox<Kernel>(kernel).launch(unbox<Device>(device), grid,
                                 arguments_from(env, kinds_and_bits, objects));
  });
}

UPSWEEP_JNI(void, NativeKernel, waitForReport)
(JNIEnv* env, jclass, jlong device, jlong pinned, jlongArray report) {
  guarded(env, [&] {
    auto* words = reinterpret_cast<jlong*>(pinned);  // NOLINT(performance-no-int-to-ptr)
    const jsize length = env->GetArrayLength(report);
    detail::wait_promptly(unbox<Device>(device), *reinterpret_cast<std::uint32_t*>(words + length));
    env->SetLongArrayRegion(report, 0, length, words);
  });
}

UPSWEEP_JNI(jint, NativeKernel, residentBlocks)
(JNIEnv* env, jclass, jlong kernel, jlong device, jint threads, jint shared_bytes) {
  return guarded(env, [&] {
    return static_cast<jint>(
        unbox<Kernel>(kernel).resident_blocks(unbox<Device>(device), threads, shared_bytes));
  });
}

}  // namespace upsweep::jni
