// The native methods of NativeDriver and NativeNvrtc.
#include <array>
#include <deque>
#include <vector>

#include "cudart/driver_api.hpp"
#include "legacy/marshal.hpp"
#include "strings.hpp"

namespace {

using namespace upsweep;
using namespace upsweep::cudart;
using namespace upsweep::jni;

template <class Body>
auto call(JNIEnv* env, const Body& body) {
  return guarded_with_code(env, status_of, [&] { return body(DriverApi::get()); });
}

int nvrtc_result_of(const std::exception& error) {
  constexpr int kOutOfMemory = 1;
  constexpr int kInvalidInput = 3;
  constexpr int kInternalError = 11;
  if (const auto* failure = dynamic_cast<const detail::NvrtcFailure*>(&error)) return failure->code;
  if (is_one_of<OutOfMemory, std::bad_alloc>(error)) return kOutOfMemory;
  return is_one_of<InvalidArgument>(error) ? kInvalidInput : kInternalError;
}

jobjectArray all_to_java(JNIEnv* env, const std::vector<std::string>& parts) {
  jclass type = checked(env, env->FindClass("[B"));
  const auto count = static_cast<jsize>(parts.size());
  jobjectArray all = checked(env, env->NewObjectArray(count, type, nullptr));
  for (jsize i = 0; i < count; ++i) {
    jbyteArray bytes = bytes_to_java(env, parts[i]);
    env->SetObjectArrayElement(all, i, bytes);
    env->DeleteLocalRef(bytes);
  }
  return all;
}

}  // namespace

UPSWEEP_JNI(void, NativeDriver, requireGpu)(JNIEnv* env, jclass) {
  call(env, [](DriverApi&) {});
}

UPSWEEP_JNI(void, NativeDriver, requireContext)(JNIEnv* env, jclass) {
  call(env, [](DriverApi& cuda) { cuda.require_context(); });
}

UPSWEEP_JNI(jlong, NativeDriver, createContext)(JNIEnv* env, jclass, jint device, jint flags) {
  return call(env, [&](DriverApi& cuda) { return cuda.create_context(device, flags); });
}

UPSWEEP_JNI(jlong, NativeDriver, primaryContext)(JNIEnv* env, jclass, jint device) {
  return call(env, [&](DriverApi& cuda) { return cuda.primary_context(device); });
}

UPSWEEP_JNI(void, NativeDriver, destroyContext)(JNIEnv* env, jclass, jlong context) {
  call(env, [&](DriverApi& cuda) { cuda.destroy_context(context); });
}

UPSWEEP_JNI(jlong, NativeDriver, currentContext)(JNIEnv* env, jclass) {
  return call(env, [](DriverApi& cuda) { return cuda.current_context(); });
}

UPSWEEP_JNI(void, NativeDriver, setCurrentContext)(JNIEnv* env, jclass, jlong context) {
  call(env, [&](DriverApi& cuda) { cuda.set_current_context(context); });
}

UPSWEEP_JNI(void, NativeDriver, pushContext)(JNIEnv* env, jclass, jlong context) {
  call(env, [&](DriverApi& cuda) { cuda.push_context(context); });
}

UPSWEEP_JNI(jlong, NativeDriver, popContext)(JNIEnv* env, jclass) {
  return call(env, [](DriverApi& cuda) { return cuda.pop_context(); });
}

UPSWEEP_JNI(jlong, NativeDriver, loadModule)(JNIEnv* env, jclass, jbyteArray image) {
  return call(env, [&](DriverApi& cuda) { return cuda.load_module(from_java(env, image)); });
}

UPSWEEP_JNI(void, NativeDriver, unloadModule)(JNIEnv* env, jclass, jlong module) {
  call(env, [&](DriverApi& cuda) { cuda.unload_module(module); });
}

UPSWEEP_JNI(jlong, NativeDriver, function)(JNIEnv* env, jclass, jlong module, jbyteArray symbol) {
  return call(env, [&](DriverApi& cuda) { return cuda.function(module, from_java(env, symbol)); });
}

UPSWEEP_JNI(void, NativeDriver, variable)
(JNIEnv* env, jclass, jlong module, jbyteArray symbol, jlongArray result) {
  call(env, [&](DriverApi& cuda) {
    const Span found = cuda.variable(module, from_java(env, symbol));
    const std::array values{reinterpret_cast<jlong>(found.data), static_cast<jlong>(found.bytes())};
    env->SetLongArrayRegion(result, 0, values.size(), values.data());
  });
}

UPSWEEP_JNI(void, NativeDriver, launch)
(JNIEnv* env, jclass, jlong function, jintArray shape, jlong stream, jobjectArray locations) {
  call(env, [&](DriverApi& cuda) {
    std::array<std::uint32_t, 7> n{};
    env->GetIntArrayRegion(shape, 0, n.size(), reinterpret_cast<jint*>(n.data()));
    const jsize count = env->GetArrayLength(locations);
    checked(env, env->EnsureLocalCapacity((2 * count) + 8));
    std::deque<JavaPointer> owners;
    std::vector<Pointer> arguments;
    arguments.reserve(count);
    for (jsize i = 0; i < count; ++i) {
      arguments.push_back(owners.emplace_back(env, env->GetObjectArrayElement(locations, i)));
    }
    cuda.launch(function, {{n[0], n[1], n[2]}, {n[3], n[4], n[5]}, n[6]}, stream, arguments);
  });
}

UPSWEEP_JNI(void, NativeDriver, fillWords)(JNIEnv* env, jclass, jobject to, jint word,
                                           jlong count) {
  call(env, [&](DriverApi& cuda) { cuda.fill_words(JavaPointer(env, to), word, count); });
}

UPSWEEP_JNI(jint, NativeNvrtc, version)(JNIEnv* env, jclass) {
  return guarded_with_code(env, nvrtc_result_of, [] { return detail::Nvrtc::get().version(); });
}

UPSWEEP_JNI(void, NativeNvrtc, preferToolkit)(JNIEnv* env, jclass, jbyteArray root) {
  guarded(env, [&] { detail::Nvrtc::prefer_toolkit(from_java(env, root)); });
}

UPSWEEP_JNI(jobjectArray, NativeNvrtc, compile)
(JNIEnv* env, jclass, jbyteArray text, jbyteArray file_name, jobjectArray header_names,
 jobjectArray headers, jobjectArray options, jobjectArray names, jboolean like_nvcc) {
  return guarded_with_code(env, nvrtc_result_of, [&] {
    detail::Source source{from_java(env, text),
                          from_java(env, file_name),
                          {},
                          all_from_java(env, options),
                          all_from_java(env, names)};
    const std::vector<std::string> texts = all_from_java(env, headers);
    for (const std::string& name : all_from_java(env, header_names)) {
      source.headers.push_back({name, texts.at(source.headers.size())});
    }
    const auto code = (like_nvcc == JNI_TRUE ? compile_like_nvcc : compile_for_nvrtc_api)(source);
    std::vector<std::string> parts{code->log, code->ptx, code->cubin};
    parts.insert(parts.end(), code->symbols.begin(), code->symbols.end());
    return all_to_java(env, parts);
  });
}
