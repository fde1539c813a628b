#include "legacy/marshal.hpp"

#include "strings.hpp"

namespace upsweep::jni {
namespace {

struct LocationFields {
  LocationFields(JNIEnv* env, jclass type)
      : holder(checked(env, env->GetFieldID(type, "holder", "Ljava/lang/Object;"))),
        offset(checked(env, env->GetFieldID(type, "offset", "J"))),
        bytes(checked(env, env->GetFieldID(type, "bytes", "J"))),
        read_only(checked(env, env->GetFieldID(type, "readOnly", "Z"))) {}

  jfieldID holder;
  jfieldID offset;
  jfieldID bytes;
  jfieldID read_only;
};

}  // namespace

JavaPointer::JavaPointer(JNIEnv* env, jobject location, const JavaPointer* sibling)
    : pointer_{.may_be_plain_memory = false} {
  static const LocationFields fields(env, env->GetObjectClass(location));
  holder_ = env->GetObjectField(location, fields.holder);
  const jlong offset = env->GetLongField(location, fields.offset);
  if (holder_ == nullptr) {
    pointer_.address = reinterpret_cast<const void*>(offset);
    return;
  }
  const jlong bytes = env->GetLongField(location, fields.bytes);
  pointer_.read_only = env->GetBooleanField(location, fields.read_only) == JNI_TRUE;
  if (const auto* start = static_cast<std::byte*>(env->GetDirectBufferAddress(holder_))) {
    pointer_.array = &buffer_.emplace(start + offset, bytes, Type::u8);
    pointer_.offset = reinterpret_cast<std::size_t>(start + offset);
  } else {
    pointer_.array = &array_.emplace(env, static_cast<jarray>(holder_), Type::u8, offset, bytes);
    const bool shared =
        sibling != nullptr && env->IsSameObject(holder_, sibling->holder_) == JNI_TRUE;
    pointer_.origin = shared ? sibling->holder_ : holder_;
    pointer_.offset = offset;
  }
}

void raise_coded(JNIEnv* env, int code, const char* cause) {
  jstring text = to_java(env, cause);
  jclass type = checked(env, env->FindClass("io/upsweep/internal/CodedFailure"));
  jmethodID constructor = checked(env, env->GetMethodID(type, "<init>", "(ILjava/lang/String;)V"));
  env->Throw(static_cast<jthrowable>(checked(env, env->NewObject(type, constructor, code, text))));
  throw JavaExceptionPending();
}

}  // namespace upsweep::jni
