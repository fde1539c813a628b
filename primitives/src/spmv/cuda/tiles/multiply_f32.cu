#include "spmv/cuda/tiles/multiply.cuh"

namespace upsweep::detail::tiles {

template Kernel<float> kernel_for(ValueCoding, bool);

}  // namespace upsweep::detail::tiles
