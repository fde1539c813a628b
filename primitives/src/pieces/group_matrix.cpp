#include <algorithm>
#include <cstdint>

#include "pieces/members.hpp"
#include "runtime/checks.hpp"
#include "runtime/index_checks.hpp"
#include "runtime/window.hpp"

namespace upsweep {

using namespace detail;

namespace {

template <class Offset>
std::vector<std::int64_t> widened(const HostArray& offsets) {
  std::vector<Offset> copy(offsets.length());
  read_host(offsets, 0, offsets.bytes(), copy.data());
  return {copy.begin(), copy.end()};
}

/// Checked here, because each share sees only its own, counted from its first entry.
std::vector<std::int64_t> checked_offsets(const HostArray& offsets, std::size_t rows,
                                          std::size_t entries) {
  check_index_type("row offsets", offsets.type());
  check_fits_memory(rows);
  check_length("row offsets", offsets.length(), rows + 1);
  std::vector<std::int64_t> wide = size_of(offsets.type()) == 4 ? widened<std::uint32_t>(offsets)
                                                                : widened<std::int64_t>(offsets);
  require(wide.front() == 0 && std::ranges::is_sorted(wide) &&
              static_cast<std::size_t>(wide.back()) == entries,
          "row offsets: must start at 0, never decrease and end at the number of values, ",
          entries);
  return wide;
}

}  // namespace

PartitionedMatrix PartitionedMatrix::from_csr(const DeviceGroup& group, std::size_t rows,
                                              std::size_t columns, const HostArray& row_offsets,
                                              const HostArray& column_indices,
                                              const HostArray& values) {
  check_length("column indices", column_indices.length(), values.length());
  const std::vector<std::int64_t> offsets = checked_offsets(row_offsets, rows, values.length());

  // A row costs about as much as an entry does.
  PartitionedMatrix matrix;
  for (const std::size_t work : group.split(rows + values.length())) {
    matrix.starts_.push_back(first_failing(std::size_t{0}, rows, [&](std::size_t row) {
      return row + static_cast<std::size_t>(offsets[row]) < work;
    }));
  }
  for (std::size_t member = 0; member < group.members().size(); ++member) {
    const std::span own(&offsets[matrix.starts_[member]], &offsets[matrix.starts_[member + 1]] + 1);
    std::vector<std::int64_t> rebased(own.size());
    std::ranges::transform(own, rebased.begin(), [&](auto offset) { return offset - own.front(); });
    matrix.shares_.push_back(
        SparseMatrix::from_csr(group.members()[member], own.size() - 1, columns, HostView(rebased),
                               HostSlice(column_indices, own.front(), own.back()),
                               HostSlice(values, own.front(), own.back())));
  }
  return matrix;
}

PartitionedMatrix PartitionedMatrix::read_matrix_market(const DeviceGroup& group,
                                                        const std::filesystem::path& path,
                                                        Type type) {
  const Device cpu = Device::cpu();
  const SparseMatrix whole = SparseMatrix::read_matrix_market(cpu, path, type);
  Array offsets = cpu.allocate(Type::i64, whole.rows() + 1);
  Array columns = cpu.allocate(Type::i32, whole.entries());
  Array values = cpu.allocate(type, whole.entries());
  whole.row_offsets(offsets);
  whole.column_indices(columns);
  whole.values(values);
  const auto view = [](ConstSpan span) { return HostView(span.data, span.length, span.type); };
  return from_csr(group, whole.rows(), whole.columns(), view(offsets), view(columns), view(values));
}

void PartitionedMatrix::multiply(const ReplicatedArray& x, PartitionedArray& y, double alpha,
                                 double beta) const {
  std::vector<Device> members;
  members.reserve(shares_.size());
  for (const SparseMatrix& share : shares_) members.push_back(share.device());
  check_parts("x", x.copies, members, shares_.front().type());
  check_length("y", check_parts("y", y.shares, members, shares_.front().type()), starts_.back());
  for (std::size_t member = 0; member < members.size(); ++member) {
    check_length("x", x.copies[member].length(), shares_[member].columns());
    require(y.shares[member].length() == shares_[member].rows(),
            "y: is not shared out as the matrix's rows are");
  }
  // A GPU's call returns at once, so the GPUs start first and no thread need be woken.
  for (const bool gpus : {true, false}) {
    for (std::size_t member = 0; member < members.size(); ++member) {
      if (members[member].is_gpu() != gpus) continue;
      shares_[member].multiply(x.copies[member], y.shares[member], alpha, beta);
    }
  }
}

}  // namespace upsweep
