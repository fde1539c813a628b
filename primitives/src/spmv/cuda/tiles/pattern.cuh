// Where a matrix's entries are, as tiles, and the memory that holds them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "spmv/csr.hpp"
#include "spmv/cuda/tiles/blocks.cuh"
#include "spmv/cuda/tiles/format.cuh"

namespace upsweep::detail::tiles {

/// What the tiles of a matrix have in sum.
struct Census {
  std::uint64_t sectors = 0;
  unsigned with_runs = 0;
  /// That they write.
  unsigned rows = 0;

  __host__ __device__ Census operator+(const Census& other) const {
    return {sectors + other.sectors, with_runs + other.with_runs, rows + other.rows};
  }
};

class Pattern {
 public:
  Pattern(CudaQueue& queue, const Csr& matrix, ValueCoding coding);

  [[nodiscard]] const Format& format() const { return format_; }
  [[nodiscard]] const Blocks& blocks() const { return blocks_; }
  [[nodiscard]] const Windows& windows() const { return blocks_.windows; }
  [[nodiscard]] unsigned panels() const { return format_.count / windows().view.panel_tiles; }
  [[nodiscard]] LaneOrder order() const {
    return {static_cast<const std::uint64_t*>(order_.span().data), order_.length()};
  }
  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] std::string describe() const;

  void get_columns(Queue& queue, std::uint32_t* column_indices) const;

 private:
  std::size_t entries_;
  Type type_;
  Blocks blocks_;
  Format format_{};
  Census census_;
  Array order_;
  Array tiles_;
  Array payload_;
  Array row_ends_;
  Array empty_rows_;
};

}  // namespace upsweep::detail::tiles
