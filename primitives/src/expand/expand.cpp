#include "upsweep/expand.hpp"

#include <algorithm>
#include <utility>

#include "expand/backend.hpp"
#include "expr/builder.hpp"
#include "runtime/index_checks.hpp"
#include "runtime/offsets.hpp"

namespace upsweep {

using namespace detail;

namespace {

/// The queue's scratch, as columns with an element for each run.
class Columns {
 public:
  Columns(Queue& queue, Builder& builder, std::size_t columns)
      : queue_(queue),
        builder_(builder),
        pitch_(round_up(builder.length(), 2)),  // keeps all columns aligned
        next_(static_cast<std::uint64_t*>(queue.shared_scratch(
            ((columns * pitch_) + ceil_div(pitch_, Runs::kTile)) * sizeof(std::uint64_t)))) {}

  /// Returns the column that will hold `value`.
  std::uint64_t* add(Slot value, Type type = Type::i64) {
    builder_.store("scratch", value, {next_, builder_.length(), type});
    return std::exchange(next_, next_ + pitch_);
  }

  /// Adds the last columns, without first ranks if that is kNoSlot, and fills them all.
  Runs fill(Slot count, Slot first_rank, std::size_t room, const char* bad_counts) {
    const Runs runs{.counts = add(count),
                    .first_ranks = first_rank != kNoSlot ? add(first_rank) : nullptr,
                    .tile_ends = next_,
                    .length = builder_.length(),
                    .limit = builder_.count().as<std::uint64_t>(),
                    .room = room,
                    .bad_counts = bad_counts};
    builder_.run(queue_);
    return runs;
  }

 private:
  Queue& queue_;
  Builder& builder_;
  std::size_t pitch_;
  std::uint64_t* next_;
};

void check_count(const Call& call, std::string_view name, Span count, Span first, Span second) {
  call.writes(name, count);
  check_shape(name, count, Type::i64, 1);
  check_disjoint(name, count, "an output", first);
  check_disjoint(name, count, "an output", second);
}

void run(Call& call, Queue& queue, Builder& builder, Slot count, Slot first_rank, Span owners,
         Span ranks, Span total, const char* bad_counts) {
  check_count(call, "total", total, owners, ranks);
  const Runs runs = Columns(queue, builder, first_rank != kNoSlot ? 2 : 1)
                        .fill(count, first_rank, std::min(owners.length, ranks.length), bad_counts);
  on_backend<ExpandBackend>(queue, ExpandJob{.runs = runs,
                                             .owners = IndexWriter(owners),
                                             .ranks = IndexWriter(ranks),
                                             .total = total.as<std::uint64_t>()});
}

}  // namespace

void expand(const Device& device, const Expr& counts, Span owners, Span ranks, Span total) {
  static const auto& operation = *new Operation("expand");
  Call call(device, [=] { expand(device, counts, owners, ranks, total); });
  check_integer("counts", counts.type());
  Builder builder(call, operation);
  const Slot count = builder.evaluate(counts);
  check_index_output(call, "owners", owners, builder.length());
  check_index_output(call, "ranks", ranks, std::min(owners.length, ranks.length));
  check_disjoint("ranks", ranks, "owners", owners);
  run(call, device.queue(), builder, count, kNoSlot, owners, ranks, total,
      "expand: a count is negative, or their sum is beyond the end of an output");
}

void ranges(const Device& device, const Expr& from, const Expr& to, Span output, Span total) {
  static const auto& operation = *new Operation("ranges");
  Call call(device, [=] { ranges(device, from, to, output, total); });
  check_integer("from", from.type());
  check_integer("to", to.type());
  check_index_output(call, "output", output, 0);
  const Expr counts = to.as(Type::i64) - from;
  Builder builder(call, operation);
  const Slot count = builder.evaluate(counts);
  run(call, device.queue(), builder, count, builder.evaluate(from), output, output, total,
      "ranges: one ends before it starts, or together they are longer than the output");
}

void relax_neighbors(const Device& device, const Expr& values, const Expr& vertices,
                     ConstSpan offsets, ConstSpan targets, Span table, Span lowered, Span count) {
  static const auto& operation = *new Operation("relax neighbors");
  Call call(device, [=] {
    relax_neighbors(device, values, vertices, offsets, targets, table, lowered, count);
  });
  check_integer("vertices", vertices.type());
  check_offsets(call, offsets);
  call.reads("targets", targets);
  check_index_type("targets", targets.type);
  call.writes("table", table);
  check_atomic("table", table.type);
  check_index_output(call, "lowered", lowered, table.length);
  check_count(call, "count", count, table, lowered);
  check_disjoint("lowered", lowered, "table", table);
  for (const Span output : {table, lowered, count}) {
    check_disjoint("targets", targets, "an output", output);
  }

  const Expr vertex = vertices.as(Type::i64);
  const Expr from = Expr::at(offsets, vertex).as(Type::i64);
  const Expr to = Expr::at(offsets, vertex + 1).as(Type::i64);
  const Expr inside =
      (from >= 0) & (from <= to) & (to <= static_cast<std::int64_t>(targets.length));
  const Expr degrees = Expr::where(inside, to - from, -1);
  Builder builder(call, operation);
  const Slot value = builder.evaluate(values);
  const Slot first_edge = builder.evaluate(from);
  const Slot degree = builder.evaluate(degrees);
  Columns columns(device.queue(), builder, 3);
  const void* evaluated = columns.add(value, table.type);
  const Runs runs = columns.fill(degree, first_edge, kMaxLength,
                                 "relax neighbors: the offsets decrease, or leave the targets");
  on_backend<ExpandBackend>(
      device.queue(),
      NeighborJob{.runs = runs,
                  .values = evaluated,
                  .targets = targets,
                  .table = table.slice(0, std::min(table.length, indices_in(targets.type))),
                  .lowered = IndexWriter(lowered),
                  .room = lowered.length,
                  .count = count.as<std::uint64_t>()});
}

}  // namespace upsweep
