// Random numbers as expressions of the index. They use only operations that round alike everywhere,
// and so have their own logarithm and sine.
#include <array>
#include <bit>
#include <numbers>

#include "expr/builder.hpp"
#include "runtime/checks.hpp"

namespace upsweep {

using namespace detail;

namespace {

/// Enough for the two series to come within 1e-11.
constexpr int kTerms = 8;

Expr word(std::uint64_t bits) { return static_cast<std::int64_t>(bits); }

Expr top(const Expr& bits, std::int64_t count) {
  return {Expr::Binary::unsigned_shift_right, bits, 64 - count};
}

/// SplitMix64's output, from its state.
Expr mix(Expr z) {
  z = (z ^ top(z, 34)) * word(0xbf58476d1ce4e5b9);
  z = (z ^ top(z, 37)) * word(0x94d049bb133111eb);
  return z ^ top(z, 33);
}

/// `formula` of the state that SplitMix64 has at each index.
Expr draw(const ExprProgram* formula, const Expr& seed) {
  check_integer("seed", seed.type());
  static const Expr& step = *new Expr(word(0x9e3779b97f4a7c15));
  const Expr state = (seed + step) + (Expr::index() * step);
  return Expr(Node{.opcode = Opcode::subroutine,
                   .type = formula->last().result_type(),
                   .operands = {Node::of(state)},
                   .subroutine = formula});
}

Expr unit_double(const Expr& bits) { return top(bits, 53) * 0x1p-53; }

/// The sum of `coefficients[k]` times x^(2k + 1).
Expr odd_series(const Expr& x, const std::array<double, kTerms>& coefficients) {
  const Expr square = x * x;
  Expr sum = coefficients.back();
  for (int k = kTerms - 2; k >= 0; --k) sum = (sum * square) + coefficients[k];
  return sum * x;
}

/// For a positive normal number, which is 2^e m with m between the roots of 1/2 and of 2.
Expr logarithm(const Expr& x) {
  const Expr bits = reinterpret(x, Type::i64);
  const Expr e = (bits - std::bit_cast<std::int64_t>(std::numbers::sqrt2 / 2)) >> 52L;
  const Expr m = reinterpret(bits - (e << 52L), Type::f64);
  std::array<double, kTerms> twice_atanh{};
  for (int k = 0; k < kTerms; ++k) twice_atanh[k] = 2.0 / ((2 * k) + 1);
  return (e * std::numbers::ln2) + odd_series((m - 1.0) / (m + 1.0), twice_atanh);
}

/// Within a quarter turn of 0.
Expr sine(const Expr& x) {
  std::array<double, kTerms> taylor{1};
  for (int k = 1; k < kTerms; ++k) taylor[k] = -taylor[k - 1] / (2 * k * ((2 * k) + 1));
  return odd_series(x, taylor);
}

/// Box and Muller's transform. The angle is the next step of a congruential generator.
Expr gaussian(const Expr& bits) {
  const Expr radius(Expr::Unary::sqrt, logarithm(1.0 - unit_double(bits)) * -2.0);
  return radius * sine((bits * word(0xd1342543de82ef95)) * (std::numbers::pi * 0x1p-64));
}

}  // namespace

Expr Expr::uniform(Type type, const Expr& seed) {
  static const ExprProgram* longs = Builder::subroutine(mix(index()));
  static const ExprProgram* doubles = Builder::subroutine(unit_double(mix(index())));
  static const ExprProgram* floats =
      Builder::subroutine(top(mix(index()), 24).as(Type::i32) * 0x1p-24F);
  if (is_float(check_expression_type(type)))
    return draw(type == Type::f64 ? doubles : floats, seed);
  return top(draw(longs, seed), static_cast<std::int64_t>(8 * size_of(type))).as(type);
}

Expr Expr::normal(const Expr& seed) {
  static const ExprProgram* doubles = Builder::subroutine(gaussian(mix(index())));
  return draw(doubles, seed);
}

}  // namespace upsweep
