#include <cmath>
#include <new>
#include <utility>

#include "runtime/call.hpp"
#include "runtime/checks.hpp"
#include "spmv/backend.hpp"
#include "spmv/market/reader.hpp"
#include "upsweep/sparse_matrix.hpp"

namespace upsweep {

using namespace detail;

namespace {

void check_matrix_type(std::string_view name, Type type) {
  check_valid(type);
  require(is_float(type) || size_of(type) == 4, name,
          ": a matrix holds f32, f64 or 4-byte integers, not ", type);
}

void check_index_type(std::string_view name, Type type) {
  require(!is_float(type) && size_of(type) >= 4, name, ": must be 4- or 8-byte integers, not ",
          type);
}

void check_dimension(std::string_view name, std::size_t size) {
  require(size <= kMaxDimension, name, ": ", size, " is more than the limit of ", kMaxDimension);
}

void check_factor(std::string_view name, double factor, Type type) {
  require(is_float(type) || (factor == std::trunc(factor) && factor >= -0x1p31 && factor < 0x1p32),
          name, ": must be a whole number of 32 bits for a matrix of integers");
}

template <class Build>
SparseMatrix reporting_lack_of_memory(const Build& build) {
  try {
    return build();
  } catch (const std::bad_alloc&) {
    throw OutOfMemory("not enough host memory to plan the matrix");
  }
}

}  // namespace

SparseMatrix::SparseMatrix(Device device, const Csr& matrix)
    : device_(std::move(device)),
      type_(matrix.type()),
      rows_(matrix.rows),
      columns_(matrix.columns),
      entries_(matrix.entries()),
      backend_(on_backend<SpmvBackend>(device_.queue(), matrix)) {}

SparseMatrix SparseMatrix::from_csr(const Device& device, std::size_t rows, std::size_t columns,
                                    const HostArray& row_offsets, const HostArray& column_indices,
                                    const HostArray& values) {
  check_dimension("rows", rows);
  check_dimension("columns", columns);
  check_index_type("row offsets", row_offsets.type());
  check_index_type("column indices", column_indices.type());
  check_matrix_type("values", values.type());
  check_length("row offsets", row_offsets.length(), rows + 1);
  check_length("values", values.length(), column_indices.length());
  return reporting_lack_of_memory([&] {
    return SparseMatrix(device, copy_csr(rows, columns, row_offsets, column_indices, values));
  });
}

SparseMatrix SparseMatrix::read_matrix_market(const Device& device,
                                              const std::filesystem::path& path, Type type) {
  check_matrix_type("type", type);
  return reporting_lack_of_memory([&] { return SparseMatrix(device, market::read(path, type)); });
}

void SparseMatrix::multiply(ConstSpan x, Span y, double alpha, double beta) const {
  Queue& queue = y.owner != nullptr ? *y.owner : device_.queue();
  Call call(queue, [=, *this] { multiply(x, y, alpha, beta); });
  // If y's device may not read the matrix, it is y that the caller got from elsewhere.
  call.reads("y", device_.queue());
  call.reads("x", x);
  call.writes("y", y);
  check_shape("x", x, type_, columns_);
  check_shape("y", y, type_, rows_);
  check_disjoint("y", y, "x", x);
  check_factor("alpha", alpha, type_);
  check_factor("beta", beta, type_);
  if (rows_ > 0) backend_->multiply(queue, {x.data, y.data, alpha, beta});
}

}  // namespace upsweep
