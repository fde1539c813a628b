/* CUDPP's interface. C has the signatures of CUDPP 2.1 and later; C++ also those of 1.1.1 and 2.0.
 *
 * Data is in device memory, or in ordinary memory where there is no GPU. Work goes to the default
 * stream of the context that was current when the plan was made, and may still be running when a
 * call returns. Outputs come before inputs. Any thread may make any call. */
#ifndef UPSWEEP_CUDPP_H
#define UPSWEEP_CUDPP_H

#include <stdlib.h>

#define CUDPP_DLL __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

typedef enum CUDPPResult {
  CUDPP_SUCCESS = 0,
  /* Never created, already destroyed, or a library in place of a plan or the reverse. */
  CUDPP_ERROR_INVALID_HANDLE = 1,
  /* A bad configuration, pointer, count or index. */
  CUDPP_ERROR_ILLEGAL_CONFIGURATION = 2,
  /* A plan for another algorithm. */
  CUDPP_ERROR_INVALID_PLAN = 3,
  CUDPP_ERROR_INSUFFICIENT_RESOURCES = 4,
  /* The GPU failed or is unavailable, or the plan's context is gone. */
  CUDPP_ERROR_UNKNOWN = 9999
} CUDPPResult;

/* Without options, scans are forward and inclusive, and sorts ascend. */
typedef enum CUDPPOption {
  CUDPP_OPTION_FORWARD = 0x1,
  CUDPP_OPTION_BACKWARD = 0x2,
  CUDPP_OPTION_EXCLUSIVE = 0x4,
  CUDPP_OPTION_INCLUSIVE = 0x8,
  CUDPP_OPTION_CTA_LOCAL = 0x10, /* has no effect */
  CUDPP_OPTION_KEYS_ONLY = 0x20,
  CUDPP_OPTION_KEY_VALUE_PAIRS = 0x40
} CUDPPOption;

typedef enum CUDPPDatatype {
  CUDPP_CHAR,
  CUDPP_UCHAR,
  CUDPP_SHORT,
  CUDPP_USHORT,
  CUDPP_INT,
  CUDPP_UINT,
  CUDPP_FLOAT,
  CUDPP_DOUBLE,
  CUDPP_LONGLONG,
  CUDPP_ULONGLONG,
  CUDPP_DATATYPE_INVALID
} CUDPPDatatype;

typedef enum CUDPPOperator {
  CUDPP_ADD,
  CUDPP_MULTIPLY,
  CUDPP_MIN,
  CUDPP_MAX,
  CUDPP_OPERATOR_INVALID
} CUDPPOperator;

/* Planning an algorithm that has no function below gives CUDPP_ERROR_ILLEGAL_CONFIGURATION. */
typedef enum CUDPPAlgorithm {
  CUDPP_SCAN,
  CUDPP_SEGMENTED_SCAN,
  CUDPP_COMPACT,
  CUDPP_REDUCE,
  CUDPP_SORT_RADIX,
  CUDPP_SORT_MERGE,
  CUDPP_SORT_STRING,
  CUDPP_SPMVMULT,
  CUDPP_RAND_MD5,
  CUDPP_TRIDIAGONAL,
  CUDPP_COMPRESS,
  CUDPP_LISTRANK,
  CUDPP_BWT,
  CUDPP_MTF,
  CUDPP_SA,
  CUDPP_MULTISPLIT,
  CUDPP_ALGORITHM_INVALID
} CUDPPAlgorithm;

typedef enum CUDPPBucketMapper {
  CUDPP_LSB_BUCKET_MAPPER,
  CUDPP_MSB_BUCKET_MAPPER,
  CUDPP_DEFAULT_BUCKET_MAPPER,
  CUDPP_CUSTOM_BUCKET_MAPPER
} CUDPPBucketMapper;

/* Fields that the algorithm does not use may hold anything. */
typedef struct CUDPPConfiguration {
  CUDPPAlgorithm algorithm;
  CUDPPOperator op;
  CUDPPDatatype datatype;
  unsigned int options;
  CUDPPBucketMapper bucket_mapper;
} CUDPPConfiguration;

/* A value is never given out twice. A call that fails to create one sets CUDPP_INVALID_HANDLE. */
typedef size_t CUDPPHandle;
#define CUDPP_INVALID_HANDLE 0xC0DABAD1

/* Upsweep's addition: why this thread's latest failed call failed. Valid until the next does. */
CUDPP_DLL const char* cudppGetLastErrorMessage(void);

CUDPP_DLL CUDPPResult cudppCreate(CUDPPHandle* theCudpp);
/* The library's plans stay usable until they are destroyed. */
CUDPP_DLL CUDPPResult cudppDestroy(CUDPPHandle theCudpp);

/* Reserves scratch for `rows` rows of `n` elements; a longer run grows the plan. `rowPitch` counts
 * elements, and serves cudppMultiScan. */
CUDPP_DLL CUDPPResult cudppPlan(CUDPPHandle theCudpp, CUDPPHandle* plan, CUDPPConfiguration config,
                                size_t n, size_t rows, size_t rowPitch);
CUDPP_DLL CUDPPResult cudppDestroyPlan(CUDPPHandle plan);

CUDPP_DLL CUDPPResult cudppScan(CUDPPHandle plan, void* out, const void* in, size_t n);
/* Scans each of `numRows` rows of `n` elements by itself. */
CUDPP_DLL CUDPPResult cudppMultiScan(CUDPPHandle plan, void* out, const void* in, size_t n,
                                     size_t numRows);
/* A non-zero flag marks the lowest index of a segment, in both directions. */
CUDPP_DLL CUDPPResult cudppSegmentedScan(CUDPPHandle plan, void* out, const void* in,
                                         const unsigned int* flags, size_t n);
/* `numValid` is in device memory too, and gets 32 bits if its allocation holds no more. `out` need
 * only hold the elements that are kept. */
CUDPP_DLL CUDPPResult cudppCompact(CUDPPHandle plan, void* out, size_t* numValid, const void* in,
                                   const unsigned int* isValid, size_t n);
CUDPP_DLL CUDPPResult cudppReduce(CUDPPHandle plan, void* out, const void* in, size_t n);

/* Both sort in place and stably. Values have 32 bits. */
CUDPP_DLL CUDPPResult cudppRadixSort(CUDPPHandle plan, void* keys, void* values, size_t n);
CUDPP_DLL CUDPPResult cudppMergeSort(CUDPPHandle plan, void* keys, void* values, size_t n);

/* Copies a zero-based CSR matrix from host memory. Reads `rows` entries of `rowIndices`. */
CUDPP_DLL CUDPPResult cudppSparseMatrix(CUDPPHandle theCudpp, CUDPPHandle* matrix,
                                        CUDPPConfiguration config, size_t nnz, size_t rows,
                                        const void* A, const unsigned int* rowIndices,
                                        const unsigned int* indices);
CUDPP_DLL CUDPPResult cudppDestroySparseMatrix(CUDPPHandle matrix);
/* y = A x, where x reaches the highest column index. */
CUDPP_DLL CUDPPResult cudppSparseMatrixVectorMultiply(CUDPPHandle matrix, void* y, const void* x);

/* Writes `n` 32-bit words: the same ones on every call, until the seed changes. */
CUDPP_DLL CUDPPResult cudppRand(CUDPPHandle plan, void* out, size_t n);
CUDPP_DLL CUDPPResult cudppRandSeed(CUDPPHandle plan, unsigned int seed);

#ifdef __cplusplus
}

/* Named, because some programs include this file inside extern "C". */
extern "C++" {

/* CUDPP 1.1.1 has no library handle. */
CUDPP_DLL CUDPPResult cudppPlan(CUDPPHandle* plan, CUDPPConfiguration config, size_t n, size_t rows,
                                size_t rowPitch);
CUDPP_DLL CUDPPResult cudppSparseMatrix(CUDPPHandle* matrix, CUDPPConfiguration config, size_t nnz,
                                        size_t rows, const void* A, const unsigned int* rowIndices,
                                        const unsigned int* indices);
/* CUDPP 1.1.1: always ascends. `keyBits` promises that integer keys fit in that many low bits. */
CUDPP_DLL CUDPPResult cudppSort(CUDPPHandle plan, void* keys, void* values, int keyBits, size_t n);
/* CUDPP 2.0's name for cudppRadixSort. */
CUDPP_DLL CUDPPResult cudppSort(CUDPPHandle plan, void* keys, void* values, size_t n);
}
#endif

#endif
