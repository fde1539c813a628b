// Java's arithmetic, where C++ leaves it undefined or does it otherwise.
#define DEVICE __device__ __forceinline__

using jbyte = signed char;
using jchar = unsigned short;
using jlong = long long;
using Bits = unsigned long long;

namespace java {

DEVICE unsigned bits(int x) { return x; }
DEVICE Bits bits(jlong x) { return x; }

template <class T>
DEVICE T add(T a, T b) {
  return bits(a) + bits(b);
}

template <class T>
DEVICE T subtract(T a, T b) {
  return bits(a) - bits(b);
}

template <class T>
DEVICE T multiply(T a, T b) {
  return bits(a) * bits(b);
}

template <class T>
DEVICE T negate(T a) {
  return 0 - bits(a);
}

// A batch goes on after a division by zero, and drops its results.
template <class T>
DEVICE T divide(T a, T b) {
  return b == 0 || b == -1 ? negate(a) : a / b;
}

template <class T>
DEVICE T remainder(T a, T b) {
  return b == 0 || b == -1 ? 0 : a % b;
}

template <class T>
DEVICE T shift_left(T a, int n) {
  return bits(a) << (n & (8 * sizeof(T) - 1));
}

template <class T>
DEVICE T shift_right(T a, int n) {
  return a >> (n & (8 * sizeof(T) - 1));
}

template <class T>
DEVICE T shift_right_unsigned(T a, int n) {
  return bits(a) >> (n & (8 * sizeof(T) - 1));
}

template <class Integer, class Float>
DEVICE Integer truncate(Float x) {
  constexpr Integer largest = ~0ULL >> (65 - 8 * sizeof(Integer));
  constexpr Float limit = -Float(~largest);
  return x != x ? 0 : x >= limit ? largest : x <= -limit ? ~largest : Integer(x);
}

DEVICE bool is_negative(float x) { return __float_as_int(x) < 0; }
DEVICE bool is_negative(double x) { return __double_as_longlong(x) < 0; }

template <class T>
DEVICE T min(T a, T b) {
  return a != a || a < b || (a == b && is_negative(a)) ? a : b;
}

template <class T>
DEVICE T max(T a, T b) {
  return a != a || a > b || (a == b && is_negative(b)) ? a : b;
}

// Finds base^exponent by squaring, and returns whether no step had to round.
DEVICE bool exact_power(double base, int exponent, double& power) {
  bool exact = true;
  for (power = 1; exact && exponent > 0; exponent /= 2) {
    if (exponent % 2 != 0) {
      const double product = power * base;
      exact = fma(power, base, -product) == 0;
      power = product;
    }
    const double square = base * base;
    exact &= exponent == 1 || fma(base, base, -square) == 0;
    base = square;
  }
  return exact;
}

// Java promises more than CUDA here: a power of integers is exact if a double can hold it.
DEVICE double pow(double x, double y) {
  if (y == 1) return x;
  if (y == 2) return x * x;
  if (y != y || (fabs(x) == 1 && y - y != 0)) return y - y;
  if (x == rint(x) && y == rint(y) && x != 0 && fabs(y) <= 1074) {
    const double base = y < 0 ? 1 / x : x;
    double power;
    if ((y >= 0 || fma(base, x, -1.0) == 0) && exact_power(base, int(fabs(y)), power)) return power;
  }
  return ::pow(x, y);
}

// And here: the logarithm of 10^n is n.
DEVICE double log10(double x) {
  const double logarithm = ::log10(x);
  const double whole = rint(logarithm);
  double power;
  const bool is_whole = fabs(logarithm - whole) < 1e-12 && whole >= 0 &&
                        exact_power(10, int(whole), power) && power == x;
  return is_whole ? whole : logarithm;
}

}  // namespace java
