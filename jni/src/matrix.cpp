// Sparse matrices.
#include <array>
#include <cstddef>

#include "entry.hpp"
#include "handles.hpp"
#include "heap_array.hpp"
#include "strings.hpp"
#include "upsweep/sparse_matrix.hpp"

namespace upsweep::jni {

UPSWEEP_JNI(jlong, NativeMatrix, fromCsr)
(JNIEnv* env, jclass, jlong device, jlong rows, jlong columns, jintArray row_offsets,
 jintArray column_indices, jint type, jarray values) {
  return guarded(env, [&] {
    return box(SparseMatrix::from_csr(
        unbox<Device>(device), static_cast<std::size_t>(rows), static_cast<std::size_t>(columns),
        HeapArray(env, row_offsets, Type::i32), HeapArray(env, column_indices, Type::i32),
        HeapArray(env, values, static_cast<Type>(type))));
  });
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

}  // namespace upsweep::jni
