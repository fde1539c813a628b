#include "spmv/assembly/steps.hpp"
#include "spmv/cuda/loops.cuh"

namespace upsweep::detail {

const Assembler* Assembler::cuda(CudaQueue& /*queue*/) {
  static const assembly::Steps<CudaLoops> steps;
  return &steps;
}

}  // namespace upsweep::detail
