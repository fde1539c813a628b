// What searches and merges ask of a back end. Arguments are already checked.
#pragma once

#include <algorithm>
#include <limits>
#include <optional>

#include "runtime/backend.hpp"
#include "runtime/dispatch.hpp"
#include "runtime/index_writer.hpp"
#include "sort/key_order.hpp"

namespace upsweep::detail {

/// There is at least one key.
struct BoundJob {
  ConstSpan sorted;
  ConstSpan keys;
  bool upper;
  IndexWriter indices;
  /// Takes the upper bounds, beside the lower ones.
  std::optional<IndexWriter> ends;
};

struct BoundBackend {
  static void cpu(Queue& queue, const BoundJob& job);
  static void cuda(CudaQueue& queue, const BoundJob& job);
};

/// As `first_failing`, in time that grows only with the result's distance from `first`.
template <class Index, class Test>
UPSWEEP_HOST_DEVICE Index first_failing_nearby(Index first, Index end, Test test) {
  Index step = 1;
  for (; step <= end - first && test(first + step - 1); step *= 2) first += step;
  return first_failing(first, std::min(end, first + step - 1), test);
}

/// There is at least one key. Without values, their spans are empty.
struct MergeJob {
  ConstSpan first_keys;
  ConstSpan first_values;
  ConstSpan second_keys;
  ConstSpan second_values;
  Span keys;
  Span values;

  static constexpr const char* kUnsorted = "merge: an input does not ascend";
};

struct MergeBackend {
  static void cpu(Queue& queue, const MergeJob& job);
  static void cuda(CudaQueue& queue, const MergeJob& job);
};

/// `input` is not empty, and `op` is `min` or `max`.
struct ExtremeBackend {
  static void cpu(Queue& queue, ConstSpan input, Op op, IndexWriter index);
  static void cuda(CudaQueue& queue, ConstSpan input, Op op, IndexWriter index);
};

/// Codes that ascend towards the winner of `min` or `max`. All NaNs have the highest.
template <class Bits>
struct Merit {
  KeyOrder<Bits> order;
  Bits highest;

  static Merit of(Type type, Op op) {
    KeyOrder<Bits> order = KeyOrder<Bits>::of(type, op == Op::min);
    order.rotation = KeyOrder<Bits>::of(type, false).rotation;
    // The rotation is minus the number of NaNs of one sign.
    const auto first_nan = static_cast<Bits>(2 * order.rotation);
    return {order, is_float(type) ? first_nan : std::numeric_limits<Bits>::max()};
  }

  UPSWEEP_HOST_DEVICE Bits operator()(Bits element) const {
    const Bits code = order.encode(element);
    return code < highest ? code : highest;
  }
};

/// The better of two: by merit, and then by the lower index.
struct Candidate {
  std::uint64_t merit = 0;
  std::uint64_t index = ~std::uint64_t{0};

  UPSWEEP_HOST_DEVICE static Candidate better(Candidate a, Candidate b) {
    return b.merit > a.merit || (b.merit == a.merit && b.index < a.index) ? b : a;
  }
};

/// Two ascending arrays on their way to being one.
template <class Bits>
struct MergePath {
  KeyOrder<Bits> order;
  const Bits* first;
  const Bits* second;
  std::size_t first_length;
  std::size_t second_length;

  explicit MergePath(const MergeJob& job)
      : order(KeyOrder<Bits>::of(job.first_keys.type, false)),
        first(job.first_keys.as<Bits>()),
        second(job.second_keys.as<Bits>()),
        first_length(job.first_keys.length),
        second_length(job.second_keys.length) {}

  /// How many of the result's first `taken` elements come from `first`.
  [[nodiscard]] UPSWEEP_HOST_DEVICE std::size_t split(std::size_t taken) const {
    return split(taken, [](auto... arguments) { return first_failing(arguments...); });
  }

  /// As above, with another `first_failing`.
  template <class Search>
  [[nodiscard]] UPSWEEP_HOST_DEVICE std::size_t split(std::size_t taken, Search search) const {
    return search(taken - std::min(taken, second_length), std::min(taken, first_length),
                  [&](std::size_t i) {
                    return order.encode(first[i]) <= order.encode(second[taken - 1 - i]);
                  });
  }
};

}  // namespace upsweep::detail
