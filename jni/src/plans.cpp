// The primitives on arrays: one function to plan each, and one for each way to run it.
#include <cstddef>
#include <cstdint>

#include "entry.hpp"
#include "handles.hpp"
#include "heap_array.hpp"
#include "host_data.hpp"
#include "scan/cpu/short_scan.hpp"
#include "select/cpu/short_top_k.hpp"
#include "sort/cpu/short_sort.hpp"
#include "upsweep/upsweep.hpp"

namespace upsweep::jni {
namespace {

template <class Kind, class Config>
jlong make_plan(JNIEnv* env, jlong device, const Config& config, jlong capacity) {
  return guarded(env, [&] {
    return box(Kind(unbox<Device>(device), config, static_cast<std::size_t>(capacity)));
  });
}

/// Calls the plan's `run` with the given NativeSpans.
template <class Kind, class... Spans>
void run_plan(JNIEnv* env, jlong plan, Spans... spans) {
  guarded(env, [&] { unbox<Kind>(plan).run(span_of(env, spans)...); });
}

/// Calls the `run` that reads heap keys and writes an int[] of indices.
template <class Kind>
void find_heap_indices(JNIEnv* env, jlong plan, jarray keys, jarray indices) {
  guarded(env, [&] {
    const auto& finder = unbox<Kind>(plan);
    finder.run(HeapArray(env, keys, finder.config().key_type), HeapArray(env, indices, Type::i32));
  });
}

}  // namespace

UPSWEEP_JNI(jlong, NativePlans, planScan)
(JNIEnv* env, jclass, jlong device, jint type, jint op, jboolean exclusive, jboolean backward,
 jlong capacity) {
  const ScanConfig config{.type = static_cast<Type>(type),
                          .op = static_cast<Op>(op),
                          .exclusive = exclusive == JNI_TRUE,
                          .backward = backward == JNI_TRUE};
  return make_plan<ScanPlan>(env, device, config, capacity);
}

UPSWEEP_JNI(void, NativePlans, scan)(JNIEnv* env, jclass, jlong plan, jobject input,
                                     jobject output) {
  run_plan<ScanPlan>(env, plan, input, output);
}

UPSWEEP_JNI(void, NativePlans, scanRows)
(JNIEnv* env, jclass, jlong plan, jobject input, jlong count, jlong length, jlong pitch,
 jobject output) {
  const Rows rows{.count = static_cast<std::size_t>(count),
                  .length = static_cast<std::size_t>(length),
                  .pitch = static_cast<std::size_t>(pitch)};
  guarded(env,
          [&] { unbox<ScanPlan>(plan).run_rows(span_of(env, input), rows, span_of(env, output)); });
}

UPSWEEP_JNI(void, NativePlans, scanByFlags)
(JNIEnv* env, jclass, jlong plan, jobject input, jobject flags, jobject output) {
  guarded(env, [&] {
    unbox<ScanPlan>(plan).run_by_flags(span_of(env, input), span_of(env, flags),
                                       span_of(env, output));
  });
}

UPSWEEP_JNI(void, NativePlans, scanByOffsets)
(JNIEnv* env, jclass, jlong plan, jobject input, jobject offsets, jobject output) {
  guarded(env, [&] {
    unbox<ScanPlan>(plan).run_by_offsets(span_of(env, input), span_of(env, offsets),
                                         span_of(env, output));
  });
}

UPSWEEP_JNI(void, NativePlans, scanHost)(JNIEnv* env, jclass, jlong plan, jobject data) {
  guarded(env, [&] { unbox<ScanPlan>(plan).run(HostData(env, data)); });
}

UPSWEEP_JNI(void, NativePlans, shortScan)
(JNIEnv* env, jclass, jarray data, jint first, jint length, jint type, jint op,
 jboolean exclusive) {
  guarded(env, [&] {
    detail::short_scan(HeapArray(env, data, static_cast<Type>(type), first, length),
                       static_cast<Op>(op), exclusive == JNI_TRUE);
  });
}

UPSWEEP_JNI(jlong, NativePlans, planSort)
(JNIEnv* env, jclass, jlong device, jint key_type, jint value_bytes, jboolean descending,
 jint key_bits, jlong capacity) {
  const SortConfig config{.key_type = static_cast<Type>(key_type),
                          .value_bytes = static_cast<std::size_t>(value_bytes),
                          .descending = descending == JNI_TRUE,
                          .key_bits = key_bits};
  return make_plan<SortPlan>(env, device, config, capacity);
}

UPSWEEP_JNI(void, NativePlans, sort)
(JNIEnv* env, jclass, jlong plan, jobject keys, jobject sorted_keys) {
  run_plan<SortPlan>(env, plan, keys, sorted_keys);
}

UPSWEEP_JNI(void, NativePlans, sortPairs)
(JNIEnv* env, jclass, jlong plan, jobject keys, jobject values, jobject sorted_keys,
 jobject sorted_values) {
  run_plan<SortPlan>(env, plan, keys, values, sorted_keys, sorted_values);
}

UPSWEEP_JNI(void, NativePlans, sortByOffsets)
(JNIEnv* env, jclass, jlong plan, jobject keys, jobject offsets, jobject sorted_keys) {
  guarded(env, [&] {
    unbox<SortPlan>(plan).run_by_offsets(span_of(env, keys), span_of(env, offsets),
                                         span_of(env, sorted_keys));
  });
}

UPSWEEP_JNI(void, NativePlans, sortPairsByOffsets)
(JNIEnv* env, jclass, jlong plan, jobject keys, jobject values, jobject offsets,
 jobject sorted_keys, jobject sorted_values) {
  guarded(env, [&] {
    unbox<SortPlan>(plan).run_by_offsets(span_of(env, keys), span_of(env, values),
                                         span_of(env, offsets), span_of(env, sorted_keys),
                                         span_of(env, sorted_values));
  });
}

UPSWEEP_JNI(void, NativePlans, sortHost)(JNIEnv* env, jclass, jlong plan, jobject keys) {
  guarded(env, [&] { unbox<SortPlan>(plan).run(HostData(env, keys)); });
}

UPSWEEP_JNI(jboolean, NativePlans, tryShortSort)
(JNIEnv* env, jclass, jarray keys, jint first, jint length, jint type) {
  return guarded(env, [&] {
    return detail::try_short_sort(HeapArray(env, keys, static_cast<Type>(type), first, length));
  });
}

UPSWEEP_JNI(void, NativePlans, sortHostPairs)
(JNIEnv* env, jclass, jlong plan, jobject keys, jobject values) {
  guarded(env, [&] { unbox<SortPlan>(plan).run(HostData(env, keys), HostData(env, values)); });
}

UPSWEEP_JNI(jlong, NativePlans, planArgsort)
(JNIEnv* env, jclass, jlong device, jint key_type, jboolean descending, jint index_type,
 jlong capacity) {
  const ArgsortConfig config{.key_type = static_cast<Type>(key_type),
                             .descending = descending == JNI_TRUE,
                             .index_type = static_cast<Type>(index_type)};
  return make_plan<ArgsortPlan>(env, device, config, capacity);
}

UPSWEEP_JNI(void, NativePlans, argsort)
(JNIEnv* env, jclass, jlong plan, jobject keys, jobject indices) {
  run_plan<ArgsortPlan>(env, plan, keys, indices);
}

UPSWEEP_JNI(void, NativePlans, argsortHeap)
(JNIEnv* env, jclass, jlong plan, jarray keys, jarray indices) {
  find_heap_indices<ArgsortPlan>(env, plan, keys, indices);
}

UPSWEEP_JNI(jlong, NativePlans, planTopK)
(JNIEnv* env, jclass, jlong device, jint key_type, jlong k, jboolean smallest, jint index_type,
 jlong capacity) {
  const TopKConfig config{.key_type = static_cast<Type>(key_type),
                          .k = static_cast<std::size_t>(k),
                          .smallest = smallest == JNI_TRUE,
                          .index_type = static_cast<Type>(index_type)};
  return make_plan<TopKPlan>(env, device, config, capacity);
}

UPSWEEP_JNI(void, NativePlans, topK)
(JNIEnv* env, jclass, jlong plan, jobject keys, jobject top_keys, jobject indices) {
  run_plan<TopKPlan>(env, plan, keys, top_keys, indices);
}

UPSWEEP_JNI(void, NativePlans, topKByOffsets)
(JNIEnv* env, jclass, jlong plan, jobject keys, jobject offsets, jobject top_keys,
 jobject indices) {
  guarded(env, [&] {
    unbox<TopKPlan>(plan).run_by_offsets(span_of(env, keys), span_of(env, offsets),
                                         span_of(env, top_keys), span_of(env, indices));
  });
}

UPSWEEP_JNI(void, NativePlans, topKHeap)
(JNIEnv* env, jclass, jlong plan, jarray keys, jarray indices) {
  find_heap_indices<TopKPlan>(env, plan, keys, indices);
}

UPSWEEP_JNI(jboolean, NativePlans, tryShortTopK)
(JNIEnv* env, jclass, jarray keys, jint length, jint type, jarray indices, jint k) {
  return guarded(env, [&] {
    return detail::try_short_top_k(HeapArray(env, keys, static_cast<Type>(type), 0, length),
                                   HeapArray(env, indices, Type::i32, 0, k));
  });
}

UPSWEEP_JNI(jlong, NativePlans, planReduce)
(JNIEnv* env, jclass, jlong device, jint type, jint op, jlong capacity) {
  const ReduceConfig config{.type = static_cast<Type>(type), .op = static_cast<Op>(op)};
  return make_plan<ReducePlan>(env, device, config, capacity);
}

UPSWEEP_JNI(void, NativePlans, reduce)
(JNIEnv* env, jclass, jlong plan, jobject input, jobject result) {
  run_plan<ReducePlan>(env, plan, input, result);
}

UPSWEEP_JNI(jlong, NativePlans, planCompact)
(JNIEnv* env, jclass, jlong device, jint type, jboolean backward, jlong capacity) {
  const CompactConfig config{.type = static_cast<Type>(type), .backward = backward == JNI_TRUE};
  return make_plan<CompactPlan>(env, device, config, capacity);
}

UPSWEEP_JNI(void, NativePlans, compact)
(JNIEnv* env, jclass, jlong plan, jobject input, jobject flags, jobject output, jobject count) {
  run_plan<CompactPlan>(env, plan, input, flags, output, count);
}

UPSWEEP_JNI(void, NativePlans, randomMd5)
(JNIEnv* env, jclass, jlong device, jint seed, jobject output) {
  guarded(env, [&] {
    random_md5(unbox<Device>(device), static_cast<std::uint32_t>(seed), span_of(env, output));
  });
}

}  // namespace upsweep::jni
