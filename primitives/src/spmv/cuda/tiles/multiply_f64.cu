#include "spmv/cuda/tiles/multiply.cuh"

namespace upsweep::detail::tiles {

template Kernel<double> kernel_for(ValueCoding, bool);

}  // namespace upsweep::detail::tiles
