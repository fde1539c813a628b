// What a sparse matrix asks of a back end. Arguments are already checked.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>

#include "runtime/backend.hpp"
#include "runtime/portable.hpp"
#include "spmv/csr.hpp"

namespace upsweep::detail {

/// The operands of y = alpha A x + beta y.
template <class T>
struct Operands {
  const T* x;
  T* y;
  T alpha;
  T beta;

  /// Finishes a row, given its element of A x.
  UPSWEEP_HOST_DEVICE void store(std::size_t row, T sum) const {
    y[row] = beta == T{0} ? alpha * sum : (alpha * sum) + (beta * y[row]);
  }
};

/// Operands of any type. For integers, the factors are whole and fit in 32 bits.
struct AnyOperands {
  const void* x;
  void* y;
  double alpha;
  double beta;

  template <class T>
  [[nodiscard]] Operands<T> as() const {
    using Exact = std::conditional_t<std::is_integral_v<T>, std::int64_t, double>;
    return {static_cast<const T*>(x), static_cast<T*>(y), static_cast<T>(static_cast<Exact>(alpha)),
            static_cast<T>(static_cast<Exact>(beta))};
  }
};

/// A matrix in one layout on one device. Members are used inside a Call. Those that take a queue
/// take the matrix's own or a fork, and several of them may run at once.
class SpmvBackend {
 public:
  /// These choose the layout. It may keep `matrix`'s outline, but not its other arrays.
  static std::unique_ptr<SpmvBackend> cpu(Queue& queue, const Csr& matrix);
  static std::unique_ptr<SpmvBackend> cuda(CudaQueue& queue, const Csr& matrix);

  virtual ~SpmvBackend() = default;

  /// There is at least a row.
  virtual void multiply(Queue& queue, const AnyOperands& operands) const = 0;

  // Columns and values travel in the order of CSR. There is at least one.
  virtual void get_columns(Queue& queue, std::uint32_t* column_indices) const = 0;
  virtual void get_values(Queue& queue, void* values) const = 0;
  /// Changes nothing if memory runs out.
  virtual void set_values(Queue& queue, const void* values) = 0;

  [[nodiscard]] virtual std::string describe() const = 0;
  /// What a multiply reads, besides x and y.
  [[nodiscard]] virtual std::size_t bytes() const = 0;
};

}  // namespace upsweep::detail
