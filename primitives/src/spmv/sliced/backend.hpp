// What the back ends share: the sliced layout, with the CSR arrays that it is encoded from.
#pragma once

#include <optional>

#include "spmv/backend.hpp"
#include "spmv/sliced/matrix.hpp"

namespace upsweep::detail::sliced {

class Backend : public SpmvBackend {
 public:
  Backend(const Csr& source, const Options& options)
      : device_(source.device),
        outline_(source),
        options_(options),
        columns_(device_.allocate(Type::u32, source.entries)),
        values_(device_.allocate(source.values.type, source.entries)) {
    device_.copy(ConstSpan(source.column_indices, source.entries), columns_);
    Backend::set_values(device_.queue(), source.values.data);
  }

  void get_columns(Queue& queue, std::uint32_t* column_indices) const override {
    queue.copy(columns_.span().data, column_indices, columns_.span().bytes());
  }
  void get_values(Queue& queue, void* values) const override {
    queue.copy(values_.span().data, values, values_.span().bytes());
  }
  void set_values(Queue& queue, const void* values) override {
    const ConstSpan given(values, outline_.entries, values_.type());
    const auto on_host = [&](ConstSpan span) {
      Array copy = Device::cpu().allocate(span.type, span.length);
      device_.download(span, HostView(copy.span().data, span.length, span.type));
      return copy;
    };
    const Array offsets = on_host({outline_.offsets, outline_.rows + 1});
    const Array columns = on_host(columns_);
    const Array host_values = on_host(given);
    Csr source{outline_, device_, columns.span().as<std::uint32_t>(), host_values};
    source.offsets = offsets.span().as<std::uint64_t>();
    matrix_ = Matrix(queue, source, options_);
    device_.copy(given, values_);
  }

  [[nodiscard]] std::string describe() const override { return "slices"; }
  [[nodiscard]] std::size_t bytes() const override { return matrix().layout().payload_bytes; }

 protected:
  [[nodiscard]] const Matrix& matrix() const { return *matrix_; }

 private:
  Device device_;
  Outline outline_;
  Options options_;
  Array columns_;
  Array values_;
  std::optional<Matrix> matrix_;
};

}  // namespace upsweep::detail::sliced
