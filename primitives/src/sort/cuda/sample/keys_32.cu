#include "sort/cuda/sample/sorter.cuh"

namespace upsweep::detail::sample {

template std::unique_ptr<SortBackend> make_sort<std::uint32_t, Nothing>(CudaQueue&,
                                                                        const SortSpec&);

}  // namespace upsweep::detail::sample
