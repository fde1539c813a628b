// What top-k and argsort plans ask of a back end. Arguments are already checked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "runtime/backend.hpp"
#include "upsweep/host_array.hpp"
#include "upsweep/top_k.hpp"

namespace upsweep::detail {

/// How a back end leaves the keys that it selected. A stable sort finishes those in input order.
enum class Arrangement : std::uint8_t { sorted, input_order };

/// `k` is at least 1, and at most the number of keys.
class SelectBackend {
 public:
  static std::unique_ptr<SelectBackend> cpu(Queue& queue, const TopKConfig& config);
  static std::unique_ptr<SelectBackend> cuda(CudaQueue& queue, const TopKConfig& config);

  virtual ~SelectBackend() = default;

  /// After this, no selection from up to `capacity` keys allocates. Precedes every selection.
  virtual void reserve(std::size_t capacity) = 0;

  virtual Arrangement select(ConstSpan keys, Span top_keys, Span indices) = 0;

  /// Selects from host data, in input order; or returns false, and the plan uploads the keys.
  virtual bool select_on_host(const HostArray& /*keys*/, Span /*top_keys*/, Span /*indices*/) {
    return false;
  }
};

/// Calls `visitor`, as `with_bits` does, with the unsigned integer of an index type's width.
template <class Visitor>
void with_index_bits(Type type, const Visitor& visitor) {
  if (size_of(type) == 4) {
    visitor.template operator()<std::uint32_t>();
  } else {
    visitor.template operator()<std::uint64_t>();
  }
}

/// Writes 0, 1, 2 and so on to an array of 4- or 8-byte integers.
struct Enumerate {
  static void cpu(Queue& queue, Span indices);
  static void cuda(CudaQueue& queue, Span indices);
};

}  // namespace upsweep::detail
