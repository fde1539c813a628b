// What the calls on several devices share.
#pragma once

#include <jni.h>

#include <vector>

#include "entry.hpp"
#include "handles.hpp"
#include "upsweep/device.hpp"

namespace upsweep::jni {

template <class Numbers>
jlongArray to_longs(JNIEnv* env, const Numbers& numbers) {
  const std::vector<jlong> longs(numbers.begin(), numbers.end());
  const auto length = static_cast<jsize>(longs.size());
  jlongArray array = checked(env, env->NewLongArray(length));
  env->SetLongArrayRegion(array, 0, length, longs.data());
  return array;
}

inline std::vector<Device> devices_of(JNIEnv* env, jlongArray handles) {
  std::vector<jlong> addresses(env->GetArrayLength(handles));
  env->GetLongArrayRegion(handles, 0, static_cast<jsize>(addresses.size()), addresses.data());
  std::vector<Device> devices;
  devices.reserve(addresses.size());
  for (const jlong address : addresses) devices.push_back(unbox<Device>(address));
  return devices;
}

/// Plans only carry their configurations here.
template <class Kind>
const auto& config_of(jlong plan) {
  return unbox<Kind>(plan).config();
}

}  // namespace upsweep::jni
