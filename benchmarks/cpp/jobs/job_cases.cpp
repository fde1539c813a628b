// Whole jobs on data that is on the device. Each is the twin of a case of the group `jobs`, which
// runs a sample from Java on the same input.
#include "harness/arrays.hpp"
#include "jobs/inputs.hpp"
#include "jobs/job_peers.hpp"
#include "jobs/jobs.hpp"

namespace upsweep::bench {
namespace {

using Length = std::size_t;

constexpr int kSolverSteps = 40;
constexpr int kRankSteps = 10;
constexpr int kEdgesPerVertex = 16;

SparseMatrix matrix(Length n, Length per_row, const Expr& row, const Expr& column,
                    const Expr& value) {
  const Length entries = n * per_row;
  return SparseMatrix::from_coordinates(gpu(), n, n, evaluate(Type::i32, entries, row),
                                        evaluate(Type::i32, entries, column),
                                        evaluate(Type::f64, entries, value));
}

Csr csr_of(const SparseMatrix& a) {
  Csr csr{gpu().allocate(Type::i32, a.rows() + 1), gpu().allocate(Type::i32, a.entries()),
          gpu().allocate(Type::f64, a.entries())};
  a.row_offsets(csr.offsets);
  a.column_indices(csr.columns);
  a.values(csr.values);
  return csr;
}

/// A periodic grid with `dimensions` axes of about one length, in which each point is coupled to
/// itself and its neighbours. It is symmetric and positive definite.
SparseMatrix grid(Length n, int dimensions, bool varied) {
  const int points = (2 * dimensions) + 1;
  const std::int64_t side = std::int64_t{1} << (std::countr_zero(n) / dimensions);
  const Expr row = Expr::index() / points;
  const Expr k = Expr::index() % points;
  const Expr stride = Expr::where(k > 4, side * side, Expr::where(k > 2, side, k > 0));
  const Expr column =
      (row + Expr::where(k & 1, stride, -stride)) & static_cast<std::int64_t>(n - 1);
  const Expr coupling = varied ? ((row + column) * 7919 % 1'000'003 * 1e-7) + 0.9 : 1;
  return matrix(n, points, row, column, Expr::where(k, -coupling, points - 0.99));
}

/// Degrees follow a power law in both directions, and vertex 0 has the highest.
SparseMatrix power_law(Length n) {
  return matrix(n, kEdgesPerVertex, scrambled(skewed(1, n), n), scrambled(skewed(2, n), n), 1);
}

Result run_solver(Length n, bool varied) {
  const SparseMatrix a = grid(n, 3, varied);
  Csr csr = csr_of(a);
  Array diagonal = gpu().allocate(Type::f64, n);
  a.diagonal(diagonal);
  const Array b = evaluate(Type::f64, n, Expr::normal(1));
  Array ours = poisoned(Type::f64, n, 1);
  Array theirs = poisoned(Type::f64, n, 2);
  return measure({.ours = [&] { conjugate_gradient(a, diagonal, b, ours, kSolverSteps); },
                  .peers = peer::conjugate_gradient(csr, diagonal, b, theirs, kSolverSteps),
                  .check = [&] { return close(ours, theirs, 1e-9); }});
}

Result run_page_rank(Length n) {
  Csr csr = csr_of(power_law(n));
  assign(gpu(), 1, csr.values);
  const auto incoming = SparseMatrix::from_csr(gpu(), n, n, csr.offsets, csr.columns, csr.values);
  Array link_counts = gpu().allocate(Type::i32, n);
  histogram(gpu(), csr.columns, 0, static_cast<double>(n), link_counts);
  Array ours = poisoned(Type::f64, n, 1);
  Array theirs = poisoned(Type::f64, n, 2);
  return measure({.ours = [&] { page_rank(incoming, link_counts, ours, kRankSteps); },
                  .peers = peer::page_rank(csr, link_counts, theirs, kRankSteps),
                  .check = [&] { return close(ours, theirs, 1e-12); }});
}

Result run_search(const SparseMatrix& graph,
                  decltype(&search_by_edges) search = breadth_first_search) {
  const Csr csr = csr_of(graph);
  Array ours = poisoned(Type::i32, graph.rows(), 1);
  Array theirs = poisoned(Type::i32, graph.rows(), 2);
  return measure({.ours = [&] { search(csr.offsets, csr.columns, ours); },
                  .peers = peer::breadth_first_search(csr, theirs),
                  .check = [&] { return same_bits(ours, theirs); }});
}

/// The arrays of one side: two inputs that a run sorts, and its outputs.
struct Side {
  Array first;
  Array second;
  std::vector<Array> outputs;
};

/// Both sides' outputs start as zeros, since a job fills only a part of them.
template <class Ours, class Theirs>
Result run_on_columns(Length n, const Expr& first, const Expr& second,
                      const std::vector<std::pair<Type, Length>>& outputs, Ours ours, Theirs peer) {
  std::array<Side, 2> sides;
  for (Side& side : sides) {
    side = {gpu().allocate(first.type(), n), gpu().allocate(second.type(), n), {}};
    for (const auto& [type, length] : outputs) side.outputs.push_back(gpu().zeros(type, length));
  }
  return measure(
      {.ours = [&] { ours(sides[0]); },
       .peers = {peer(sides[1])},
       .check = [&] { return std::ranges::equal(sides[0].outputs, sides[1].outputs, same_bits); },
       .reset =
           [&] {
             for (Side& side : sides) {
               assign(gpu(), first, side.first);
               assign(gpu(), second, side.second);
             }
           }});
}

Result run_group_by(Length n, Length groups, const Expr& key) {
  const auto with = [](auto job) {
    return
        [=](Side& s) { return job(s.first, s.second, s.outputs[0], s.outputs[1], s.outputs[2]); };
  };
  return run_on_columns(
      n, key.as(Type::i32), Expr::uniform(Type::f32, 2),
      {{Type::i32, groups}, {Type::i32, groups}, {Type::f32, groups * kLargestPerGroup}},
      with(group_by), with(peer::group_by));
}

/// Each key is about twice in each table.
Result run_join(Length n) {
  const auto key = [&](int seed) {
    return (Expr::uniform(Type::i64, seed) & static_cast<std::int64_t>((n / 2) - 1)) *
           0x5851f42d4c957f2dL;
  };
  const auto with = [](auto job) {
    return [=](Side& s) { return job(s.first, s.second, s.outputs[0], s.outputs[1]); };
  };
  return run_on_columns(n, key(1), key(2), {{Type::i32, 3 * n}, {Type::i32, 3 * n}}, with(join),
                        with(peer::join));
}

void add_job(const std::string& name, int exponent, const std::function<Result(Length)>& run) {
  const Length n = two_to(exponent);
  add("floor", "C++ job " + name + " " + size_label(n), [=] { return run(n); });
}

void add_cases() {
  add_job("CG, Poisson", 22, [](Length n) { return run_solver(n, false); });
  add_job("CG, varied coefficients", 22, [](Length n) { return run_solver(n, true); });
  add_job("PageRank, power law", 22, run_page_rank);
  add_job("BFS, power law", 22, [](Length n) { return run_search(power_law(n)); });
  add_job("BFS, grid", 20, [](Length n) { return run_search(grid(n, 2, false)); });
  add_job("BFS by ranges and relax", 20,
          [](Length n) { return run_search(power_law(n), search_by_edges); });
  add_job("group-by, 2^10 groups", 25,
          [](Length n) { return run_group_by(n, two_to(10), Expr::uniform(Type::i32, 1) & 1023); });
  add_job("group-by, skewed groups", 25,
          [](Length n) { return run_group_by(n, n / 32, skewed(1, n / 32)); });
  add_job("join", 24, run_join);
}

const Suite kSuite(add_cases);

}  // namespace
}  // namespace upsweep::bench
