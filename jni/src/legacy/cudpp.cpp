// The native methods of NativeCudpp.
#include "cudpp/api.hpp"
#include "legacy/marshal.hpp"

namespace {

namespace api = upsweep::cudpp;
using upsweep::jni::JavaPointer;

template <class Body>
auto call(JNIEnv* env, const Body& body) {
  return upsweep::jni::guarded_with_code(env, api::result_of, body);
}

}  // namespace

UPSWEEP_JNI(jlong, NativeCudpp, createLibrary)(JNIEnv* env, jclass) {
  return call(env, api::create_library);
}

UPSWEEP_JNI(void, NativeCudpp, checkLibrary)(JNIEnv* env, jclass, jlong library) {
  call(env, [&] { api::check_library(library); });
}

UPSWEEP_JNI(void, NativeCudpp, destroyLibrary)(JNIEnv* env, jclass, jlong library) {
  call(env, [&] { api::destroy_library(library); });
}

UPSWEEP_JNI(jlong, NativeCudpp, createPlan)
(JNIEnv* env, jclass, jint algorithm, jint op, jint datatype, jint options, jlong n, jlong rows,
 jlong row_pitch) {
  const api::Config config{algorithm, op, datatype, static_cast<unsigned>(options)};
  return call(env, [&] { return api::create_plan(config, n, rows, row_pitch); });
}

UPSWEEP_JNI(void, NativeCudpp, destroyPlan)(JNIEnv* env, jclass, jlong plan) {
  call(env, [&] { api::destroy_plan(plan); });
}

UPSWEEP_JNI(jlong, NativeCudpp, createMatrix)
(JNIEnv* env, jclass, jint algorithm, jint datatype, jlong entries, jlong rows, jobject values,
 jobject row_starts, jobject columns) {
  return call(env, [&] {
    return api::create_matrix({algorithm, 0, datatype, 0}, entries, rows, JavaPointer(env, values),
                              JavaPointer(env, row_starts), JavaPointer(env, columns));
  });
}

UPSWEEP_JNI(void, NativeCudpp, destroyMatrix)(JNIEnv* env, jclass, jlong matrix) {
  call(env, [&] { api::destroy_matrix(matrix); });
}

UPSWEEP_JNI(void, NativeCudpp, multiply)(JNIEnv* env, jclass, jlong matrix, jobject y, jobject x) {
  call(env, [&] { api::multiply(matrix, JavaPointer(env, y), JavaPointer(env, x)); });
}

UPSWEEP_JNI(void, NativeCudpp, scan)
(JNIEnv* env, jclass, jlong plan, jobject out, jobject in, jlong n, jlong rows) {
  call(env, [&] { api::scan(plan, JavaPointer(env, out), JavaPointer(env, in), n, rows); });
}

UPSWEEP_JNI(void, NativeCudpp, segmentedScan)
(JNIEnv* env, jclass, jlong plan, jobject out, jobject in, jobject flags, jlong n) {
  call(env, [&] {
    api::segmented_scan(plan, JavaPointer(env, out), JavaPointer(env, in), JavaPointer(env, flags),
                        n);
  });
}

UPSWEEP_JNI(void, NativeCudpp, compact)
(JNIEnv* env, jclass, jlong plan, jobject out, jobject count, jobject in, jobject flags, jlong n) {
  call(env, [&] {
    api::compact(plan, JavaPointer(env, out), JavaPointer(env, count), JavaPointer(env, in),
                 JavaPointer(env, flags), n);
  });
}

UPSWEEP_JNI(void, NativeCudpp, reduce)
(JNIEnv* env, jclass, jlong plan, jobject out, jobject in, jlong n) {
  call(env, [&] { api::reduce(plan, JavaPointer(env, out), JavaPointer(env, in), n); });
}

UPSWEEP_JNI(void, NativeCudpp, sort)
(JNIEnv* env, jclass, jlong plan, jboolean merge, jobject keys, jobject values, jlong n) {
  const CUDPPAlgorithm algorithm = merge == JNI_TRUE ? CUDPP_SORT_MERGE : CUDPP_SORT_RADIX;
  call(env, [&] {
    const JavaPointer sorted(env, keys);
    api::sort(plan, algorithm, sorted, JavaPointer(env, values, &sorted), n);
  });
}

UPSWEEP_JNI(void, NativeCudpp, sortByBits)
(JNIEnv* env, jclass, jlong plan, jobject keys, jobject values, jint key_bits, jlong n) {
  call(env, [&] {
    const JavaPointer sorted(env, keys);
    api::sort_by_bits(plan, sorted, JavaPointer(env, values, &sorted), key_bits, n);
  });
}

UPSWEEP_JNI(void, NativeCudpp, random)(JNIEnv* env, jclass, jlong plan, jobject out, jlong n) {
  call(env, [&] { api::random(plan, JavaPointer(env, out), n); });
}

UPSWEEP_JNI(void, NativeCudpp, seedRandom)(JNIEnv* env, jclass, jlong plan, jint seed) {
  call(env, [&] { api::seed_random(plan, seed); });
}
