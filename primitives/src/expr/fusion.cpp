#include "expr/fusion.hpp"

#include <algorithm>
#include <numeric>

namespace upsweep::detail {
namespace {

/// A longer program would run out of registers.
constexpr std::size_t kMaxFusedInstructions = 128;

/// An instruction's reach into memory. It is empty if there is none.
struct Access {
  Opcode opcode;
  Type type;
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;

  [[nodiscard]] bool writes() const { return opcode >= Opcode::store; }
  [[nodiscard]] bool streams() const { return opcode == Opcode::load || opcode == Opcode::store; }

  [[nodiscard]] bool overlaps(const Access& other) const {
    return std::max(address, other.address) <
           std::min(address + bytes, other.address + other.bytes);
  }

  [[nodiscard]] bool has_elements_of(const Access& other) const {
    return streams() && other.streams() && address == other.address && type == other.type;
  }
};

Access access_of(const ExprProgram& program, const Instruction& step) {
  const auto reaching = [&](std::size_t length) {
    return Access{step.opcode, step.other, program.arguments[step.argument],
                  length * size_of(step.other)};
  };
  switch (step.opcode) {
    case Opcode::load:
    case Opcode::store:
      return reaching(program.length);
    case Opcode::load_scalar:
    case Opcode::reduce:
      return reaching(1);
    case Opcode::gather:
      return reaching(program.arguments[step.argument + 1]);
    default:
      return {step.opcode, step.other};
  }
}

std::vector<Access> accesses_of(const ExprProgram& program) {
  std::vector<Access> accesses;
  accesses.reserve(program.code.size() + 1);
  for (const Instruction& step : program.code) accesses.push_back(access_of(program, step));
  if (program.count != nullptr) {
    accesses.push_back({Opcode::load_scalar, Type::i64,
                        reinterpret_cast<std::uintptr_t>(program.count), sizeof(std::int64_t)});
  }
  return accesses;
}

/// Whether `later` needs all threads to be done with `earlier`.
bool must_wait(const Access& earlier, const Access& later) {
  if (!earlier.overlaps(later) || (!earlier.writes() && !later.writes())) return false;
  if (!earlier.writes() && later.opcode == Opcode::reduce) return false;  // that writes last of all
  // A stored value is handed on in its register, which a narrow type would not have held whole.
  return !earlier.has_elements_of(later) ||
         (earlier.writes() && earlier.type != register_type(earlier.type));
}

bool has(const ExprProgram& program, Opcode opcode) {
  return std::ranges::count(program.code, opcode, &Instruction::opcode) > 0;
}

bool may_fault(const ExprProgram& program) {
  return has(program, Opcode::gather) || has(program, Opcode::check_divisor);
}

bool stores_or_reduces(const ExprProgram& program) {
  return std::ranges::all_of(program.code, [](const Instruction& step) {
    return step.opcode <= Opcode::store || step.opcode == Opcode::reduce;
  });
}

bool can_fuse(const ExprProgram& first, const ExprProgram& second) {
  if (first.length != second.length || first.count != second.count ||
      first.code.size() + second.code.size() > kMaxFusedInstructions ||
      first.arguments.size() + second.arguments.size() > kMaxArguments ||
      !stores_or_reduces(first) || !stores_or_reduces(second) ||
      // What follows a reduction mostly belongs with the calls that wait for its result.
      has(first, Opcode::reduce) ||
      // A fault names one call.
      (may_fault(first) && may_fault(second) && first.operation != second.operation)) {
    return false;
  }
  const std::vector<Access> later = accesses_of(second);
  return std::ranges::none_of(accesses_of(first), [&](const Access& earlier) {
    return std::ranges::any_of(later, [&](const Access& each) { return must_wait(earlier, each); });
  });
}

/// The slot of `program` with the values that `load` would find after it has run.
Slot find_loaded(const ExprProgram& program, const Access& load) {
  for (auto slot = static_cast<Slot>(program.code.size()); slot-- > 0;) {
    const Instruction& step = program.code[slot];
    if (access_of(program, step).has_elements_of(load)) {
      return step.opcode == Opcode::store ? step.a : slot;
    }
  }
  return kNoSlot;
}

void rename_operands(Instruction& step, const std::vector<Slot>& names) {
  for (Slot* operand : {&step.a, &step.b, &step.c}) {
    if (*operand != kNoSlot) *operand = names[*operand];
  }
}

/// Puts the stores, and then a reduction, after all that reads.
std::vector<Instruction> with_writes_last(const std::vector<Instruction>& code) {
  std::vector<Slot> order(code.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(
      order, {}, [&](Slot slot) { return std::max(code[slot].opcode, Opcode::check_divisor); });
  std::vector<Slot> names(code.size());
  std::vector<Instruction> sorted;
  for (const Slot slot : order) {
    names[slot] = static_cast<Slot>(sorted.size());
    rename_operands(sorted.emplace_back(code[slot]), names);
  }
  return sorted;
}

}  // namespace

std::optional<ExprProgram> fuse(const ExprProgram& first, const ExprProgram& second) {
  if (!can_fuse(first, second)) return std::nullopt;
  ExprProgram fused = first;
  if (!may_fault(first)) fused.operation = second.operation;
  fused.arguments.insert(fused.arguments.end(), second.arguments.begin(), second.arguments.end());
  std::vector<Slot> names;
  for (Instruction step : second.code) {
    const Slot known =
        step.opcode == Opcode::load ? find_loaded(first, access_of(second, step)) : kNoSlot;
    names.push_back(known != kNoSlot ? known : static_cast<Slot>(fused.code.size()));
    if (known != kNoSlot) continue;
    rename_operands(step, names);
    step.argument += first.arguments.size();
    fused.code.push_back(step);
  }
  fused.code = with_writes_last(fused.code);
  return fused;
}

}  // namespace upsweep::detail
