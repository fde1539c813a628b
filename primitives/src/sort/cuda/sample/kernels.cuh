// The sample sort's kernels, which have code only for the GPUs that they are tuned for.
#pragma once

#include "sort/cuda/sample/tile.cuh"

#if UPSWEEP_SAMPLE_SORT_CODE
#include "sort/cuda/sample/rounds.cuh"
#endif

namespace upsweep::detail::sample {

template <class Tile>
__global__ void __launch_bounds__(kThreads, 2)
    one_tile_kernel([[maybe_unused]] const __grid_constant__ typename Tile::Work work) {
#if UPSWEEP_SAMPLE_SORT_CODE
  sort_one_tile<Tile>(work);
#endif
}

template <class Tile>
__global__ void __launch_bounds__(kThreads, 2)
    rounds_kernel([[maybe_unused]] const __grid_constant__ typename Tile::Work work) {
#if UPSWEEP_SAMPLE_SORT_CODE
  sort_in_rounds<Tile>(work);
#endif
}

}  // namespace upsweep::detail::sample
