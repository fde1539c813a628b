// NVRTC has the device functions of these headers built in, but not the files, nor their constants.
#include "kernel/compiler.hpp"

namespace upsweep::detail {
namespace {

// The types are those of libcu++, which may define them too.
constexpr const char* kStdint = R"(
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned int uint32_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;
typedef long long intptr_t;
typedef unsigned long long uintptr_t;
#ifndef INT32_MAX
#define INT32_MAX 2147483647
#define INT32_MIN (-INT32_MAX - 1)
#define UINT32_MAX 4294967295U
#define INT64_MAX 9223372036854775807LL
#define INT64_MIN (-INT64_MAX - 1)
#define UINT64_MAX 18446744073709551615ULL
#endif
)";

constexpr const char* kLimits = R"(
#ifndef INT_MAX
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295U
#define LLONG_MAX 9223372036854775807LL
#define LLONG_MIN (-LLONG_MAX - 1)
#define ULLONG_MAX 18446744073709551615ULL
#endif
)";

constexpr const char* kFloat = R"(
#ifndef FLT_MAX
#define FLT_MAX 0x1.fffffep127f
#define FLT_MIN 0x1p-126f
#define FLT_EPSILON 0x1p-23f
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_MIN 0x1p-1022
#define DBL_EPSILON 0x1p-52
#endif
)";

constexpr const char* kMath = R"(
#ifndef M_PI
#define M_PI 3.141592653589793
#define M_E 2.718281828459045
#endif
#ifndef INFINITY
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)
#endif
)";

}  // namespace

void add_standard_headers(Source& source) {
  const auto add = [&](const char* text, std::initializer_list<const char*> names) {
    for (const char* name : names) source.headers.push_back({name, text});
  };
  add(kStdint, {"stdint.h", "cstdint"});
  add(kLimits, {"limits.h", "climits"});
  add(kFloat, {"float.h", "cfloat"});
  add(kMath, {"math.h", "cmath"});
  add("", {"assert.h", "cassert", "stddef.h", "cstddef", "stdio.h", "cstdio", "stdlib.h", "cstdlib",
           "cuda.h", "cuda_runtime.h", "device_launch_parameters.h"});
}

}  // namespace upsweep::detail
