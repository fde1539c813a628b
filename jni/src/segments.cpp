// The relatives of scan, reduce and compact.
#include "entry.hpp"
#include "handles.hpp"
#include "upsweep/compact.hpp"
#include "upsweep/reduce.hpp"
#include "upsweep/scan.hpp"

namespace upsweep::jni {
namespace {

/// Calls a method of the plan with the given NativeSpans.
template <class Kind, class Method, class... Spans>
void call(JNIEnv* env, jlong plan, Method Kind::* method, Spans... spans) {
  guarded(env, [&] { (unbox<Kind>(plan).*method)(span_of(env, spans)...); });
}

}  // namespace

UPSWEEP_JNI(void, NativeSegments, scanByKey)
(JNIEnv* env, jclass, jlong plan, jobject keys, jobject input, jobject output) {
  call(env, plan, &ScanPlan::run_by_key, keys, input, output);
}

UPSWEEP_JNI(void, NativeSegments, reduceByOffsets)
(JNIEnv* env, jclass, jlong plan, jobject input, jobject offsets, jobject results) {
  call(env, plan, &ReducePlan::run_by_offsets, input, offsets, results);
}

UPSWEEP_JNI(void, NativeSegments, reduceByKey)
(JNIEnv* env, jclass, jlong plan, jobject keys, jobject input, jobject unique_keys, jobject results,
 jobject count) {
  call(env, plan, &ReducePlan::run_by_key, keys, input, unique_keys, results, count);
}

UPSWEEP_JNI(void, NativeSegments, indices)
(JNIEnv* env, jclass, jlong plan, jobject flags, jobject indices, jobject count) {
  call(env, plan, &CompactPlan::run_indices, flags, indices, count);
}

UPSWEEP_JNI(void, NativeSegments, partition)
(JNIEnv* env, jclass, jlong plan, jobject input, jobject flags, jobject kept, jobject rest,
 jobject count) {
  call(env, plan, &CompactPlan::partition, input, flags, kept, rest, count);
}

UPSWEEP_JNI(void, NativeSegments, unique)
(JNIEnv* env, jclass, jlong plan, jobject input, jobject output, jobject count) {
  call(env, plan, &CompactPlan::unique, input, output, count);
}

UPSWEEP_JNI(void, NativeSegments, runLengthEncode)
(JNIEnv* env, jclass, jlong plan, jobject input, jobject values, jobject lengths, jobject count) {
  call(env, plan, &CompactPlan::run_length_encode, input, values, lengths, count);
}

}  // namespace upsweep::jni
