// The PTX around a program's instructions: the loops, and the end of a reduction or tally.
#include <algorithm>
#include <cstddef>

#include "expr/cuda/ptx.hpp"
#include "runtime/cuda/cuda_queue.hpp"

namespace upsweep::detail::ptx {
namespace {

constexpr unsigned kWarps = kThreads / 32;
static_assert(kMaxReducingBlocks * sizeof(std::uint64_t) <= sizeof(MeetingPlace::results));

void begin(Writer& out, const ExprProgram& program) {
  out(R"(.version 7.0
    .target sm_75
    .address_size 64
    .extern .shared .align 4 .b32 tally[];
    .visible .entry {}(.param .align 8 .b8 words[{}]) .maxntid {}, 1, 1 {{
    .reg .pred %p, %q, %fault<3>;
    .reg .b32 %word, %thread, %block, %blocks, %tally, %bin, %bins;
    .reg .b64 %address, %length, %tiled, %first, %start, %stride;
    mov.u32 %thread, %tid.x; mov.u32 %block, %ctaid.x; mov.u32 %blocks, %nctaid.x;
    mov.pred %fault0, 0; mov.pred %fault1, 0; mov.pred %fault2, 0;
    ld.param.u64 %length, {};)",
      kKernelName, 8 * (first_argument_word + program.arguments.size()), kThreads,
      word(length_word));
  out(R"(ld.param.u32 %word, {}; setp.ne.u32 %p, %word, 0;
    @%p not.b32 %block, %block; @%p add.u32 %block, %block, %blocks;)",
      word(backward_word));
  if (program.count == nullptr) return;
  out(R"(ld.param.u64 %address, {0}; ld.u64 %first, [%address];
    setp.gt.u64 %fault{1}, %first, %length; selp.b64 %length, 0, %first, %fault{1};)",
      word(count_word), int{Operation::bad_count});
}

/// Whole tiles go by blocks, and what is left by threads; or all, if there are enough threads.
void loops(Writer& out, const ExprProgram& program) {
  const Tile tile = Tile::of(program);
  out("setp.eq.u64 %p, %length, 0; @%p bra done;");
  prologue(out, program);
  out(R"(and.b64 %tiled, %length, -{0};
    mul.wide.u32 %first, %blocks, {2}; setp.le.u64 %p, %length, %first; @%p mov.b64 %tiled, 0;
    mul.wide.u32 %start, %block, {0}; mul.wide.u32 %stride, %blocks, {0};
    tiles: .pragma "nounroll";
    setp.ge.u64 %p, %start, %tiled; @%p bra tiles_done;
    mad.wide.u32 %first, %thread, {1}, %start;)",
      tile.length(), tile.pack, kThreads);
  body(out, program, tile);
  out(R"(add.u64 %start, %start, %stride; bra tiles;
    tiles_done:
    mad.wide.u32 %first, %block, {0}, %tiled; mad.wide.u32 %first, %thread, 1, %first;
    rest: .pragma "nounroll";
    setp.ge.u64 %p, %first, %length; @%p bra done;)",
      kThreads);
  body(out, program, {});
  out("mad.wide.u32 %first, %blocks, {}, %first; bra rest; done:", kThreads);
}

void report_faults(Writer& out) {
  for (int fault = 0; fault < 3; ++fault) {
    out("ld.param.u64 %address, {}; ld.param.u64 %first, {}; @%fault{} st.u64 [%address], %first;",
        word(fault_slot_word), word(first_message_word + fault), fault);
  }
}

/// Writes a loop in which the block's threads share out the %bins. %word points at a %bin's count.
void for_each_bin(Writer& out, std::string_view action) {
  out(R"({{ mov.u32 %bin, %thread;
    next: setp.ge.u32 %p, %bin, %bins; @%p bra last;
    mad.lo.u32 %word, %bin, 4, %tally;
    {}
    add.u32 %bin, %bin, {}; bra next;
    last: }})",
      action, kThreads);
}

void begin_tally(Writer& out, const Instruction& step) {
  out("mov.u32 %tally, tally; ld.param.u32 %bins, {};",
      word(first_argument_word + step.argument + 1));
  for_each_bin(out, "st.shared.u32 [%word], 0;");
  out("bar.sync 0;");
}

void end_tally(Writer& out, const Instruction& step) {
  out("bar.sync 0; .reg .{} %count; ld.param.u64 %start, {}; cvta.to.global.u64 %start, %start;",
      bits(step.other), word(first_argument_word + step.argument));
  for_each_bin(out, std::format(R"(ld.shared.u32 %count, [%word]; setp.ne.u{0} %p, %count, 0;
    mad.wide.u32 %address, %bin, {1}, %start; @%p red.global.add.u{0} [%address], %count;)",
                                8 * size_of(step.other), size_of(step.other)));
}

void clear_total(Writer& out, const Instruction& step) {
  out("ld.param.{} %total, {};", bits(step.type), word(first_argument_word + step.argument + 1));
}

void add_other(Writer& out, const Instruction& step) {
  arithmetic(out, opcode_of(step.op), step.type, "%total", "%total", "%other");
}

/// Leaves the block's total in every thread's %total.
void total_block(Writer& out, const Instruction& step) {
  for (int distance = 16; distance > 0; distance /= 2) {
    out(size_of(step.type) == 4 ? "shfl.sync.down.b32 %other, %total, {0}, 31, -1;"
                                : R"(mov.b64 {{%low, %high}}, %total;
      shfl.sync.down.b32 %low, %low, {0}, 31, -1; shfl.sync.down.b32 %high, %high, {0}, 31, -1;
      mov.b64 %other, {{%low, %high}};)",
        distance);
    add_other(out, step);
  }
  out(R"(and.b32 %word, %thread, 31; setp.eq.u32 %p, %word, 0;
    mov.u32 %word, warp_totals; shr.u32 %low, %thread, 5; mad.lo.u32 %word, %low, 8, %word;
    @%p st.shared.{0} [%word], %total;
    bar.sync 0;
    ld.shared.{0} %total, [warp_totals];)",
      bits(step.type));
  for (unsigned warp = 1; warp < kWarps; ++warp) {
    out("ld.shared.{} %other, [warp_totals+{}];", bits(step.type), 8 * warp);
    add_other(out, step);
  }
}

/// The block that arrives last joins the blocks' totals, in an order that timing does not change.
void end_reduction(Writer& out, const Instruction& step) {
  out(".shared .align 8 .b64 warp_totals[{}]; .reg .b32 %low, %high; .reg .{} %other;", kWarps,
      bits(step.type));
  total_block(out, step);
  out(R"(setp.eq.u32 %p, %blocks, 1; @%p bra write;
    ld.param.u64 %start, {0}; cvta.to.global.u64 %start, %start;
    mov.pred %q, 0; setp.ne.u32 %p, %thread, 0; @%p bra arrived;
    mad.wide.u32 %address, %block, 8, %start; st.global.{1} [%address], %total;
    sub.u32 %low, %blocks, 1; atom.acq_rel.gpu.global.inc.u32 %word, [%start+{2}], %low;
    setp.eq.u32 %q, %word, %low;
    arrived: barrier.red.or.pred %p, 0, %q; @!%p ret;)",
      word(meeting_place_word), bits(step.type), offsetof(MeetingPlace, arrivals));
  clear_total(out, step);
  out("mad.wide.u32 %address, %thread, 8, %start; .reg .{0} %identity; mov.{0} %identity, %total;",
      bits(step.type));
  for (unsigned block = 0; block < kMaxReducingBlocks; block += kThreads) {
    out(R"(add.u32 %word, %thread, {1}; setp.lt.u32 %p, %word, %blocks;
      mov.{0} %other, %identity; @%p ld.global.cg.{0} %other, [%address+{2}];)",
        bits(step.type), block, 8 * block);
    add_other(out, step);
  }
  total_block(out, step);
  out("write:");
  if (step.variant == Variant::root) out("sqrt.rn.f64 %total, %total;");
  const bool narrows = step.variant == Variant::root && step.other == Type::f32;
  if (narrows) out("cvt.rn.f32.f64 %low, %total;");
  out("setp.eq.u32 %p, %thread, 0; ld.param.u64 %address, {}; @%p st.{} [%address], {};",
      word(first_argument_word + step.argument), name(step.other), narrows ? "%low" : "%total");
}

}  // namespace

Tile Tile::of(const ExprProgram& program) {
  const bool streams_words = std::ranges::any_of(program.code, [](const Instruction& step) {
    return (step.opcode == Opcode::load || step.opcode == Opcode::store) &&
           size_of(step.other) == 8;
  });
  const unsigned pack = streams_words ? 2 : 4;
  const Opcode last = program.last().opcode;
  const unsigned lanes = last == Opcode::reduce || last == Opcode::tally ? 8 : 4;
  return {.pack = pack, .rows = lanes / pack};
}

std::string kernel(const ExprProgram& program) {
  const Instruction& last = program.last();
  Writer out;
  begin(out, program);
  if (last.opcode == Opcode::tally) begin_tally(out, last);
  if (last.opcode == Opcode::reduce) {
    out(".reg .{} %total;", bits(last.type));
    clear_total(out, last);
  }
  loops(out, program);
  report_faults(out);
  if (last.opcode == Opcode::tally) end_tally(out, last);
  if (last.opcode == Opcode::reduce) end_reduction(out, last);
  out("ret; }}");
  return out.text();
}

}  // namespace upsweep::detail::ptx
