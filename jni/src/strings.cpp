#include "strings.hpp"

#include <cstddef>

#include "entry.hpp"

namespace upsweep::jni {

jbyteArray bytes_to_java(JNIEnv* env, std::string_view text) {
  const auto length = static_cast<jsize>(text.size());
  jbyteArray bytes = checked(env, env->NewByteArray(length));
  env->SetByteArrayRegion(bytes, 0, length, reinterpret_cast<const jbyte*>(text.data()));
  return bytes;
}

jstring to_java(JNIEnv* env, std::string_view text) {
  jbyteArray bytes = bytes_to_java(env, text);
  jstring charset = checked(env, env->NewStringUTF("UTF-8"));
  jclass type = checked(env, env->FindClass("java/lang/String"));
  jmethodID constructor = checked(env, env->GetMethodID(type, "<init>", "([BLjava/lang/String;)V"));
  return static_cast<jstring>(checked(env, env->NewObject(type, constructor, bytes, charset)));
}

std::string from_java(JNIEnv* env, jbyteArray text) {
  const jsize length = env->GetArrayLength(text);
  std::string bytes(static_cast<std::size_t>(length), '\0');
  env->GetByteArrayRegion(text, 0, length, reinterpret_cast<jbyte*>(bytes.data()));
  return bytes;
}

std::vector<std::string> all_from_java(JNIEnv* env, jobjectArray texts) {
  std::vector<std::string> all;
  for (jsize i = 0; i < env->GetArrayLength(texts); ++i) {
    jobject text = checked(env, env->GetObjectArrayElement(texts, i));
    all.push_back(from_java(env, static_cast<jbyteArray>(text)));
    env->DeleteLocalRef(text);
  }
  return all;
}

}  // namespace upsweep::jni
