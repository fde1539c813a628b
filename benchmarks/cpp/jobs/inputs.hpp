// Inputs made from expressions, so that Java's JobInputs can make the very same ones.
#pragma once

#include <cstdint>

#include "harness/bench.hpp"
#include "upsweep/expr.hpp"

namespace upsweep::bench {

inline Array evaluate(Type type, std::size_t length, const Expr& values) {
  Array array = gpu().allocate(type, length);
  assign(gpu(), values, array);
  return array;
}

inline double sum(const Expr& values) {
  Array result = gpu().allocate(Type::f64, 1);
  reduce(gpu(), values, result, Op::sum);
  return gpu().to_vector<double>(result)[0];
}

/// Random numbers below `end` whose frequencies follow a power law.
inline Expr skewed(int seed, std::size_t end) {
  const Expr u = Expr::uniform(Type::f64, seed);
  return (u * u * u * static_cast<double>(end)).as(Type::i64);
}

/// A permutation of the numbers below `end`, a power of two, that keeps only 0 in place.
inline Expr scrambled(const Expr& number, std::size_t end) {
  const auto mask = static_cast<std::int64_t>(end - 1);
  const Expr spread = (number * 0x9e3779b1L) & mask;
  return ((spread ^ (spread >> 7)) * 0x85ebca6bL) & mask;
}

}  // namespace upsweep::bench
