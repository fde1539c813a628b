// Selection by a condition: a compaction of what one pass has evaluated.
#include "expr/arithmetic.hpp"
#include "expr/builder.hpp"
#include "runtime/index_checks.hpp"
#include "runtime/portable.hpp"

namespace upsweep {

using namespace detail;

namespace {

bool overlap(ConstSpan a, ConstSpan b) {
  return a.as<std::byte>() < b.as<std::byte>() + b.bytes() &&
         b.as<std::byte>() < a.as<std::byte>() + a.bytes();
}

/// Whether `node` is an array that `plan` can read as it is while it writes the outputs.
bool is_plain(const Node& node, const CompactPlan& plan, Span output, Span count) {
  return node.opcode == Opcode::load && node.type == plan.config().type && node.array.length > 1 &&
         !overlap(node.array, output) && !overlap(node.array, count);
}

/// Needs no flags where `condition` compares `input` with a constant that its type can hold.
bool select_by_constant(const CompactPlan& plan, ConstSpan input, const Node& condition,
                        Span output, Span count) {
  if (!is_comparison(condition.opcode)) return false;
  const Node* left = condition.operands[0].get();
  const Node& right = *condition.operands[1];
  if (left->opcode == Opcode::convert && is_float(left->type) == is_float(input.type) &&
      left->type > input.type) {
    left = left->operands[0].get();
  }
  if (right.opcode != Opcode::constant || left->opcode != Opcode::load ||
      left->array.data != input.data || left->array.length != input.length ||
      left->type != input.type) {
    return false;
  }
  const auto comparison =
      static_cast<Comparison>(static_cast<int>(condition.opcode) - static_cast<int>(Opcode::less));
  return with_register_type(register_type(right.type), [&]<class Wide>() {
    return with_type(input.type, [&]<class T>() {
      const auto wide = from_bits<Wide>(right.bits);
      const auto constant = java_cast<T>(wide);
      if (java_cast<Wide>(constant) != wide) return false;
      plan.run_if(input, comparison, &constant, output, count);
      return true;
    });
  });
}

/// Has `builder` write the flags, and the values unless `plain` already holds them, and compacts.
void compact(const CompactPlan& plan, Builder& builder, Slot flag, Slot value,
             std::optional<ConstSpan> plain, Span output, Span count) {
  Queue& queue = plan.device().queue();
  const Type type = plan.config().type;
  const std::size_t length = builder.length();
  const std::size_t flag_bytes = round_up(length, Queue::kAlignment);
  auto* scratch = static_cast<std::byte*>(
      queue.shared_scratch(flag_bytes + (plain ? 0 : length * size_of(type))));
  const Span flags(scratch, length, Type::u8);
  const Span evaluated(scratch + flag_bytes, length, type);
  builder.store("flags", flag, flags);
  if (!plain) builder.store("values", value, evaluated);
  builder.run(queue);

  const ConstSpan limit = builder.count();
  plan.run(plain.value_or(evaluated).slice(0, length), flags, output, count,
           limit.length > 0 ? std::optional(limit) : std::nullopt);
}

}  // namespace

void select(const CompactPlan& plan, const Expr& values, const Expr& condition, Span output,
            Span count) {
  static const auto& operation = *new Operation("select");
  Call call(plan.device(), [=] { select(plan, values, condition, output, count); });
  std::optional<ConstSpan> plain;
  if (is_plain(values.node(), plan, output, count)) plain = values.node().array;
  if (plain && select_by_constant(plan, *plain, condition.node(), output, count)) return;

  const Expr kept = truth(condition);
  Builder builder(call, operation);
  const Slot flag = builder.evaluate(kept);
  compact(plan, builder, flag, builder.evaluate(values, flag), plain, output, count);
}

void relax(const CompactPlan& plan, const Expr& values, const Expr& indices, Span table,
           Span lowered, Span count) {
  static const auto& operation = *new Operation("relax");
  Call call(plan.device(), [=] { relax(plan, values, indices, table, lowered, count); });
  check_integer("indices", indices.type());
  check_atomic("table", table.type);
  // The compaction would find these too, but only after the table has changed.
  check_index_output(call, "lowered", lowered, table.length);
  check_type("lowered", lowered.type, plan.config().type);
  call.writes("count", count);
  check_shape("count", count, Type::i64, 1);
  check_disjoint("count", count, "lowered", lowered);
  check_disjoint("count", count, "table", table);
  check_disjoint("lowered", lowered, "table", table);

  Builder builder(call, operation);
  const Slot value = builder.evaluate(values);
  const Slot index = builder.evaluate(indices);
  const Slot flag = builder.scatter("table", Opcode::lower, Op::min, value, index, kNoSlot, table);
  compact(plan, builder, flag, index, std::nullopt, lowered, count);
}

}  // namespace upsweep
