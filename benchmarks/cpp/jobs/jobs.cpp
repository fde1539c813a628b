#include "jobs/jobs.hpp"

#include <cmath>

#include "jobs/inputs.hpp"
#include "jobs/job_peers.hpp"

namespace upsweep::bench {
namespace {

constexpr int kLevelsPerLook = 8;

Array doubles(std::size_t length) { return gpu().zeros(Type::f64, length); }
Array ints(std::size_t length) { return gpu().zeros(Type::i32, length); }
Array count() { return gpu().zeros(Type::i64, 1); }
std::size_t read(ConstSpan count) { return gpu().to_vector<std::size_t>(count)[0]; }

void repeat(int steps, const Action& calls) {
  const Recording step(gpu(), calls);
  for (int i = 1; i < steps; ++i) step.replay();
}

Array sort_rows(Span keys) {
  Array rows = evaluate(Type::i32, keys.length, Expr::index());
  SortPlan(gpu(), {.key_type = keys.type, .value_bytes = 4}, keys.length)
      .run(keys, rows, keys, rows);
  return rows;
}

}  // namespace

void conjugate_gradient(const SparseMatrix& a, ConstSpan diagonal, ConstSpan b, Span x, int steps) {
  Array r = evaluate(Type::f64, x.length, b);
  const Expr z = Expr(r) / diagonal;
  Array p = evaluate(Type::f64, x.length, z);
  Array ap = doubles(x.length);
  Array pap = doubles(1);
  Array rz = doubles(1);
  Array next_rz = doubles(1);
  const Expr alpha = Expr(rz) / pap;
  const Expr beta = Expr(next_rz) / rz;
  assign(gpu(), 0, x);
  dot(gpu(), r, z, rz);
  repeat(steps, [&] {
    a.multiply(p, ap);
    dot(gpu(), p, ap, pap);
    assign(gpu(), r - (alpha * ap), r);
    dot(gpu(), r, z, next_rz);
    assign(gpu(), x + (alpha * p), x);
    assign(gpu(), z + (beta * p), p);
    assign(gpu(), next_rz, rz);
  });
}

void page_rank(const SparseMatrix& incoming, ConstSpan link_counts, Span ranks, int steps) {
  const auto n = static_cast<double>(ranks.length);
  Array shares = doubles(ranks.length);
  const Span received = ranks;
  Array stranded = doubles(1);
  const Expr rank = ((received + (Expr(stranded) / n)) * kDamping) + ((1 - kDamping) / n);
  assign(gpu(), 1 / n, received);
  repeat(steps, [&] {
    assign(gpu(), rank / Expr(Expr::Binary::max, link_counts, 1), shares);
    reduce(gpu(), Expr::where(link_counts, 0, rank), stranded, Op::sum);
    incoming.multiply(shares, received);
  });
  assign(gpu(), rank, ranks);
}

void breadth_first_search(ConstSpan offsets, ConstSpan targets, Span distances) {
  Array frontier = ints(distances.length);
  Array frontier_size = evaluate(Type::i64, 1, 1);
  const Expr vertex = Expr(frontier).first(frontier_size);
  Array level = ints(1);
  assign(gpu(), Expr::where(Expr::index(), kUnreached, 0), distances);
  const Recording levels(gpu(), [&] {
    for (int i = 1; i <= kLevelsPerLook; ++i) {
      relax_neighbors(gpu(), Expr(level) + i, vertex, offsets, targets, distances, frontier,
                      frontier_size);
    }
    assign(gpu(), Expr(level) + kLevelsPerLook, level);
  });
  while (read(frontier_size) > 0) levels.replay();
}

void search_by_edges(ConstSpan offsets, ConstSpan targets, Span distances) {
  const CompactPlan plan(gpu(), {}, targets.length);
  Array frontier = ints(distances.length);
  Array edges = gpu().allocate(Type::i32, targets.length);
  Array frontier_size = evaluate(Type::i64, 1, 1);
  Array edge_count = count();
  const Expr vertex = Expr(frontier).first(frontier_size);
  const Expr neighbor = Expr::at(targets, Expr(edges).first(edge_count));
  assign(gpu(), Expr::where(Expr::index(), kUnreached, 0), distances);
  for (int level = 1; read(frontier_size) > 0; ++level) {
    ranges(gpu(), Expr::at(offsets, vertex), Expr::at(offsets, vertex + 1), edges, edge_count);
    relax(plan, level, neighbor, distances, frontier, frontier_size);
  }
}

void group_by(Span keys, Span values, Span group_keys, Span sizes, Span largest) {
  SortPlan(gpu(), {.value_bytes = 4}, keys.length).run(keys, values, keys, values);
  Array group_count = count();
  CompactPlan(gpu(), {}, keys.length).run_length_encode(keys, group_keys, sizes, group_count);
  const std::size_t groups = read(group_count);
  Array offsets = ints(groups + 1);
  ScanPlan(gpu(), {}, groups).run(sizes.slice(0, groups), offsets.span().slice(1, groups + 1));
  const Span top = largest.slice(0, groups * kLargestPerGroup);
  Array rows = ints(top.length);
  assign(gpu(), NAN, top);
  TopKPlan(gpu(), {.key_type = Type::f32, .k = kLargestPerGroup}, 0)
      .run_by_offsets(values, offsets, top, rows);
}

void join(Span left, Span right, Span left_rows, Span right_rows) {
  const Array left_order = sort_rows(left);
  const Array right_order = sort_rows(right);
  Array from = ints(left.length);
  Array to = ints(left.length);
  equal_range(gpu(), right, left, from, to);
  Array pair_count = count();
  expand(gpu(), Expr(to) - from, left_rows, right_rows, pair_count);
  const std::size_t pairs = read(pair_count);
  const Span places = left_rows.slice(0, pairs);
  const Span ranks = right_rows.slice(0, pairs);
  assign(gpu(), Expr::at(right_order, Expr::at(from, places) + ranks), ranks);
  assign(gpu(), Expr::at(left_order, places), places);
}

}  // namespace upsweep::bench
