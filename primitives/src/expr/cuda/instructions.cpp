// The PTX of single instructions. Slot s has the registers %vs_0, %vs_1, ..., one for each lane.
// %p, %q, %word and %address are temporaries, and %fault0 to %fault2 collect the faults.
#include <array>

#include "expr/cuda/ptx.hpp"

namespace upsweep::detail::ptx {
namespace {

void shift(Writer& out, Opcode opcode, Type type, const std::string& result, const std::string& a,
           const std::string& distance) {
  const std::size_t width = 8 * size_of(type);
  out("cvt.u32.u{} %word, {}; and.b32 %word, %word, {};", width, distance, width - 1);
  const char* mnemonic = opcode == Opcode::shift_left    ? "shl.b"
                         : opcode == Opcode::shift_right ? "shr.s"
                                                         : "shr.u";
  out("{}{} {}, {}, %word;", mnemonic, width, result, a);
}

void convert(Writer& out, Type from, Type to, const std::string& result, const std::string& a) {
  const bool saturates = is_float(from) && !is_float(to);
  const bool rounds = is_float(to) && from != Type::f32;
  const char* rounding = saturates ? ".rzi" : rounds ? ".rn" : "";
  out("cvt{}.{}.{} {}, {};", rounding, name(to), name(from), result, a);
  if (saturates) {
    out("setp.nan.{0} %p, {1}, {1}; selp.{2} {3}, 0, {3}, %p;", name(from), a, bits(to), result);
  }
}

class Translator {
 public:
  Translator(Writer& out, const ExprProgram& program, Tile tile)
      : out_(out), program_(program), tile_(tile) {}

  void write(bool uniform) {
    for (std::size_t slot = 0; slot < program_.code.size(); ++slot) {
      const Instruction& step = program_.code[slot];
      if (step.uniform != uniform) continue;
      out_(".reg .{} %v{}_<{}>;", bits(step.result_type()), slot, tile_.lanes());
      if (step.opcode == Opcode::load || step.opcode == Opcode::store) {
        stream(step, step.opcode == Opcode::load ? slot : step.a);
      } else {
        for (unsigned lane = 0; lane < tile_.lanes(); ++lane) write(step, value(slot, lane), lane);
      }
    }
  }

 private:
  [[nodiscard]] std::string value(std::size_t slot, unsigned lane) const {
    if (slot == kNoSlot) return {};
    return std::format("%v{}_{}", slot, program_.code[slot].uniform ? 0 : lane);
  }

  static std::string argument(const Instruction& step, int which = 0) {
    return word(first_argument_word + step.argument + which);
  }

  /// The lane's distance from the thread's first element.
  [[nodiscard]] unsigned offset(unsigned lane) const {
    return (lane / tile_.pack * tile_.pack * kThreads) + (lane % tile_.pack);
  }

  void point_at(const Instruction& step, const std::string& index) {
    out_("ld.param.u64 %address, {}; cvta.to.global.u64 %address, %address;", argument(step));
    out_("mad.lo.u64 %address, {}, {}, %address;", index, size_of(step.other));
  }

  /// Alignment changes how a pack moves, but not which elements it holds.
  void stream(const Instruction& step, std::size_t slot) {
    point_at(step, "%first");
    const unsigned width = step.variant == Variant::aligned ? tile_.pack : 1;
    const std::string type = (width > 1 ? std::format("v{}.", width) : "") + name(step.other);
    for (unsigned lane = 0; lane < tile_.lanes(); lane += width) {
      std::string values = value(slot, lane);
      for (unsigned i = 1; i < width; ++i) values += ", " + value(slot, lane + i);
      out_(step.opcode == Opcode::load ? "ld.global.{0} {{{1}}}, [%address+{2}];"
                                       : "st.global.{0} [%address+{2}], {{{1}}};",
           type, values, offset(lane) * size_of(step.other));
    }
  }

  /// Sets %p where the guard holds and the index is good.
  void check_index(const Instruction& step, const std::string& index, unsigned lane) {
    const std::string guard = step.c == kNoSlot ? "1" : value(step.c, lane);
    out_("ld.param.u64 %address, {}; setp.ne.u32 %q, {}, 0;", argument(step, 1), guard);
    out_("setp.lt.and.u64 %p|%q, {}, %address, %q;", index);
    out_("or.pred %fault{0}, %fault{0}, %q;", int{Operation::bad_index});
  }

  void write(const Instruction& step, const std::string& result, unsigned lane) {
    const std::string a = value(step.a, lane);
    const std::string b = value(step.b, lane);
    switch (step.opcode) {
      case Opcode::constant:
        return out_("ld.param.{} {}, {};", bits(step.type), result, argument(step));
      case Opcode::index:
        return out_("add.u64 {}, %first, {};", result, offset(lane));
      case Opcode::load_scalar:
        point_at(step, "0");
        return out_("ld.global.{} {}, [%address];", name(step.other), result);
      case Opcode::gather:
        check_index(step, a, lane);
        point_at(step, a);
        return out_("mov.{0} {2}, 0; @%p ld.global.{1} {2}, [%address];", bits(step.type),
                    name(step.other), result);
      case Opcode::convert:
        return convert(out_, step.type, step.other, result, a);
      case Opcode::reinterpret:
        return out_("mov.{} {}, {};", bits(step.type), result, a);
      case Opcode::choose:
        return out_("setp.ne.u32 %p, {}, 0; selp.{} {}, {}, {}, %p;", value(step.c, lane),
                    bits(step.type), result, a, b);
      case Opcode::check_divisor:
        return out_("setp.ne.or.u32 %fault{0}, {1}, 0, %fault{0};", int{Operation::zero_divisor},
                    a);
      case Opcode::scatter:
        check_index(step, b, lane);
        point_at(step, b);
        return out_("@%p st.global.{} [%address], {};", name(step.other), a);
      case Opcode::combine:
        check_index(step, b, lane);
        point_at(step, b);
        return out_("@%p red.global.{}{} [%address], {};",
                    std::array{"add.u", "", "min.s", "max.s"}[static_cast<int>(step.op)],
                    8 * size_of(step.type), a);
      case Opcode::lower:
        check_index(step, b, lane);
        point_at(step, b);
        out_("{{ .reg .{0} %was; mov.{0} %was, {1}; @%p atom.global.min.{2} %was, [%address], {1};",
             bits(step.type), a, name(step.type));
        arithmetic(out_, Opcode::less, step.type, result, a, "%was");
        return out_("}}");
      case Opcode::tally:
        check_index(step, b, lane);
        out_("cvt.u32.u64 %word, {}; mad.lo.u32 %word, %word, 4, %tally;", b);
        return out_("@%p red.shared.add.u32 [%word], {};", a);
      case Opcode::reduce:
        return arithmetic(out_, opcode_of(step.op), step.type, "%total", "%total", a);
      default:
        return arithmetic(out_, step.opcode, step.type, result, a, b);
    }
  }

  Writer& out_;
  const ExprProgram& program_;
  Tile tile_;
};

}  // namespace

std::string name(Type type) {
  return std::format("{}{}",
                     is_float(type)      ? 'f'
                     : is_unsigned(type) ? 'u'
                                         : 's',
                     8 * size_of(type));
}

std::string bits(Type type) { return std::format("b{}", 8 * size_of(type)); }

std::string word(int index) { return std::format("[words+{}]", 8 * index); }

void arithmetic(Writer& out, Opcode opcode, Type type, const std::string& result,
                const std::string& a, const std::string& b) {
  // In the order of Opcode: for integers, and for floats, where `.rn` forbids fusing two of them.
  // clang-format off
  static constexpr std::array<std::array<const char*, 2>, 22> kMnemonics{{
      {"add", "add.rn"}, {"sub", "sub.rn"}, {"mul.lo", "mul.rn"}, {"div", "div.rn"}, {"rem"},
      {"min", "min"}, {"max", "max"}, {"and"}, {"or"}, {"xor"}, {}, {}, {},
      {"lt", "lt"}, {"le", "le"}, {"gt", "gt"}, {"ge", "ge"}, {"eq", "eq"}, {"ne", "neu"},
      {"neg", "neg"}, {"abs", "abs"}, {nullptr, "sqrt.rn"}}};
  // clang-format on
  const char* mnemonic = kMnemonics[static_cast<int>(opcode)][is_float(type) ? 1 : 0];
  if (mnemonic == nullptr) {
    shift(out, opcode, type, result, a, b);
  } else if (is_comparison(opcode)) {
    out("setp.{}.{} %p, {}, {}; selp.b32 {}, 1, 0, %p;", mnemonic, name(type), a, b, result);
  } else if (b.empty()) {
    out("{}.{} {}, {};", mnemonic, name(type), result, a);
  } else if (is_float(type) && (opcode == Opcode::min || opcode == Opcode::max)) {
    // The GPU's own pass over a NaN.
    out("setp.nan.{0} %p, {1}, {2}; {3}.{0} {4}, {1}, {2};", name(type), a, b, mnemonic, result);
    out("selp.{0} {1}, {2}, {1}, %p;", bits(type), result,
        type == Type::f32 ? "0x7fc00000" : "0x7ff8000000000000");
  } else {
    const bool bitwise = opcode >= Opcode::bit_and && opcode <= Opcode::bit_xor;
    out("{}.{} {}, {}, {};", mnemonic, bitwise ? bits(type) : name(type), result, a, b);
  }
}

void prologue(Writer& out, const ExprProgram& program) { Translator(out, program, {}).write(true); }

void body(Writer& out, const ExprProgram& program, Tile tile) {
  out("{{");
  Translator(out, program, tile).write(false);
  out("}}");
}

}  // namespace upsweep::detail::ptx
