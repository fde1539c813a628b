#include "expr/builder.hpp"

#include <algorithm>
#include <limits>
#include <span>

#include "runtime/checks.hpp"
#include "runtime/dispatch.hpp"

namespace upsweep::detail {
namespace {

constexpr std::size_t kMaxInstructions = 1000;
constexpr std::size_t kUsualInstructions = 16;

std::uint64_t address_of(ConstSpan array) { return reinterpret_cast<std::uintptr_t>(array.data); }

Variant alignment_of(ConstSpan array) {
  return array.length > 1 && address_of(array) % 16 == 0 ? Variant::aligned : Variant::plain;
}

std::uint64_t identity(Type type, Op op) {
  return with_type(type, [&]<class T>() {
    using Limits = std::numeric_limits<T>;
    const T highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
    const T lowest = Limits::has_infinity ? -highest : Limits::min();
    const std::array<T, 4> identities{0, 1, highest, lowest};
    return Expr(identities[static_cast<int>(op)]).node().bits;
  });
}

}  // namespace

Builder::Builder(Call& call, const Operation& operation)
    : call_(&call), program_{.operation = &operation} {
  program_.code.reserve(kUsualInstructions);
  program_.arguments.reserve(kUsualInstructions);
  evaluated_.reserve(kUsualInstructions);
  reads_.reserve(kUsualInstructions);
}

const ExprProgram* Builder::subroutine(const Expr& formula) {
  Builder builder;
  builder.evaluate(formula);
  return new ExprProgram(std::move(builder.program_));
}

std::size_t Builder::length() const {
  if (count_.length == 0 && !mismatch_.empty()) throw InvalidArgument(mismatch_);
  require(shortest_ || has_scalar_, "expression: has no array, so it must be given a length");
  return shortest_.value_or(1);
}

void Builder::store(std::string_view name, Slot value, Span output) {
  call_->writes(name, output);
  check_expression_type(output.type);
  add_length(name, output.length);
  check_disjoint(name, output, "the count", count_);
  for (const Read& read : reads_) {
    const bool in_place = read.slot != kNoSlot && read.array.data == output.data &&
                          size_of(read.array.type) == size_of(output.type) && read.array.length > 1;
    if (!in_place && output.length > 1) {
      check_disjoint(name, output, "an array that is read at other indices", read.array);
    }
  }
  const Type type = register_type(output.type);
  emit({.opcode = Opcode::store,
        .type = type,
        .other = output.type,
        .a = convert(value, type),
        .variant = alignment_of(output)},
       {address_of(output)});
}

void Builder::reduce(Slot value, Span result, Op op, Variant variant) {
  call_->writes("result", result);
  check_length("result", result.length, 1);
  const Type type = variant == Variant::root ? Type::f64 : register_type(result.type);
  emit({.opcode = Opcode::reduce,
        .type = type,
        .other = result.type,
        .op = op,
        .a = convert(value, type),
        .variant = variant},
       {address_of(result), identity(result.type, op)});
}

Slot Builder::scatter(std::string_view name, Opcode opcode, Op op, Slot value, Slot index,
                      Slot guard, Span output) {
  call_->writes(name, output);
  check_expression_type(output.type);
  check_disjoint(name, output, "the count", count_);
  for (const Read& read : reads_) check_disjoint(name, output, "an input", read.array);
  const Type type = opcode == Opcode::tally ? Type::i32 : register_type(output.type);
  value = convert(value, type);
  index = convert(index, Type::i64);
  if (opcode != Opcode::scatter && op != Op::sum) {
    // Most values lose to what is there, and a look costs far less than an atomic operation.
    const Slot present =
        emit({.opcode = Opcode::gather, .type = type, .other = output.type, .a = index, .c = guard},
             {address_of(output), output.length});
    guard = both(guard, apply(op == Op::min ? Opcode::less : Opcode::greater, value, present));
  }
  return emit({.opcode = opcode,
               .type = type,
               .other = output.type,
               .op = op,
               .a = value,
               .b = index,
               .c = guard},
              {address_of(output), output.length});
}

void Builder::run(Queue& queue) {
  program_.length = length();
  program_.count = count_.as<std::int64_t>();
  on_backend<ProgramBackend>(queue, program_);
}

Slot Builder::evaluate(const Node& node, Slot guard) {
  if (!node.may_fault) guard = kNoSlot;
  for (const Evaluated& earlier : evaluated_) {
    if (earlier.node == &node && (earlier.guard == guard || earlier.guard == kNoSlot)) {
      return earlier.slot;
    }
  }
  const Slot slot = translate(node, guard);
  evaluated_.push_back({&node, guard, slot});
  return slot;
}

Slot Builder::translate(const Node& node, Slot guard) {
  const Opcode opcode = node.opcode;
  const Type type = register_type(node.type);
  if (opcode == Opcode::constant) return constant(type, static_cast<std::int64_t>(node.bits));
  if (opcode == Opcode::index) return emit({.opcode = opcode, .type = type});
  if (opcode == Opcode::load) return load(node.array);
  if (opcode == Opcode::choose) return choose(node, guard);

  const Slot a = evaluate(*node.operands[0], guard);
  const Slot b = node.operands[1] ? evaluate(*node.operands[1], guard) : kNoSlot;
  switch (opcode) {
    case Opcode::subroutine:
      return insert(*node.subroutine, a);
    case Opcode::first:
      limit(node.array);
      return a;
    case Opcode::with_length:
      add_length("length", node.bits);
      return a;
    case Opcode::gather:
      call_->reads("array", node.array);
      reads_.push_back({node.array, kNoSlot});
      return emit({.opcode = opcode, .type = type, .other = node.array.type, .a = a, .c = guard},
                  {address_of(node.array), node.array.length});
    case Opcode::convert:
    case Opcode::reinterpret:
      return emit(
          {.opcode = opcode, .type = program_.code[a].result_type(), .other = type, .a = a});
    case Opcode::divide:
    case Opcode::remainder:
      return is_float(type) ? apply(opcode, a, b) : divide(opcode, type, a, b, guard);
    default:
      return apply(opcode, a, b);
  }
}

Slot Builder::insert(const ExprProgram& subroutine, Slot argument) {
  auto& code = program_.code;
  auto& arguments = program_.arguments;
  check_room(subroutine.code.size(), subroutine.arguments.size());
  const std::size_t start = code.size();
  code.insert(code.end(), subroutine.code.begin(), subroutine.code.end());
  for (Instruction& step : std::span(code).subspan(start)) {
    for (Slot* operand : {&step.a, &step.b, &step.c}) *operand += *operand == kNoSlot ? 0 : start;
    step.argument += arguments.size();
    if (step.opcode == Opcode::index) {
      step = {.opcode = Opcode::reinterpret, .type = Type::i64, .other = Type::i64, .a = argument};
    }
  }
  arguments.insert(arguments.end(), subroutine.arguments.begin(), subroutine.arguments.end());
  return static_cast<Slot>(code.size() - 1);
}

Slot Builder::load(ConstSpan array) {
  call_->reads("array", array);
  const bool scalar = array.length == 1;
  has_scalar_ |= scalar;
  if (!scalar) add_length("array", array.length);
  for (const Read& read : reads_) {
    if (read.slot != kNoSlot && read.array.data == array.data && read.array.type == array.type &&
        read.array.length == array.length) {
      return read.slot;
    }
  }
  const Slot slot = emit({.opcode = scalar ? Opcode::load_scalar : Opcode::load,
                          .type = register_type(array.type),
                          .other = array.type,
                          .variant = alignment_of(array)},
                         {address_of(array)});
  reads_.push_back({array, slot});
  return slot;
}

Slot Builder::choose(const Node& node, Slot guard) {
  const Slot condition = evaluate(*node.operands[2], guard);
  const Node& if_true = *node.operands[0];
  const Node& if_false = *node.operands[1];
  const Slot a = evaluate(if_true, if_true.may_fault ? both(guard, condition) : kNoSlot);
  const Slot otherwise = if_false.may_fault
                             ? both(guard, apply(Opcode::equal, condition, constant(Type::i32, 0)))
                             : kNoSlot;
  const Slot b = evaluate(if_false, otherwise);
  return emit({.opcode = Opcode::choose, .type = node.type, .a = a, .b = b, .c = condition});
}

// Back ends never see the divisors 0 and -1, at which processors trap or differ.
Slot Builder::divide(Opcode opcode, Type type, Slot a, Slot b, Slot guard) {
  const auto pick = [&](Slot condition, Slot if_true, Slot if_false) {
    return emit(
        {.opcode = Opcode::choose, .type = type, .a = if_true, .b = if_false, .c = condition});
  };
  const Slot is_zero = apply(Opcode::equal, b, constant(type, 0));
  const Slot is_minus_one = apply(Opcode::equal, b, constant(type, -1));
  emit({.opcode = Opcode::check_divisor, .type = Type::i32, .a = both(guard, is_zero)});
  const Slot divisor = pick(apply(Opcode::bit_or, is_zero, is_minus_one), constant(type, 1), b);
  const Slot result = apply(opcode, a, divisor);
  if (opcode == Opcode::remainder) return result;
  return pick(is_minus_one, apply(Opcode::negate, a, kNoSlot), result);
}

void Builder::limit(ConstSpan count) {
  call_->reads("count", count);
  require(count_.length == 0 || count_.data == count.data, "count: a call takes only one");
  count_ = count;
}

void Builder::add_length(std::string_view name, std::size_t length) {
  if (shortest_ && *shortest_ != length && mismatch_.empty()) {
    mismatch_ = message(name, ": has ", length, " elements, but ", *shortest_, " are needed");
  }
  shortest_ = std::min(length, shortest_.value_or(length));
}

void Builder::check_room(std::size_t instructions, std::size_t arguments) const {
  require(program_.code.size() + instructions <= kMaxInstructions &&
              program_.arguments.size() + arguments <= kMaxArguments,
          "expression: is too large; assign a part of it to an array first");
}

Slot Builder::emit(Instruction instruction, std::initializer_list<std::uint64_t> arguments) {
  auto& code = program_.code;
  check_room(1, arguments.size());
  const auto is_uniform = [&](Slot slot) { return slot == kNoSlot || code[slot].uniform; };
  const Opcode opcode = instruction.opcode;
  instruction.uniform = opcode != Opcode::index && opcode != Opcode::load &&
                        opcode < Opcode::store && is_uniform(instruction.a) &&
                        is_uniform(instruction.b) && is_uniform(instruction.c);
  instruction.argument = static_cast<std::uint16_t>(program_.arguments.size());
  program_.arguments.insert(program_.arguments.end(), arguments);
  code.push_back(instruction);
  return static_cast<Slot>(code.size() - 1);
}

Slot Builder::constant(Type type, std::int64_t value) {
  return emit({.opcode = Opcode::constant, .type = type}, {static_cast<std::uint64_t>(value)});
}

Slot Builder::apply(Opcode opcode, Slot a, Slot b) {
  return emit({.opcode = opcode, .type = program_.code[a].result_type(), .a = a, .b = b});
}

Slot Builder::convert(Slot value, Type type) {
  const Type from = program_.code[value].result_type();
  if (from == type) return value;
  return emit({.opcode = Opcode::convert, .type = from, .other = type, .a = value});
}

Slot Builder::both(Slot guard, Slot condition) {
  return guard == kNoSlot ? condition : apply(Opcode::bit_and, guard, condition);
}

}  // namespace upsweep::detail
