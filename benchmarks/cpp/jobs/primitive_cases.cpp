// Expressions, searches, merges and expand, each beside its counterpart.
#include <cmath>

#include "harness/arrays.hpp"
#include "jobs/inputs.hpp"
#include "jobs/primitive_peers.hpp"
#include "upsweep/expand.hpp"
#include "upsweep/search.hpp"
#include "upsweep/sort.hpp"

namespace upsweep::bench {
namespace {

using Length = std::size_t;
using Writer = std::function<void(Span)>;
using PeerWriter = std::function<Peer(Span)>;
using Agreement = std::function<bool(ConstSpan, ConstSpan)>;

/// Both sides write one output of the given shape, after reading `read` bytes.
Result compare(Type type, Length length, std::size_t read, const Writer& ours,
               const PeerWriter& peer, const Agreement& agree = same_bits) {
  Array our_output = poisoned(type, length, 1);
  Array their_output = poisoned(type, length, 2);
  return measure({.ours = [&] { ours(our_output); },
                  .peers = {peer(their_output)},
                  .check = [&] { return agree(our_output, their_output); },
                  .bytes_moved = read + our_output.span().bytes()});
}

Writer assigning(const Expr& values) {
  return [=](Span output) { assign(gpu(), values, output); };
}

Agreement within(double tolerance) {
  return [=](ConstSpan ours, ConstSpan theirs) { return close(ours, theirs, tolerance); };
}

/// The two sides draw different numbers, whose mean squares must be alike.
bool same_spread(ConstSpan ours, ConstSpan theirs) {
  const double tolerance = 8 / std::sqrt(static_cast<double>(ours.length));
  return std::abs((sum(Expr(ours) * ours) / sum(Expr(theirs) * theirs)) - 1) < tolerance;
}

Array floats(Length n, int seed) { return evaluate(Type::f32, n, Expr::uniform(Type::f32, seed)); }

Array sorted_ints(Length n, int seed) {
  Array ints = evaluate(Type::i32, n, Expr::uniform(Type::i32, seed));
  SortPlan(gpu(), {}, n).run(ints, ints);
  return ints;
}

Array permutation(Length n) { return evaluate(Type::i32, n, scrambled(Expr::index(), n)); }

Result run_histogram(const Array& values, int high, Length bins) {
  return compare(
      Type::i32, bins, values.span().bytes(),
      [&](Span counts) { histogram(gpu(), values, 0, high, counts); },
      std::bind_front(peer::histogram, values.span(), 0, high));
}

Result run_bounds(Length n, const Array& keys, bool upper) {
  const Array sorted = sorted_ints(n, 1);
  return compare(
      Type::i32, n, 8 * n,
      [&](Span indices) { (upper ? upper_bound : lower_bound)(gpu(), sorted, keys, indices); },
      std::bind_front(upper ? peer::upper_bound : peer::lower_bound, sorted.span(), keys.span()));
}

Result run_equal_range(Length n) {
  const Array sorted = sorted_ints(n, 1);
  const Array keys = sorted_ints(n, 2);
  return compare(
      Type::i32, 2 * n, 8 * n,
      [&](Span both) { equal_range(gpu(), sorted, keys, both.slice(0, n), both.slice(n, 2 * n)); },
      [&](Span both) {
        return Peer{"Thrust bounds",
                    [lower = peer::lower_bound(sorted, keys, both.slice(0, n)),
                     upper = peer::upper_bound(sorted, keys, both.slice(n, 2 * n))] {
                      lower.run();
                      upper.run();
                    }};
      });
}

Result run_merge(Length n, bool pairs) {
  const Array a = sorted_ints(n / 2, 1);
  const Array b = sorted_ints(n / 2, 2);
  if (!pairs) {
    return compare(
        Type::i32, n, 4 * n, [&](Span merged) { merge(gpu(), a, b, merged); },
        std::bind_front(peer::merge, a.span(), b.span()));
  }
  const Array a_values = evaluate(Type::i32, n / 2, a);
  const Array b_values = evaluate(Type::i32, n / 2, b);
  return compare(
      Type::i32, 2 * n, 8 * n,
      [&](Span both) {
        merge(gpu(), a, a_values, b, b_values, both.slice(0, n), both.slice(n, 2 * n));
      },
      [&](Span both) { return peer::merge_pairs(a, b, both.slice(0, n), both.slice(n, 2 * n)); });
}

Result run_expand(Length n) {
  const Array counts = evaluate(Type::i32, n / 8, Expr::uniform(Type::f32, 1) * 17);
  const auto total = static_cast<Length>(sum(counts));
  Array count = gpu().allocate(Type::i64, 1);
  return compare(
      Type::i32, 2 * total, counts.span().bytes(),
      [&](Span both) {
        expand(gpu(), counts, both.slice(0, total), both.slice(total, 2 * total), count);
      },
      [&](Span both) {
        return peer::expand(counts, both.slice(0, total), both.slice(total, 2 * total));
      });
}

void add_sizes(const std::string& name, const std::function<Result(Length)>& run) {
  for (const Length n : {two_to(10), two_to(20), two_to(25)}) {
    add("floor", name + " " + size_label(n), [=] { return run(n); });
  }
}

void add_element_wise() {
  add_sizes("fill float", [](Length n) {
    return compare(Type::f32, n, 0, assigning(1.5F), std::bind_front(peer::fill, 1.5F));
  });
  add_sizes("iota int", [](Length n) {
    return compare(Type::i32, n, 0, assigning(Expr::index()), peer::iota);
  });
  add_sizes("cast int to double", [](Length n) {
    const Array x = permutation(n);
    return compare(Type::f64, n, 4 * n, assigning(x), std::bind_front(peer::cast, x.span()));
  });
  add_sizes("axpby float", [](Length n) {
    const Array x = floats(n, 1);
    const Array y = floats(n, 2);
    return compare(Type::f32, n, 8 * n, assigning((Expr(x) * 3.0F) + (Expr(y) * 0.7F)),
                   std::bind_front(peer::axpby, 3.0F, x.span(), 0.7F, y.span()), within(1e-6));
  });
  add_sizes("compare float", [](Length n) {
    const Array x = floats(n, 1);
    const Array y = floats(n, 2);
    return compare(Type::i8, n, 8 * n, assigning(Expr(x) < y),
                   std::bind_front(peer::less, x.span(), y.span()));
  });
  add_sizes("uniform float", [](Length n) {
    return compare(Type::f32, n, 0, assigning(Expr::uniform(Type::f32, 1)), peer::uniform,
                   same_spread);
  });
  add_sizes("normal double", [](Length n) {
    return compare(Type::f64, n, 0, assigning(Expr::normal(1)), peer::normal, same_spread);
  });
  add_sizes("gather float", [](Length n) {
    const Array x = floats(n, 1);
    const Array indices = permutation(n);
    return compare(Type::f32, n, 8 * n, assigning(Expr::at(x, indices)),
                   std::bind_front(peer::gather, x.span(), indices.span()));
  });
  add_sizes("scatter float", [](Length n) {
    const Array x = floats(n, 1);
    const Array indices = permutation(n);
    return compare(
        Type::f32, n, 8 * n, [&](Span output) { scatter(gpu(), x, indices, output); },
        std::bind_front(peer::scatter, x.span(), indices.span()));
  });
}

void add_reductions() {
  add_sizes("dot float", [](Length n) {
    const Array x = floats(n, 1);
    const Array y = floats(n, 2);
    return compare(
        Type::f32, 1, 8 * n, [&](Span result) { dot(gpu(), x, y, result); },
        std::bind_front(peer::dot, x.span(), y.span()), within(1e-4));
  });
  add_sizes("norm double", [](Length n) {
    const Array x = evaluate(Type::f64, n, Expr::normal(1));
    return compare(
        Type::f64, 1, 8 * n, [&](Span result) { norm(gpu(), x, result); },
        std::bind_front(peer::squared_norm, x.span()),
        [](ConstSpan root, ConstSpan square) {
          return close(evaluate(Type::f64, 1, Expr(root) * root), square, 1e-12);
        });
  });
  add_sizes("argmax float", [](Length n) {
    const Array x = floats(n, 1);
    return compare(
        Type::i64, 1, 4 * n, [&](Span index) { argmax(gpu(), x, index); },
        std::bind_front(peer::argmax, x.span()));
  });
  add_sizes("histogram float, 256 bins",
            [](Length n) { return run_histogram(floats(n, 1), 1, 256); });
  add_sizes("histogram skewed int, 1000 bins", [](Length n) {
    return run_histogram(evaluate(Type::i32, n, skewed(1, 100'000)), 100'000, 1000);
  });
}

void add_cases() {
  add_element_wise();
  add_reductions();
  add_sizes("lower bound, random keys", [](Length n) {
    return run_bounds(n, evaluate(Type::i32, n, Expr::uniform(Type::i32, 2)), false);
  });
  add_sizes("upper bound, sorted keys",
            [](Length n) { return run_bounds(n, sorted_ints(n, 2), true); });
  add_sizes("equal range, sorted keys", run_equal_range);
  add_sizes("merge int", [](Length n) { return run_merge(n, false); });
  add_sizes("merge int pairs", [](Length n) { return run_merge(n, true); });
  add_sizes("expand, mean 8,", run_expand);
}

const Suite kSuite(add_cases);

}  // namespace
}  // namespace upsweep::bench
