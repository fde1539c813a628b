#include "entry.hpp"

#include <exception>
#include <new>

#include "strings.hpp"
#include "upsweep/errors.hpp"
#include "upsweep/kernel.hpp"
#include "upsweep/recording.hpp"
#include "upsweep/streaming.hpp"

namespace upsweep::jni {
namespace {

template <class Kind>
bool is(const std::exception& error) {
  return dynamic_cast<const Kind*>(&error) != nullptr;
}

const char* java_class_for(const std::exception& error) {
  if (is<InvalidArgument>(error)) return "java/lang/IllegalArgumentException";
  if (is<NotRecordable>(error)) return "java/lang/IllegalStateException";
  if (is<BadIndex>(error)) return "io/upsweep/BadIndexException";
  if (is<OutOfMemory>(error) || is<std::bad_alloc>(error)) return "io/upsweep/OutOfMemoryException";
  if (is<DeviceUnavailable>(error)) return "io/upsweep/DeviceUnavailableException";
  if (is<PartlyWritten>(error)) return "io/upsweep/PartlyWrittenException";
  if (is<DeviceLost>(error)) return "io/upsweep/DeviceLostException";
  if (is<CompileError>(error)) return "io/upsweep/CompileException";
  if (is<Cancelled>(error)) return "java/util/concurrent/CancellationException";
  if (is<FileError>(error)) return "java/io/IOException";
  return "io/upsweep/UpsweepException";
}

// Not ThrowNew, which takes only modified UTF-8: a message may quote any bytes of a file.
void raise(JNIEnv* env, const char* class_name, const char* message) noexcept {
  try {
    jstring text = to_java(env, message);
    jclass type = checked(env, env->FindClass(class_name));
    jmethodID constructor = checked(env, env->GetMethodID(type, "<init>", "(Ljava/lang/String;)V"));
    env->Throw(static_cast<jthrowable>(checked(env, env->NewObject(type, constructor, text))));
  } catch (const JavaExceptionPending&) {  // NOLINT(bugprone-empty-catch): Java gets that one
  }
}

}  // namespace

void raise_current_exception(JNIEnv* env) noexcept {
  if (env->ExceptionCheck() == JNI_TRUE) return;
  try {
    throw;
  } catch (const std::exception& error) {
    raise(env, java_class_for(error), error.what());
  } catch (...) {
    raise(env, "io/upsweep/UpsweepException", "an unknown error in native code");
  }
}

}  // namespace upsweep::jni
