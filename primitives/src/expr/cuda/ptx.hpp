// Programs as PTX, which the driver compiles. Every expression so gets a kernel of its own, though
// the library holds none and needs no compiler beside it.
#pragma once

#include <cstdint>
#include <format>
#include <iterator>
#include <string>
#include <vector>

#include "expr/program.hpp"

namespace upsweep::detail::ptx {

inline constexpr unsigned kThreads = 256;
inline constexpr std::size_t kMaxReducingBlocks = 2048;
inline constexpr const char* kKernelName = "evaluate";

/// The kernel's one parameter is an array of words: these, and then the program's arguments.
enum Word : std::uint8_t {
  length_word,
  /// The address of the count, or 0.
  count_word,
  /// 1 if the blocks take their tiles from the last to the first, else 0.
  backward_word,
  meeting_place_word,
  fault_slot_word,
  /// One for each Operation::Fault.
  first_message_word,
  first_argument_word = first_message_word + 3,
};

/// A block takes `rows` rows at a time, in each of which a thread has `pack` adjacent elements.
struct Tile {
  unsigned pack = 1;
  unsigned rows = 1;

  static Tile of(const ExprProgram& program);

  [[nodiscard]] unsigned lanes() const { return pack * rows; }
  [[nodiscard]] unsigned length() const { return lanes() * kThreads; }
};

/// The text of a kernel. Any grid of blocks with kThreads threads covers all elements; one that
/// reduces has at most kMaxReducingBlocks. A tally needs 4 bytes of shared memory per
/// element.
std::string kernel(const ExprProgram& program);

class Writer {
 public:
  template <class... Values>
  void operator()(std::string_view format, const Values&... values) {
    std::vformat_to(std::back_inserter(text_), format, std::make_format_args(values...));
    text_ += '\n';
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
};

/// "s32", "u8", "f64" and so on.
std::string name(Type type);
/// "b32" and so on.
std::string bits(Type type);
/// The operand of `ld.param` for a word.
std::string word(int index);

/// Writes `result` = `a` `opcode` `b`, for the opcodes of Expr::Binary and Expr::Unary.
void arithmetic(Writer& out, Opcode opcode, Type type, const std::string& result,
                const std::string& a, const std::string& b);

/// Writes the program's uniform instructions.
void prologue(Writer& out, const ExprProgram& program);

/// Writes its other instructions, for a thread whose first element has the index %first. A
/// reduction goes into %total.
void body(Writer& out, const ExprProgram& program, Tile tile);

}  // namespace upsweep::detail::ptx
