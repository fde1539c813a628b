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
namespace std {
using ::int8_t; using ::int16_t; using ::int32_t; using ::int64_t; using ::intptr_t;
using ::uint8_t; using ::uint16_t; using ::uint32_t; using ::uint64_t; using ::uintptr_t;
using ::size_t;
}
#ifndef INT32_MAX
#define INT8_MAX 127
#define INT8_MIN (-128)
#define UINT8_MAX 255
#define INT16_MAX 32767
#define INT16_MIN (-32768)
#define UINT16_MAX 65535
#define INT32_MAX 2147483647
#define INT32_MIN (-INT32_MAX - 1)
#define UINT32_MAX 4294967295U
#define INT64_MAX 9223372036854775807LL
#define INT64_MIN (-INT64_MAX - 1)
#define UINT64_MAX 18446744073709551615ULL
#define SIZE_MAX 18446744073709551615UL
#define INT64_C(value) value##LL
#define UINT64_C(value) value##ULL
#endif
)";

constexpr const char* kLimits = R"(
#ifndef INT_MAX
#define CHAR_BIT 8
#define SCHAR_MAX 127
#define SCHAR_MIN (-128)
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define SHRT_MIN (-32768)
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295U
#define LONG_MAX 9223372036854775807L
#define LONG_MIN (-LONG_MAX - 1)
#define ULONG_MAX 18446744073709551615UL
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
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#endif
#ifndef INFINITY
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)
#endif
namespace std {
using ::abs; using ::fabs; using ::fmin; using ::fmax; using ::fmod; using ::fma; using ::floor;
using ::ceil; using ::trunc; using ::round; using ::rint; using ::copysign; using ::sqrt;
using ::cbrt; using ::hypot; using ::pow; using ::exp; using ::exp2; using ::expm1; using ::log;
using ::log2; using ::log10; using ::log1p; using ::sin; using ::cos; using ::tan; using ::asin;
using ::acos; using ::atan; using ::atan2; using ::sinh; using ::cosh; using ::tanh; using ::erf;
using ::erfc; using ::lgamma; using ::tgamma; using ::ldexp; using ::frexp; using ::isnan;
using ::isinf; using ::isfinite; using ::signbit;
}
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
  add("namespace std { using ::size_t; using ::ptrdiff_t; }", {"stddef.h", "cstddef"});
  add("", {"assert.h", "cassert", "stdio.h", "cstdio", "stdlib.h", "cstdlib", "cuda.h",
           "cuda_runtime.h", "device_launch_parameters.h"});
}

}  // namespace upsweep::detail
