// What a top-k of each segment asks of a back end. Arguments are already checked.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/backend.hpp"
#include "runtime/index_writer.hpp"
#include "sort/key_order.hpp"

namespace upsweep::detail {

/// Keeps a short list for each segment, in one pass. There is at least one offset, but their values
/// are not checked yet.
struct SegmentTopK {
  static constexpr std::size_t kMaxK = 32;
  static constexpr std::size_t kMaxKeys = std::size_t{1} << 31;
  static constexpr const char* kBadOffsets =
      "top-k: the offsets must start at 0, never decrease and end at the number of keys";

  ConstSpan keys;
  ConstSpan offsets;
  unsigned k;
  bool smallest;
  void* top_keys;
  IndexWriter indices;

  /// Gives better keys higher codes.
  template <class Bits>
  [[nodiscard]] KeyOrder<Bits> order() const {
    return KeyOrder<Bits>::of(keys.type, smallest);
  }

  static void cpu(Queue& queue, const SegmentTopK& job);
  static void cuda(CudaQueue& queue, const SegmentTopK& job);
};

}  // namespace upsweep::detail
