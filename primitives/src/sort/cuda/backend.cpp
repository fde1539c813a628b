#include "sort/backend.hpp"

#include "runtime/dispatch.hpp"
#include "sort/cuda/cub_sort.hpp"

namespace upsweep::detail {

std::unique_ptr<SortBackend> SortBackend::cuda(CudaQueue& queue, const SortSpec& spec) {
  return with_bits(spec.key_type, [&]<class Key>() { return make_cub_sort<Key>(queue, spec); });
}

}  // namespace upsweep::detail
