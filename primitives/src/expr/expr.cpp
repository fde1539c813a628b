// Building expressions: Java's rules for types, spelled out as nodes.
#include "upsweep/expr.hpp"

#include <algorithm>
#include <utility>

#include "expr/arithmetic.hpp"
#include "expr/node.hpp"
#include "runtime/checks.hpp"

namespace upsweep {

using namespace detail;

namespace {

/// Keeps the recursion over nodes shallow.
constexpr int kMaxDepth = 400;

Expr make(Opcode opcode, Type type, const auto&... operands) {
  return Expr(Node{.opcode = opcode, .type = type, .operands = {Node::of(operands)...}});
}

Type promoted(const Expr& a, const Expr& b) {
  return std::max(register_type(a.type()), register_type(b.type()));
}

/// To a register type. A narrow value already has one, and needs no node.
Expr convert(const Expr& value, Type type) {
  if (register_type(value.type()) == type) return value;
  const Node& node = value.node();
  if (node.opcode != Opcode::constant) return make(Opcode::convert, type, value);
  return with_register_type(register_type(node.type), [&]<class From>() {
    return with_register_type(
        type, [&]<class To>() { return Expr(java_cast<To>(from_bits<From>(node.bits))); });
  });
}

Expr shift(Opcode opcode, const Expr& value, const Expr& distance) {
  check_integer("shift", promoted(value, distance));
  const Type type = register_type(value.type());
  return make(opcode, type, value, convert(distance, type));
}

Expr apply(Opcode opcode, const Expr& a, const Expr& b) {
  require(opcode <= Opcode::not_equal, "function: not a function of two operands");
  if (opcode >= Opcode::shift_left && opcode <= Opcode::unsigned_shift_right) {
    return shift(opcode, a, b);
  }
  const Type type = promoted(a, b);
  if (opcode == Opcode::remainder) check_integer("remainder", type);
  if (opcode >= Opcode::bit_and && opcode <= Opcode::bit_xor) check_integer("and, or, xor", type);
  return make(opcode, is_comparison(opcode) ? Type::i32 : type, convert(a, type), convert(b, type));
}

Expr apply(Expr::Unary function, const Expr& a) {
  require(function <= Expr::Unary::sqrt, "function: not a function of one operand");
  const auto opcode =
      static_cast<Opcode>(static_cast<int>(Opcode::negate) + static_cast<int>(function));
  const bool needs_float = opcode == Opcode::sqrt && !is_float(a.type());
  const Type type = needs_float ? Type::f64 : register_type(a.type());
  return make(opcode, type, convert(a, type));
}

}  // namespace

Expr::Expr(Node node) {
  const bool divides = node.opcode == Opcode::divide || node.opcode == Opcode::remainder;
  node.may_fault = node.opcode == Opcode::gather || (divides && !is_float(node.type));
  for (const auto& operand : node.operands) {
    if (!operand) continue;
    node.depth = std::max(node.depth, operand->depth + 1);
    node.may_fault |= operand->may_fault;
  }
  require(node.depth <= kMaxDepth, "expression: is more than ", kMaxDepth, " operations deep");
  node_ = std::make_shared<const Node>(std::move(node));
}

Expr::Expr(ConstSpan array)
    : Expr(Node{
          .opcode = Opcode::load, .type = check_expression_type(array.type), .array = array}) {}

Expr::Expr(Type type, std::uint64_t bits)
    : Expr(Node{.opcode = Opcode::constant, .type = check_expression_type(type), .bits = bits}) {}

Expr::Expr(Unary function, const Expr& a) : Expr(apply(function, a)) {}

Expr::Expr(Binary function, const Expr& a, const Expr& b)
    : Expr(apply(static_cast<Opcode>(function), a, b)) {}

Expr Expr::index() { return make(Opcode::index, Type::i64); }

Expr Expr::where(const Expr& condition, const Expr& if_true, const Expr& if_false) {
  const Type type = promoted(if_true, if_false);
  return make(Opcode::choose, type, convert(if_true, type), convert(if_false, type),
              truth(condition));
}

Expr Expr::at(ConstSpan array, const Expr& indices) {
  check_integer("indices", indices.type());
  return Expr(Node{.opcode = Opcode::gather,
                   .type = check_expression_type(array.type),
                   .operands = {Node::of(convert(indices, Type::i64))},
                   .array = array});
}

Type Expr::type() const { return node_->type; }

Expr Expr::as(Type type) const {
  if (check_expression_type(type) == this->type()) return *this;
  const Type wide = register_type(type);
  Expr value = convert(*this, wide);
  if (wide == type && value.type() == type) return value;
  if (wide == type) return make(Opcode::reinterpret, type, value);
  const int spare_bits = static_cast<int>(8 * (size_of(wide) - size_of(type)));
  const Expr distance = Node::constant(wide, spare_bits);
  return make(is_unsigned(type) ? Opcode::unsigned_shift_right : Opcode::shift_right, type,
              value << distance, distance);
}

Expr Expr::first(ConstSpan count) const {
  check_shape("count", count, Type::i64, 1);
  return Expr(Node{.opcode = Opcode::first, .type = type(), .operands = {node_}, .array = count});
}

Expr Expr::with_length(std::size_t length) const {
  require(length <= kMaxLength, "length: no array has ", length, " elements");
  return Expr(
      Node{.opcode = Opcode::with_length, .type = type(), .operands = {node_}, .bits = length});
}

Type detail::check_expression_type(Type type) {
  check_valid(type);
  require(type != Type::u64, "type: expressions do not work on ", type);
  return type;
}

void detail::check_integer(std::string_view name, Type type) {
  require(!is_float(type), name, ": integers are needed, not ", type);
}

void detail::check_atomic(std::string_view name, Type type) {
  require(type == Type::i32 || type == Type::i64, name, ": must hold ", Type::i32, " or ",
          Type::i64, ", not ", type);
}

Expr detail::truth(const Expr& condition) {
  return is_comparison(condition.node().opcode) ? condition : condition != 0;
}

Expr detail::reinterpret(const Expr& value, Type type) {
  return make(Opcode::reinterpret, type, value);
}

}  // namespace upsweep
