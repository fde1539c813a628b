// Sparse matrices.
#include <array>
#include <cstddef>

#include "entry.hpp"
#include "handles.hpp"
#include "heap_array.hpp"
#include "strings.hpp"
#include "upsweep/sparse_matrix.hpp"

namespace upsweep::jni {

namespace {

/// `arrays` are the row offsets or row indices, the column indices and the values.
template <class... Arrays>
jlong build(jlong device, bool csr, jlong rows, jlong columns, const Arrays&... arrays) {
  const auto& owner = unbox<Device>(device);
  return box(csr ? SparseMatrix::from_csr(owner, rows, columns, arrays...)
                 : SparseMatrix::from_coordinates(owner, rows, columns, arrays...));
}

}  // namespace

UPSWEEP_JNI(jlong, NativeMatrix, fromHeap)
(JNIEnv* env, jclass, jlong device, jboolean csr, jlong rows, jlong columns, jintArray row_array,
 jintArray column_indices, jint type, jarray values) {
  return guarded(env, [&] {
    return build(device, csr != 0, rows, columns, HeapArray(env, row_array, Type::i32),
                 HeapArray(env, column_indices, Type::i32),
                 HeapArray(env, values, static_cast<Type>(type)));
  });
}

UPSWEEP_JNI(jlong, NativeMatrix, fromDevice)
(JNIEnv* env, jclass, jlong device, jboolean csr, jlong rows, jlong columns, jobject row_array,
 jobject column_indices, jobject values) {
  return guarded(env, [&] {
    return build(device, csr != 0, rows, columns, span_of(env, row_array),
                 span_of(env, column_indices), span_of(env, values));
  });
}

UPSWEEP_JNI(jlong, NativeMatrix, transpose)(JNIEnv* env, jclass, jlong matrix) {
  return guarded(env, [&] { return box(unbox<SparseMatrix>(matrix).transpose()); });
}

UPSWEEP_JNI(jlong, NativeMatrix, readMatrixMarket)
(JNIEnv* env, jclass, jlong device, jbyteArray path, jint type) {
  return guarded(env, [&] {
    return box(SparseMatrix::read_matrix_market(unbox<Device>(device), from_java(env, path),
                                                static_cast<Type>(type)));
  });
}

UPSWEEP_JNI(void, NativeMatrix, shape)(JNIEnv* env, jclass, jlong matrix, jlongArray result) {
  const auto& a = unbox<SparseMatrix>(matrix);
  const std::array shape{a.rows(), a.columns(), a.entries()};
  env->SetLongArrayRegion(result, 0, shape.size(), reinterpret_cast<const jlong*>(shape.data()));
}

UPSWEEP_JNI(void, NativeMatrix, multiply)
(JNIEnv* env, jclass, jlong matrix, jobject x, jobject y, jdouble alpha, jdouble beta) {
  guarded(env, [&] {
    unbox<SparseMatrix>(matrix).multiply(span_of(env, x), span_of(env, y), alpha, beta);
  });
}

UPSWEEP_JNI(void, NativeMatrix, diagonal)(JNIEnv* env, jclass, jlong matrix, jobject output) {
  guarded(env, [&] { unbox<SparseMatrix>(matrix).diagonal(span_of(env, output)); });
}

UPSWEEP_JNI(void, NativeMatrix, rowOffsets)(JNIEnv* env, jclass, jlong matrix, jobject output) {
  guarded(env, [&] { unbox<SparseMatrix>(matrix).row_offsets(span_of(env, output)); });
}

UPSWEEP_JNI(void, NativeMatrix, columnIndices)(JNIEnv* env, jclass, jlong matrix, jobject output) {
  guarded(env, [&] { unbox<SparseMatrix>(matrix).column_indices(span_of(env, output)); });
}

UPSWEEP_JNI(void, NativeMatrix, values)(JNIEnv* env, jclass, jlong matrix, jobject output) {
  guarded(env, [&] { unbox<SparseMatrix>(matrix).values(span_of(env, output)); });
}

UPSWEEP_JNI(void, NativeMatrix, setValues)(JNIEnv* env, jclass, jlong matrix, jobject values) {
  guarded(env, [&] { unbox<SparseMatrix>(matrix).set_values(span_of(env, values)); });
}

UPSWEEP_JNI(void, NativeMatrix, setHeapValues)
(JNIEnv* env, jclass, jlong matrix, jint type, jarray values) {
  guarded(env, [&] {
    unbox<SparseMatrix>(matrix).set_values(HeapArray(env, values, static_cast<Type>(type)));
  });
}

UPSWEEP_JNI(jstring, NativeMatrix, layout)(JNIEnv* env, jclass, jlong matrix) {
  return guarded(env, [&] { return to_java(env, unbox<SparseMatrix>(matrix).layout()); });
}

UPSWEEP_JNI(jdouble, NativeMatrix, bytesPerEntry)(JNIEnv*, jclass, jlong matrix) {
  return unbox<SparseMatrix>(matrix).bytes_per_entry();
}

}  // namespace upsweep::jni
