#include "sort/backend.hpp"

#include <type_traits>

#include "runtime/dispatch.hpp"
#include "sort/cuda/sorters.hpp"

namespace upsweep::detail {
namespace {

template <class Key>
std::unique_ptr<SortBackend> make_sample_sort(CudaQueue& queue, const SortSpec& spec) {
  if (spec.value_bytes == 0) return sample::make_sort<Key, Nothing>(queue, spec);
  if (spec.value_bytes == 4) return sample::make_sort<Key, std::uint32_t>(queue, spec);
  return sample::make_sort<Key, std::uint64_t>(queue, spec);
}

}  // namespace

std::unique_ptr<SortBackend> SortBackend::cuda(CudaQueue& queue, const SortSpec& spec) {
  return with_bits(spec.key_type, [&]<class Key>() {
    // Narrow keys, and few key bits, take CUB fewer passes than the sample sort's three.
    if constexpr (sizeof(Key) >= 4) {
      if (auto ours = spec.whole_keys() ? make_sample_sort<Key>(queue, spec) : nullptr) return ours;
    }
    return spec.key_type == type_of<std::make_signed_t<Key>>
               ? make_cub_sort<std::make_signed_t<Key>>(queue, spec)
               : make_cub_sort<Key>(queue, spec);
  });
}

}  // namespace upsweep::detail
