/* The constants of CUDPP's hash tables. The tables themselves are not implemented. */
#ifndef UPSWEEP_CUDPP_HASH_H
#define UPSWEEP_CUDPP_HASH_H

#include "cudpp.h"

typedef enum CUDPPHashTableType {
  CUDPP_BASIC_HASH_TABLE,
  CUDPP_COMPACTING_HASH_TABLE,
  CUDPP_MULTIVALUE_HASH_TABLE,
  CUDPP_INVALID_HASH_TABLE
} CUDPPHashTableType;

typedef struct CUDPPHashTableConfig {
  CUDPPHashTableType type;
  unsigned int kInputSize;
  float space_usage;
} CUDPPHashTableConfig;

#define CUDPP_HASH_KEY_NOT_FOUND 0xFFFFFFFFU

#endif
