// What the calls that expand counts ask of a back end. Arguments are already checked.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/backend.hpp"
#include "runtime/index_writer.hpp"

namespace upsweep::detail {

/// Runs of consecutive ranks, one after another. A run's index is the owner of its ranks.
struct Runs {
  /// The runs that a GPU's block takes at a time.
  static constexpr unsigned kTile = 2048;

  /// Scratch that holds the runs' lengths, which a back end may overwrite.
  std::uint64_t* counts;
  /// If not null, the first rank of each run, in place of 0.
  const std::uint64_t* first_ranks;
  /// Scratch with an element for each tile.
  std::uint64_t* tile_ends;
  std::size_t length;
  /// If not null, how many of the runs to take. Whoever wrote them has reported a bad one.
  const std::uint64_t* limit;
  /// The most ranks in all; at most kMaxLength.
  std::size_t room;
  /// The message of BadIndex.
  const char* bad_counts;

  [[nodiscard]] UPSWEEP_HOST_DEVICE std::size_t taken() const {
    if (limit == nullptr) return length;
    return *limit <= length ? *limit : 0;
  }

  [[nodiscard]] UPSWEEP_HOST_DEVICE std::uint64_t first_rank(std::size_t owner) const {
    return first_ranks != nullptr ? first_ranks[owner] : 0;
  }

  /// Stops just beyond the room, so that no sum overflows. A negative count looks huge.
  [[nodiscard]] UPSWEEP_HOST_DEVICE std::uint64_t capped(std::uint64_t count) const {
    return count > room ? room + 1 : count;
  }
};

/// Writes the ranks, and their owners unless the runs have first ranks.
struct ExpandJob {
  Runs runs;
  IndexWriter owners;
  IndexWriter ranks;
  std::uint64_t* total;

  UPSWEEP_HOST_DEVICE void write(std::size_t place, std::size_t owner, std::uint64_t rank) const {
    if (runs.first_ranks == nullptr) owners.set(place, owner);
    ranks.set(place, rank);
  }
};

/// Lowers `table[targets[rank]]` to `values[owner]`. Every rank is an index of `targets`.
struct NeighborJob {
  static constexpr const char* kBadTarget = "relax neighbors: a target is outside the table";
  static constexpr const char* kTooShort = "relax neighbors: the list of lowered ones is too short";

  Runs runs;
  /// Of the table's type, which is `i32` or `i64`.
  const void* values;
  /// Read as unsigned.
  ConstSpan targets;
  /// No longer than a target can reach, so that a negative one is beyond it.
  Span table;
  IndexWriter lowered;
  std::size_t room;
  std::uint64_t* count;
};

struct ExpandBackend {
  static void cpu(Queue& queue, const ExpandJob& job);
  static void cuda(CudaQueue& queue, const ExpandJob& job);
  static void cpu(Queue& queue, const NeighborJob& job);
  static void cuda(CudaQueue& queue, const NeighborJob& job);
};

}  // namespace upsweep::detail
