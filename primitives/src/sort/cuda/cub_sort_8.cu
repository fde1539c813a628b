#include "sort/cuda/cub_sort.cuh"

namespace upsweep::detail {

template std::unique_ptr<SortBackend> make_cub_sort<std::int8_t>(CudaQueue&, const SortSpec&);
template std::unique_ptr<SortBackend> make_cub_sort<std::uint8_t>(CudaQueue&, const SortSpec&);

}  // namespace upsweep::detail
