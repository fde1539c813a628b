// Turns expressions into a program, and checks their arrays on the way.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "expr/program.hpp"
#include "runtime/call.hpp"

namespace upsweep::detail {

/// Evaluate all values first; then write them; then run.
class Builder {
 public:
  Builder(Call& call, const Operation& operation);

  /// For a long formula of the index alone, which calls then copy instead of walking its nodes.
  /// It lasts as long as the process.
  static const ExprProgram* subroutine(const Expr& formula);

  /// Where `guard` is 0, the value is unspecified and raises no fault. `expr` must outlive this.
  Slot evaluate(const Expr& expr, Slot guard = kNoSlot) { return evaluate(expr.node(), guard); }

  /// The elements that the program covers at most, as far as the arrays so far tell.
  [[nodiscard]] std::size_t length() const;
  /// The count of `Expr::first`; empty if there is none.
  [[nodiscard]] ConstSpan count() const { return count_; }

  // These convert `value` to the type of the output.
  void store(std::string_view name, Slot value, Span output);
  void reduce(Slot value, Span result, Op op, Variant variant = Variant::plain);
  /// `opcode` is `scatter`, `combine`, `tally` or `lower`.
  Slot scatter(std::string_view name, Opcode opcode, Op op, Slot value, Slot index, Slot guard,
               Span output);

  void run(Queue& queue);

 private:
  struct Evaluated {
    const Node* node;
    Slot guard;
    Slot slot;
  };

  struct Read {
    ConstSpan array;
    /// Of a `load`, which an output may replace element by element.
    Slot slot;
  };

  Builder() = default;

  Slot evaluate(const Node& node, Slot guard);
  Slot translate(const Node& node, Slot guard);
  Slot insert(const ExprProgram& subroutine, Slot argument);
  Slot load(ConstSpan array);
  Slot choose(const Node& node, Slot guard);
  Slot divide(Opcode opcode, Type type, Slot a, Slot b, Slot guard);
  void limit(ConstSpan count);
  void add_length(std::string_view name, std::size_t length);

  void check_room(std::size_t instructions, std::size_t arguments) const;
  Slot emit(Instruction instruction, std::initializer_list<std::uint64_t> arguments = {});
  Slot constant(Type type, std::int64_t value);
  Slot apply(Opcode opcode, Slot a, Slot b);
  Slot convert(Slot value, Type type);
  /// Of two guards, or of none and one.
  Slot both(Slot guard, Slot condition);

  /// Null in a subroutine, which has no arrays.
  Call* call_ = nullptr;
  ExprProgram program_{};
  std::vector<Evaluated> evaluated_;
  std::vector<Read> reads_;
  ConstSpan count_;
  bool has_scalar_ = false;
  std::optional<std::size_t> shortest_;
  /// The first two lengths that differ, which only a count excuses.
  std::string mismatch_;
};

}  // namespace upsweep::detail
