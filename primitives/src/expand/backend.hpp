// What expand asks of a back end. Arguments are already checked.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/backend.hpp"
#include "search/index_writer.hpp"

namespace upsweep::detail {

struct ExpandJob {
  /// Scratch that holds the counts, which a back end may turn into their running sums.
  std::uint64_t* counts;
  /// If not null, the first rank of each run, in place of 0; and then no owners are written.
  const std::uint64_t* first_ranks;
  std::size_t length;
  /// If not null, how many of the counts to take. Whoever wrote them has reported a bad one.
  const std::uint64_t* limit;
  /// The length of the shorter output.
  std::size_t room;
  IndexWriter owners;
  IndexWriter ranks;
  std::uint64_t* total;
  /// The message of BadIndex.
  const char* bad_counts;

  [[nodiscard]] UPSWEEP_HOST_DEVICE std::size_t taken() const {
    if (limit == nullptr) return length;
    return *limit <= length ? *limit : 0;
  }

  /// What turns a place in the output into its rank, once the counts are the ends of their runs.
  [[nodiscard]] UPSWEEP_HOST_DEVICE std::uint64_t rank_shift(std::size_t owner) const {
    return (first_ranks != nullptr ? first_ranks[owner] : 0) - (owner > 0 ? counts[owner - 1] : 0);
  }

  UPSWEEP_HOST_DEVICE void write(std::size_t place, std::size_t owner, std::uint64_t shift) const {
    if (first_ranks == nullptr) owners.set(place, owner);
    ranks.set(place, place + shift);
  }

  /// Stops just beyond the room, so that no sum overflows. A negative count looks huge.
  [[nodiscard]] UPSWEEP_HOST_DEVICE std::uint64_t add(std::uint64_t a, std::uint64_t b) const {
    return a > room || b > room - a ? room + 1 : a + b;
  }
};

struct ExpandBackend {
  static void cpu(Queue& queue, const ExpandJob& job);
  static void cuda(CudaQueue& queue, const ExpandJob& job);
};

}  // namespace upsweep::detail
