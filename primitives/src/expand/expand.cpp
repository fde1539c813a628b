#include "upsweep/expand.hpp"

#include <algorithm>

#include "expand/backend.hpp"
#include "expr/builder.hpp"
#include "runtime/index_checks.hpp"

namespace upsweep {

using namespace detail;

namespace {

/// Has `builder` write the counts, and the first ranks unless that is kNoSlot, and expands them.
void run(Call& call, Queue& queue, Builder& builder, Slot count, Slot first_rank, Span owners,
         Span ranks, Span total, const char* bad_counts) {
  call.writes("total", total);
  check_shape("total", total, Type::i64, 1);
  check_disjoint("total", total, "an output", owners);
  check_disjoint("total", total, "an output", ranks);

  const std::size_t length = builder.length();
  const std::size_t pitch = round_up(length, 2);  // keeps both columns aligned
  const bool has_ranks = first_rank != kNoSlot;
  auto* counts = static_cast<std::uint64_t*>(
      queue.shared_scratch((has_ranks ? 2 : 1) * pitch * sizeof(std::uint64_t)));
  builder.store("counts", count, {counts, length, Type::i64});
  if (has_ranks) builder.store("from", first_rank, {counts + pitch, length, Type::i64});
  builder.run(queue);
  on_backend<ExpandBackend>(queue, ExpandJob{.counts = counts,
                                             .first_ranks = has_ranks ? counts + pitch : nullptr,
                                             .length = length,
                                             .limit = builder.count().as<std::uint64_t>(),
                                             .room = std::min(owners.length, ranks.length),
                                             .owners = IndexWriter(owners),
                                             .ranks = IndexWriter(ranks),
                                             .total = total.as<std::uint64_t>(),
                                             .bad_counts = bad_counts});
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

}  // namespace upsweep
