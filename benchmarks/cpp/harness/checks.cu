#include <cmath>

#include "harness/arrays.hpp"
#include "harness/tabulate.cuh"
#include "runtime/dispatch.hpp"

namespace upsweep::bench {
namespace {

/// Leaves the largest |a[i] - b[i]| and |b[i]| in `largest`. As bits, non-negative doubles order
/// like the numbers, with NaN on top.
template <class T>
struct Compare {
  const T* a;
  const T* b;
  unsigned long long* largest;

  __device__ void operator()(std::size_t i) const {
    if constexpr (std::is_floating_point_v<T>) {
      raise(largest[0], static_cast<double>(a[i]) - b[i]);
      raise(largest[1], b[i]);
    } else if (a[i] != b[i]) {
      raise(largest[0], 1);
    }
  }

  __device__ static void raise(unsigned long long& maximum, double value) {
    const unsigned long long bits = __double_as_longlong(value) & INT64_MAX;
    if (bits > __ldcg(&maximum)) atomicMax(&maximum, bits);
  }
};

template <class T>
bool agree(ConstSpan ours, ConstSpan theirs, double tolerance) {
  if (ours.length != theirs.length || !same_storage(ours.type, theirs.type)) return false;
  Array largest = gpu().zeros(Type::f64, 2);
  for_each_index(ours.length,
                 Compare<T>{ours.as<T>(), theirs.as<T>(), largest.span().as<unsigned long long>()});
  const std::vector<double> found = gpu().to_vector<double>(largest);
  return std::isfinite(found[1]) && found[0] <= tolerance * found[1];
}

}  // namespace

bool same_bits(ConstSpan ours, ConstSpan theirs) {
  return detail::with_bits(ours.type, [&]<class Bits>() { return agree<Bits>(ours, theirs, 0); });
}

bool close(ConstSpan ours, ConstSpan theirs, double tolerance) {
  if (ours.type == Type::f32) return agree<float>(ours, theirs, tolerance);
  if (ours.type == Type::f64) return agree<double>(ours, theirs, tolerance);
  return same_bits(ours, theirs);
}

}  // namespace upsweep::bench
