// The instruction sets that the scan family is compiled for. Precedes every Highway header.
#pragma once

// The first group adds build time and no instruction that this code uses. The others have vectors
// whose size is unknown when compiling.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2 | HWY_ALL_SVE | HWY_RVV)
