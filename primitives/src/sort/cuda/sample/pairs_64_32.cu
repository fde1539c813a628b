#include "sort/cuda/sample/sorter.cuh"

namespace upsweep::detail::sample {

template std::unique_ptr<SortBackend> make_sort<std::uint64_t, std::uint32_t>(CudaQueue&,
                                                                              const SortSpec&);

}  // namespace upsweep::detail::sample
