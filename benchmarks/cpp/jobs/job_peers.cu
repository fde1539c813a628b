#include "jobs/job_peers.hpp"

#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/inner_product.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>

#include <deque>
#include <memory>

#include "jobs/thrust.cuh"
#include "search/backend.hpp"
#include "spmv/peer.hpp"

namespace upsweep::bench {
namespace {

/// What a job keeps between its runs.
struct Workspace {
  CachingAllocator cache;
  std::deque<Array> arrays;

  template <class T>
  T* take(std::size_t length) {
    return arrays.emplace_back(gpu().allocate(type_of<T>, length)).span().template as<T>();
  }
};

int read(const int* element) { return gpu().to_vector<int>({element, 1})[0]; }

/// The run that element `i` lies in, given where the runs end.
__device__ int owner_of(int i, const int* ends, int runs) {
  return static_cast<int>(thrust::upper_bound(thrust::seq, ends, ends + runs, i) - ends);
}

/// A group's size and its largest values, as `reduce_by_key` adds them up.
struct alignas(16) Summary {
  int size;
  float largest[kLargestPerGroup];

  __host__ __device__ friend Summary operator+(const Summary& a, const Summary& b) {
    const float* x = a.largest;
    const float* y = b.largest;
    return {a.size + b.size,
            {fmaxf(x[0], y[0]), fmaxf(fminf(x[0], y[0]), fmaxf(x[1], y[1])),
             fmaxf(fmaxf(x[2], y[2]), fmaxf(fminf(x[0], y[1]), fminf(x[1], y[0])))}};
  }
};

struct Summarize {
  __host__ __device__ Summary operator()(float value) const {
    return {1, {value, -INFINITY, -INFINITY}};
  }
};

/// Lists the results of `claim` that are not negative, and returns their number. `sizes[turn]` is
/// 0, and afterwards the other one is.
template <class Claim>
int append_claimed(int edges, Claim claim, int* list, int* sizes, int turn) {
  thrust::for_each_n(policy(), from_zero(), edges, [=] __device__(int i) {
    if (const int to = claim(i); to >= 0) list[atomicAdd(sizes + turn, 1)] = to;
    if (i == 0) sizes[1 - turn] = 0;
  });
  return read(sizes + turn);
}

template <class Claim>
int compact_claimed(int edges, Claim claim, int* list, int* claimed, CachingAllocator& cache) {
  thrust::for_each_n(policy(), from_zero(), edges,
                     [=] __device__(int i) { claimed[i] = claim(i); });
  const auto is_claimed = [] __device__(int to) { return to >= 0; };
  return static_cast<int>(
      thrust::copy_if(cache.policy(), claimed, claimed + edges, list, is_claimed) - list);
}

/// Runs `job(multiply)` with each of cuSPARSE's ways to compute y = A x.
template <class Job>
std::vector<Peer> with_cusparse(Csr& a, double* x, double* y, const Job& job) {
  const std::size_t n = a.offsets.length() - 1;
  std::vector<Peer> peers = cusparse_peers({a.offsets, a.columns, a.values, {x, n}, {y, n}});
  for (Peer& peer : peers)
    peer = {"Thrust, " + peer.name, [=, multiply = peer.run] { job(multiply); }};
  return peers;
}

}  // namespace

namespace peer {

std::vector<Peer> conjugate_gradient(Csr& a, ConstSpan diagonal, ConstSpan b_span, Span x_span,
                                     int steps) {
  const auto work = std::make_shared<Workspace>();
  const auto n = static_cast<int>(x_span.length);
  const double* d = diagonal.as<double>();
  const double* b = b_span.as<double>();
  double* x = x_span.as<double>();
  double* r = work->take<double>(n);
  double* p = work->take<double>(n);
  double* ap = work->take<double>(n);
  return with_cusparse(a, p, ap, [=](const Action& multiply) {
    // As in the sample, r . z is summed in the pass that writes r.
    const auto sum = [&](const auto& term) {
      return thrust::transform_reduce(work->cache.policy(), from_zero(), from_zero() + n, term, 0.0,
                                      cuda::std::plus<double>());
    };
    double rz = sum([=] __device__(int i) -> double {
      const double rest = b[i];
      const double z = rest / d[i];
      p[i] = z;
      x[i] = 0;
      r[i] = rest;
      return rest * z;
    });
    for (int step = 0; step < steps; ++step) {
      multiply();
      const double alpha = rz / thrust::inner_product(work->cache.policy(), p, p + n, ap, 0.0);
      const double previous = rz;
      rz = sum([=] __device__(int i) -> double {
        const double rest = r[i] - (alpha * ap[i]);
        const double z = rest / d[i];
        r[i] = rest;
        return rest * z;
      });
      const double beta = rz / previous;
      thrust::for_each_n(policy(), from_zero(), n, [=] __device__(int i) {
        const double direction = p[i];
        const double z = r[i] / d[i];
        x[i] += alpha * direction;
        p[i] = z + (beta * direction);
      });
    }
  });
}

std::vector<Peer> page_rank(Csr& incoming, ConstSpan link_counts, Span rank_span, int steps) {
  const auto work = std::make_shared<Workspace>();
  const auto n = static_cast<int>(rank_span.length);
  const int* links = link_counts.as<int>();
  double* ranks = rank_span.as<double>();
  double* shares = work->take<double>(n);
  double* received = work->take<double>(n);
  return with_cusparse(incoming, shares, received, [=](const Action& multiply) {
    // As in the sample, the ranks are a formula until the end.
    thrust::fill_n(policy(), received, n, 1.0 / n);
    double base = (1 - kDamping) / n;
    for (int step = 0; step < steps; ++step) {
      thrust::for_each_n(policy(), from_zero(), n, [=] __device__(int i) {
        shares[i] = ((received[i] * kDamping) + base) / max(links[i], 1);
      });
      const double stranded = thrust::transform_reduce(
          work->cache.policy(), from_zero(), from_zero() + n,
          [=] __device__(int i) -> double {
            return links[i] == 0 ? (received[i] * kDamping) + base : 0;
          },
          0.0, cuda::std::plus<double>());
      multiply();
      base = ((stranded * kDamping) + (1 - kDamping)) / n;
    }
    thrust::for_each_n(policy(), from_zero(), n,
                       [=] __device__(int i) { ranks[i] = (received[i] * kDamping) + base; });
  });
}

std::vector<Peer> breadth_first_search(const Csr& graph, Span distance_span) {
  const auto work = std::make_shared<Workspace>();
  const int* offsets = graph.offsets.span().as<int>();
  const int* targets = graph.columns.span().as<int>();
  const std::size_t n = distance_span.length;
  int* distances = distance_span.as<int>();
  int* frontiers = work->take<int>(2 * n);
  int* ends = work->take<int>(n);
  int* claimed = work->take<int>(graph.columns.length());
  int* sizes = work->take<int>(2);
  const auto search = [=](bool appends) {
    thrust::for_each_n(policy(), from_zero(), n, [=] __device__(int i) {
      distances[i] = i == 0 ? 0 : kUnreached;
      if (i == 0) frontiers[0] = sizes[1] = 0;
    });
    int* frontier = frontiers;
    int* next = frontiers + n;
    for (int level = 1, size = 1; size > 0; ++level, std::swap(frontier, next)) {
      const auto degrees = thrust::make_transform_iterator(
          frontier, cuda::proclaim_return_type<int>([=] __device__(int vertex) {
            return offsets[vertex + 1] - offsets[vertex];
          }));
      thrust::inclusive_scan(work->cache.policy(), degrees, degrees + size, ends);
      const int edges = read(ends + size - 1);
      if (edges == 0) return;
      const auto claim = [=] __device__(int i) -> int {
        const int owner = owner_of(i, ends, size);
        const int to = targets[offsets[frontier[owner] + 1] - (ends[owner] - i)];
        return distances[to] > level && atomicMin(distances + to, level) > level ? to : -1;
      };
      size = appends ? append_claimed(edges, claim, next, sizes, level % 2)
                     : compact_claimed(edges, claim, next, claimed, work->cache);
    }
  };
  return {{"Thrust, copy_if", [=] { search(false); }}, {"Thrust, atomics", [=] { search(true); }}};
}

Peer group_by(Span key_span, Span value_span, Span group_keys, Span size_span, Span largest_span) {
  const auto work = std::make_shared<Workspace>();
  const std::size_t n = key_span.length;
  int* keys = key_span.as<int>();
  float* values = value_span.as<float>();
  int* sizes = size_span.as<int>();
  float* largest = largest_span.as<float>();
  auto* summaries =
      reinterpret_cast<Summary*>(work->take<char>(size_span.length * sizeof(Summary)));
  return {"Thrust", [=] {
            const auto cached = work->cache.policy();
            thrust::sort_by_key(cached, keys, keys + n, values);
            const auto groups =
                thrust::reduce_by_key(cached, keys, keys + n,
                                      thrust::make_transform_iterator(values, Summarize{}),
                                      group_keys.as<int>(), summaries)
                    .second -
                summaries;
            thrust::for_each_n(policy(), from_zero(), groups * kLargestPerGroup,
                               [=] __device__(int i) {
                                 const Summary& group = summaries[i / kLargestPerGroup];
                                 const int rank = i % kLargestPerGroup;
                                 largest[i] = rank < group.size ? group.largest[rank] : NAN;
                                 if (rank == 0) sizes[i / kLargestPerGroup] = group.size;
                               });
          }};
}

Peer join(Span left_span, Span right_span, Span left_row_span, Span right_row_span) {
  const auto work = std::make_shared<Workspace>();
  const auto n = static_cast<int>(left_span.length);
  const auto m = static_cast<int>(right_span.length);
  auto* left = left_span.as<std::int64_t>();
  auto* right = right_span.as<std::int64_t>();
  int* left_rows = left_row_span.as<int>();
  int* right_rows = right_row_span.as<int>();
  int* left_order = work->take<int>(n);
  int* right_order = work->take<int>(m);
  int* from = work->take<int>(n);
  int* to = work->take<int>(n);
  int* ends = work->take<int>(n);
  const auto matches = thrust::make_transform_iterator(
      from_zero(),
      cuda::proclaim_return_type<int>([=] __device__(int i) { return to[i] - from[i]; }));
  return {"Thrust", [=] {
            const auto cached = work->cache.policy();
            thrust::sequence(cached, left_order, left_order + n);
            thrust::sequence(cached, right_order, right_order + m);
            thrust::stable_sort_by_key(cached, left, left + n, left_order);
            thrust::stable_sort_by_key(cached, right, right + m, right_order);
            thrust::for_each_n(policy(), from_zero(), n, [=] __device__(int i) {
              const std::int64_t key = left[i];
              const auto* first = thrust::lower_bound(thrust::seq, right, right + m, key);
              from[i] = static_cast<int>(first - right);
              to[i] =
                  detail::first_failing_nearby(from[i], m, [&](int k) { return right[k] == key; });
            });
            thrust::inclusive_scan(cached, matches, matches + n, ends);
            thrust::for_each_n(policy(), from_zero(), read(ends + n - 1), [=] __device__(int i) {
              const int place = owner_of(i, ends, n);
              left_rows[i] = left_order[place];
              right_rows[i] = right_order[to[place] - (ends[place] - i)];
            });
          }};
}

}  // namespace peer
}  // namespace upsweep::bench
