// Where a matrix's entries are, as tiles, and the memory that holds them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "spmv/csr.hpp"
#include "spmv/cuda/tiles/format.cuh"
#include "spmv/cuda/tiles/windows.hpp"

namespace upsweep::detail::tiles {

/// What the tiles of a matrix have in sum, or at most.
struct Census {
  std::uint64_t sectors = 0;
  unsigned most_rows = 0;
  unsigned most_run_sectors = 0;
  unsigned with_runs = 0;

  __host__ __device__ Census operator+(const Census& other) const {
    return {sectors + other.sectors, std::max(most_rows, other.most_rows),
            std::max(most_run_sectors, other.most_run_sectors), with_runs + other.with_runs};
  }
};

class Pattern {
 public:
  /// Unless a multiply is `bound_by_bytes`, saving it work counts for more than saving those.
  Pattern(CudaQueue& queue, const Csr& matrix, bool bound_by_bytes);

  [[nodiscard]] const Format& format() const { return format_; }
  [[nodiscard]] const Windows& windows() const { return windows_; }
  [[nodiscard]] const Census& census() const { return census_; }
  [[nodiscard]] unsigned panels() const { return format_.count / windows_.view.panel_tiles; }
  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] std::string describe() const;

  void get_columns(Queue& queue, std::uint32_t* column_indices) const;

 private:
  std::size_t entries_;
  Type type_;
  Windows windows_;
  Format format_{};
  Census census_;
  Array tiles_;
  Array payload_;
  Array row_ends_;
  Array empty_rows_;
};

}  // namespace upsweep::detail::tiles
