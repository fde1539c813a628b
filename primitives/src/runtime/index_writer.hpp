// An output of indices, of either width.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/portable.hpp"
#include "upsweep/span.hpp"

namespace upsweep::detail {

class IndexWriter {
 public:
  explicit IndexWriter(Span span) : data_(span.data), wide_(size_of(span.type) == 8) {}

  UPSWEEP_HOST_DEVICE void set(std::size_t i, std::uint64_t index) const {
    if (wide_) {
      static_cast<std::uint64_t*>(data_)[i] = index;
    } else {
      static_cast<std::uint32_t*>(data_)[i] = static_cast<std::uint32_t>(index);
    }
  }

 private:
  void* data_;
  bool wide_;
};

}  // namespace upsweep::detail
