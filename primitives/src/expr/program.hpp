// An expression and what becomes of its values, as straight-line code for a back end.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "expr/node.hpp"
#include "runtime/backend.hpp"

namespace upsweep::detail {

/// An instruction's place in its program, which also names its result.
using Slot = std::uint16_t;
inline constexpr Slot kNoSlot = 0xffff;

/// A kernel takes 4 KiB of parameters.
inline constexpr std::size_t kMaxArguments = 480;

/// The most elements that `tally` adds into.
inline constexpr std::size_t kMaxTally = 8192;

enum class Variant : std::uint8_t {
  plain,
  /// A `load` or `store` whose address is a multiple of 16.
  aligned,
  /// A `reduce` in `f64` that writes the square root of its total, as a float of either width.
  root,
};

/// Holds no address, length or constant: calls that differ only in those share a kernel.
struct Instruction {
  Opcode opcode;
  /// The register type of the operands; without any, and in `gather`, of the result.
  Type type;
  /// The type in memory; in `convert` and `reinterpret`, of the result.
  Type other = Type::i32;
  /// Of `combine` and `reduce`.
  Op op = Op::sum;
  Slot a = kNoSlot;
  Slot b = kNoSlot;
  Slot c = kNoSlot;
  /// Where its arguments start: a constant, or an address. After the address come the length where
  /// an operand is an index, and the identity in `reduce`.
  std::uint16_t argument = 0;
  /// Whether the result is the same at every index.
  bool uniform = false;
  Variant variant = Variant::plain;

  [[nodiscard]] Type result_type() const {
    if (opcode == Opcode::convert || opcode == Opcode::reinterpret) return other;
    return is_comparison(opcode) || opcode == Opcode::lower ? Type::i32 : type;
  }
};

/// A public call's name, as the messages of BadIndex give it. Must last as long as the process.
struct Operation {
  enum Fault : std::uint8_t { bad_index, zero_divisor, bad_count };

  explicit Operation(const std::string& name)
      : messages{name + ": an index is outside its array", name + ": an integer division by zero",
                 name + ": the count is negative, or beyond the end of an array"} {}

  std::array<std::string, 3> messages;
};

struct ExprProgram {
  const Operation* operation;
  /// Whatever writes to memory comes after all that reads it.
  std::vector<Instruction> code = {};
  std::vector<std::uint64_t> arguments = {};
  std::size_t length = 0;
  /// If not null, only this many of the `length` elements count.
  const std::int64_t* count = nullptr;

  [[nodiscard]] const Instruction& last() const { return code.back(); }
};

constexpr Opcode opcode_of(Op op) {
  constexpr std::array kOpcodes{Opcode::add, Opcode::multiply, Opcode::min, Opcode::max};
  return kOpcodes[static_cast<int>(op)];
}

struct ProgramBackend {
  static void cpu(Queue& queue, const ExprProgram& program);
  static void cuda(CudaQueue& queue, const ExprProgram& program);
};

}  // namespace upsweep::detail
