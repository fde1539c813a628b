// What a sparse matrix asks of a back end. Arguments are already checked.
#pragma once

#include <cstdint>
#include <memory>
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

/// A matrix in one layout on one device.
class SpmvBackend {
 public:
  /// These choose the layout. They need no Call, so that planning does not hold up the device.
  static std::unique_ptr<SpmvBackend> cpu(Queue& queue, const Csr& matrix);
  static std::unique_ptr<SpmvBackend> cuda(CudaQueue& queue, const Csr& matrix);

  virtual ~SpmvBackend() = default;

  /// `queue` is the matrix's own or a fork; several may multiply at once. There is at least a row.
  virtual void multiply(Queue& queue, const AnyOperands& operands) const = 0;
};

}  // namespace upsweep::detail
