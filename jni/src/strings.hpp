// Text between Java and C++.
#pragma once

#include <jni.h>

#include <string>
#include <string_view>
#include <vector>

namespace upsweep::jni {

jbyteArray bytes_to_java(JNIEnv* env, std::string_view text);

/// Reads `text` as UTF-8; bytes that are not become replacement characters.
jstring to_java(JNIEnv* env, std::string_view text);

/// Java encodes what it sends, because only it knows whether that is text or a file's name.
std::string from_java(JNIEnv* env, jbyteArray text);

/// The same for each element of a byte[][].
std::vector<std::string> all_from_java(JNIEnv* env, jobjectArray texts);

}  // namespace upsweep::jni
