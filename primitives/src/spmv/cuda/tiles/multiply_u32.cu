#include "spmv/cuda/tiles/multiply.cuh"

namespace upsweep::detail::tiles {

template Kernel<std::uint32_t> kernel_for(ValueCoding, bool);

}  // namespace upsweep::detail::tiles
