// Several devices that work on one array together.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <vector>

#include "upsweep/reduce.hpp"
#include "upsweep/scan.hpp"
#include "upsweep/sort.hpp"
#include "upsweep/sparse_matrix.hpp"

namespace upsweep {

/// One array in consecutive shares, one on each member of a group. Shares may be empty.
struct PartitionedArray {
  std::vector<Array> shares;
};

/// A copy of one array on each member of a group.
struct ReplicatedArray {
  std::vector<Array> copies;
};

/// Any GPUs and the CPU, each as often as wanted. A call on the group is a series of calls on its
/// members, so it takes effect in order with theirs, and reading a result waits.
class UPSWEEP_API DeviceGroup {
 public:
  /// Weighs each member by its speed at a scan, which is measured once per process.
  explicit DeviceGroup(const std::vector<Device>& members);
  /// Shares are in proportion to the weights. Float results depend on them.
  DeviceGroup(std::vector<Device> members, std::vector<double> weights);

  /// Every usable GPU that `preference()` allows, else the CPU.
  static DeviceGroup best();

  [[nodiscard]] const std::vector<Device>& members() const { return members_; }
  /// They add up to 1.
  [[nodiscard]] const std::vector<double>& weights() const { return weights_; }

  /// Where each member's share of `length` elements starts, and then `length`.
  [[nodiscard]] std::vector<std::size_t> split(std::size_t length) const;

  /// Arrays of zeros: with shares that start at `starts`, as `split` gives them; or replicated.
  [[nodiscard]] PartitionedArray partitioned(Type type, std::span<const std::size_t> starts) const;
  [[nodiscard]] ReplicatedArray replicated(Type type, std::size_t length) const;

  [[nodiscard]] PartitionedArray partition(const HostArray& source) const;
  [[nodiscard]] ReplicatedArray replicate(const HostArray& source) const;
  void download(const PartitionedArray& source, const HostArray& destination) const;

  /// Gives every member the whole of `source`.
  void copy(const PartitionedArray& source, ReplicatedArray& destination) const;

  /// In place.
  void scan(const ScanConfig& config, PartitionedArray& data) const;
  /// Writes one element to `result`.
  void reduce(const ReduceConfig& config, const PartitionedArray& input,
              const HostArray& result) const;

  /// In place and stable; every share keeps its length. Meanwhile a member holds about two more
  /// copies of its share. Running out of memory changes nothing.
  void sort(const SortConfig& config, PartitionedArray& keys) const;
  void sort(const SortConfig& config, PartitionedArray& keys, PartitionedArray& values) const;

 private:
  std::vector<Device> members_;
  std::vector<double> weights_;
};

/// A sparse matrix whose rows are shared among a group, so that the work follows the weights.
class UPSWEEP_API PartitionedMatrix {
 public:
  /// The arguments are those of SparseMatrix's functions of the same names.
  static PartitionedMatrix from_csr(const DeviceGroup& group, std::size_t rows, std::size_t columns,
                                    const HostArray& row_offsets, const HostArray& column_indices,
                                    const HostArray& values);
  static PartitionedMatrix read_matrix_market(const DeviceGroup& group,
                                              const std::filesystem::path& path, Type type);

  [[nodiscard]] const std::vector<SparseMatrix>& shares() const { return shares_; }
  /// Each share's first row, and then the number of rows: the `starts` that `y` must have.
  [[nodiscard]] const std::vector<std::size_t>& starts() const { return starts_; }

  /// y = alpha A x + beta y.
  void multiply(const ReplicatedArray& x, PartitionedArray& y, double alpha = 1,
                double beta = 0) const;

 private:
  PartitionedMatrix() = default;

  std::vector<SparseMatrix> shares_;
  std::vector<std::size_t> starts_;
};

}  // namespace upsweep
