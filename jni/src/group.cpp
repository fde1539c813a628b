// Groups of devices, and their arrays and matrices.
#include "upsweep/group.hpp"

#include <utility>
#include <vector>

#include "device_lists.hpp"
#include "host_data.hpp"
#include "strings.hpp"

namespace upsweep::jni {
namespace {

/// Arrays that borrow the memory of NativeSpans.
template <class Parts>
Parts parts_of(JNIEnv* env, jobjectArray spans) {
  std::vector<Array> arrays;
  for (jsize i = 0; i < env->GetArrayLength(spans); ++i) {
    jobject span = checked(env, env->GetObjectArrayElement(spans, i));
    arrays.emplace_back(span_of(env, span));
    env->DeleteLocalRef(span);
  }
  return {std::move(arrays)};
}

}  // namespace

UPSWEEP_JNI(jintArray, NativeGroup, usableGpus)(JNIEnv* env, jclass) {
  return guarded(env, [&] {
    const std::vector<int>& gpus = survey_gpus().usable;
    jintArray array = checked(env, env->NewIntArray(static_cast<jsize>(gpus.size())));
    env->SetIntArrayRegion(array, 0, static_cast<jsize>(gpus.size()), gpus.data());
    return array;
  });
}

UPSWEEP_JNI(jlong, NativeGroup, group)
(JNIEnv* env, jclass, jlongArray devices, jdoubleArray weights) {
  return guarded(env, [&] {
    if (weights == nullptr) return box(DeviceGroup(devices_of(env, devices)));
    std::vector<double> numbers(env->GetArrayLength(weights));
    env->GetDoubleArrayRegion(weights, 0, static_cast<jsize>(numbers.size()), numbers.data());
    return box(DeviceGroup(devices_of(env, devices), numbers));
  });
}

UPSWEEP_JNI(void, NativeGroup, weights)(JNIEnv* env, jclass, jlong group, jdoubleArray result) {
  const std::vector<double>& weights = unbox<DeviceGroup>(group).weights();
  env->SetDoubleArrayRegion(result, 0, static_cast<jsize>(weights.size()), weights.data());
}

UPSWEEP_JNI(jlongArray, NativeGroup, split)(JNIEnv* env, jclass, jlong group, jlong length) {
  return guarded(env, [&] { return to_longs(env, unbox<DeviceGroup>(group).split(length)); });
}

UPSWEEP_JNI(void, NativeGroup, copy)
(JNIEnv* env, jclass, jlong group, jobjectArray source, jobjectArray destination) {
  guarded(env, [&] {
    auto copies = parts_of<ReplicatedArray>(env, destination);
    unbox<DeviceGroup>(group).copy(parts_of<PartitionedArray>(env, source), copies);
  });
}

UPSWEEP_JNI(void, NativeGroup, scan)
(JNIEnv* env, jclass, jlong group, jlong plan, jobjectArray data) {
  guarded(env, [&] {
    auto shares = parts_of<PartitionedArray>(env, data);
    unbox<DeviceGroup>(group).scan(config_of<ScanPlan>(plan), shares);
  });
}

UPSWEEP_JNI(void, NativeGroup, reduce)
(JNIEnv* env, jclass, jlong group, jlong plan, jobjectArray input, jobject result) {
  guarded(env, [&] {
    unbox<DeviceGroup>(group).reduce(config_of<ReducePlan>(plan),
                                     parts_of<PartitionedArray>(env, input), HostData(env, result));
  });
}

UPSWEEP_JNI(void, NativeGroup, sort)
(JNIEnv* env, jclass, jlong group, jlong plan, jobjectArray keys, jobjectArray values) {
  guarded(env, [&] {
    auto key_shares = parts_of<PartitionedArray>(env, keys);
    if (values == nullptr) {
      unbox<DeviceGroup>(group).sort(config_of<SortPlan>(plan), key_shares);
    } else {
      auto value_shares = parts_of<PartitionedArray>(env, values);
      unbox<DeviceGroup>(group).sort(config_of<SortPlan>(plan), key_shares, value_shares);
    }
  });
}

UPSWEEP_JNI(jlong, NativeGroup, csr)
(JNIEnv* env, jclass, jlong group, jlong rows, jlong columns, jobject row_offsets,
 jobject column_indices, jobject values) {
  return guarded(env, [&] {
    return box(PartitionedMatrix::from_csr(unbox<DeviceGroup>(group), rows, columns,
                                           HostData(env, row_offsets),
                                           HostData(env, column_indices), HostData(env, values)));
  });
}

UPSWEEP_JNI(jlong, NativeGroup, readMatrixMarket)
(JNIEnv* env, jclass, jlong group, jbyteArray path, jint type) {
  return guarded(env, [&] {
    return box(PartitionedMatrix::read_matrix_market(
        unbox<DeviceGroup>(group), from_java(env, path), static_cast<Type>(type)));
  });
}

UPSWEEP_JNI(jlongArray, NativeGroup, startsOfMatrix)(JNIEnv* env, jclass, jlong matrix) {
  return guarded(env, [&] { return to_longs(env, unbox<PartitionedMatrix>(matrix).starts()); });
}

UPSWEEP_JNI(jlong, NativeGroup, columnsOfMatrix)(JNIEnv*, jclass, jlong matrix) {
  return static_cast<jlong>(unbox<PartitionedMatrix>(matrix).shares().front().columns());
}

UPSWEEP_JNI(void, NativeGroup, multiply)
(JNIEnv* env, jclass, jlong matrix, jobjectArray x, jobjectArray y, jdouble alpha, jdouble beta) {
  guarded(env, [&] {
    auto shares = parts_of<PartitionedArray>(env, y);
    unbox<PartitionedMatrix>(matrix).multiply(parts_of<ReplicatedArray>(env, x), shares, alpha,
                                              beta);
  });
}

}  // namespace upsweep::jni
