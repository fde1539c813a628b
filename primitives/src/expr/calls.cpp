// The public calls that take expressions.
#include <cmath>

#include "expr/builder.hpp"
#include "runtime/checks.hpp"

namespace upsweep {

using namespace detail;

namespace {

void run_reduce(Call& call, const Device& device, const Operation& operation, const Expr& values,
                Span result, Op op) {
  check_valid(op);
  const Expr converted = values.as(result.type);
  Builder builder(call, operation);
  builder.reduce(builder.evaluate(converted), result, op);
  builder.run(device.queue());
}

void run_scatter(Call& call, const Device& device, Opcode opcode, Op op, const Expr& values,
                 const Expr& indices, Span output) {
  static const auto& operation = *new Operation("scatter");
  check_integer("indices", indices.type());
  Builder builder(call, operation);
  const Slot value = builder.evaluate(values);
  builder.scatter("output", opcode, op, value, builder.evaluate(indices), kNoSlot, output);
  builder.run(device.queue());
}

/// Integers meet a whole number as the narrowest integer that holds it, which is exact and cheap.
Expr edge_for(const Expr& values, double edge) {
  if (is_float(values.type()) || edge != std::trunc(edge) || std::abs(edge) >= 0x1p63) return edge;
  if (std::abs(edge) < 0x1p31) return static_cast<std::int32_t>(edge);
  return static_cast<std::int64_t>(edge);
}

/// The bin of a value that lies in [low, high).
Expr bin_of(const Expr& values, double low, double high, std::size_t bins) {
  const auto count = static_cast<double>(bins);
  const double width = high - low;
  const bool whole = !is_float(edge_for(values, low).type()) && width == std::trunc(width);
  const Expr wide = whole && width >= 0x1p31 ? values.as(Type::i64) : values;
  Expr offset = whole && width < 0x1p63 ? wide - edge_for(values, low) : values - low;
  if (!is_float(offset.type()) && width == count) return offset;
  // Rounded up, so that a value on the lower edge of a bin is in that bin.
  double scale = count / width;
  if (std::fma(scale, width, -count) < 0) scale = std::nextafter(scale, HUGE_VAL);
  return {Expr::Binary::min, (offset * scale).as(Type::i64), static_cast<std::int64_t>(bins - 1)};
}

}  // namespace

void assign(const Device& device, const Expr& values, Span output) {
  static const auto& operation = *new Operation("assign");
  Call call(device, [=] { assign(device, values, output); });
  Builder builder(call, operation);
  builder.store("output", builder.evaluate(values), output);
  builder.run(device.queue());
}

void reduce(const Device& device, const Expr& values, Span result, Op op) {
  static const auto& operation = *new Operation("reduce");
  Call call(device, [=] { reduce(device, values, result, op); });
  run_reduce(call, device, operation, values, result, op);
}

void dot(const Device& device, const Expr& x, const Expr& y, Span result) {
  static const auto& operation = *new Operation("dot");
  Call call(device, [=] { dot(device, x, y, result); });
  run_reduce(call, device, operation, x.as(result.type) * y.as(result.type), result, Op::sum);
}

void norm(const Device& device, const Expr& x, Span result) {
  static const auto& operation = *new Operation("norm");
  Call call(device, [=] { norm(device, x, result); });
  require(is_float(result.type), "result: must be a float, not ", result.type);
  const Expr wide = x.as(Type::f64);
  const Expr squares = wide * wide;
  Builder builder(call, operation);
  builder.reduce(builder.evaluate(squares), result, Op::sum, Variant::root);
  builder.run(device.queue());
}

void scatter(const Device& device, const Expr& values, const Expr& indices, Span output) {
  Call call(device, [=] { scatter(device, values, indices, output); });
  run_scatter(call, device, Opcode::scatter, Op::sum, values, indices, output);
}

void scatter(const Device& device, const Expr& values, const Expr& indices, Span output, Op op) {
  Call call(device, [=] { scatter(device, values, indices, output, op); });
  check_valid(op);
  require(op != Op::product, "op: scatter takes sum, min or max");
  check_atomic("output", output.type);
  const bool few = op == Op::sum && output.type == Type::i32 && output.length <= kMaxTally;
  run_scatter(call, device, few ? Opcode::tally : Opcode::combine, op, values, indices, output);
}

void histogram(const Device& device, const Expr& values, double low, double high, Span counts) {
  static const auto& operation = *new Operation("histogram");
  Call call(device, [=] { histogram(device, values, low, high, counts); });
  check_atomic("counts", counts.type);
  require(counts.length > 0, "counts: is empty");
  require(low < high && std::isfinite(high - low) &&
              std::isfinite(static_cast<double>(counts.length) / (high - low)),
          "low, high: must be finite, and ascend");
  const Expr one = 1;
  const Expr inside = (values >= edge_for(values, low)) & (values < edge_for(values, high));
  const Expr bin = bin_of(values, low, high, counts.length);
  Builder builder(call, operation);
  const Slot guard = builder.evaluate(inside);
  const Slot value = builder.evaluate(one);
  builder.scatter("counts", counts.length <= kMaxTally ? Opcode::tally : Opcode::combine, Op::sum,
                  value, builder.evaluate(bin), guard, counts);
  static_cast<void>(builder.length());  // so that misuse changes nothing
  device.fill_bytes(counts, 0);
  builder.run(device.queue());
}

}  // namespace upsweep
