// What an Expr points to. Operands already have the types that their node works on.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>

#include "upsweep/expr.hpp"

namespace upsweep::detail {

/// What a node of an expression, or an instruction of a program, does with its operands a, b, c.
enum class Opcode : std::uint8_t {
  // Expr::Binary, in its order.
  // clang-format off
  add, subtract, multiply, divide, remainder, min, max,
  bit_and, bit_or, bit_xor, shift_left, shift_right, unsigned_shift_right,
  less, less_equal, greater, greater_equal, equal, not_equal,
  // Expr::Unary.
  negate, abs, sqrt,
  // clang-format on
  constant,
  index,
  load,
  /// The element at index a, unless the guard c is 0.
  gather,
  /// Between the four types of registers, as a Java cast.
  convert,
  /// The bits of a, as another type of its width.
  reinterpret,
  /// a if c is not 0, else b.
  choose,

  // Only in expressions.
  /// The value of a program that was built beforehand, with a in place of its index.
  subroutine,
  first,
  with_length,

  // Only in programs.
  /// As `load`, of one element for all indices.
  load_scalar,
  /// Reports a division by zero if a is not 0.
  check_divisor,
  store,
  /// Writes a to the element at index b, unless the guard c is 0.
  scatter,
  /// As `scatter`, but combines the two.
  combine,
  /// As `combine`, for `i32` sums into so few elements that each thread or block keeps a copy.
  tally,
  /// As `combine` by `min`, and gives 1 if it changed the element, else 0.
  lower,
  reduce,
};

constexpr bool is_comparison(Opcode opcode) {
  return opcode >= Opcode::less && opcode <= Opcode::not_equal;
}

/// The type that holds a value while it is worked on: `i32`, `i64`, `f32` or `f64`.
constexpr Type register_type(Type type) {
  if (is_float(type)) return type;
  return type <= Type::i32 ? Type::i32 : Type::i64;
}

struct ExprProgram;

struct Node {
  Opcode opcode;
  Type type;
  std::array<std::shared_ptr<const Node>, 3> operands = {};
  /// Of `load` and `gather`, and the count of `first`.
  ConstSpan array = {};
  /// A constant's bits in its register type, or the length of `with_length`.
  std::uint64_t bits = 0;
  const ExprProgram* subroutine = nullptr;
  int depth = 0;
  /// Whether it, or a node below it, can meet a bad index or a zero divisor.
  bool may_fault = false;

  static const std::shared_ptr<const Node>& of(const Expr& expr) { return expr.node_; }
  /// `bits` are those of the register type.
  static Expr constant(Type type, std::uint64_t bits) { return {type, bits}; }
};

/// Returns `type`, if expressions can read and write it.
Type check_expression_type(Type type);

void check_integer(std::string_view name, Type type);

/// For the outputs of atomic operations, which are `i32` or `i64`.
void check_atomic(std::string_view name, Type type);

/// 1 where `condition` is not zero, else 0.
Expr truth(const Expr& condition);

Expr reinterpret(const Expr& value, Type type);

}  // namespace upsweep::detail
