// A kernel from source, with its arguments checked, beside the same one from nvcc.
#include "harness/arrays.hpp"
#include "harness/bench.hpp"
#include "upsweep/kernel.hpp"

namespace upsweep::bench {
namespace {

// Defines the kernel both ways.
#define UPSWEEP_CODE_AND_TEXT(...) \
  __VA_ARGS__                      \
  constexpr const char* kSource = #__VA_ARGS__;

UPSWEEP_CODE_AND_TEXT(__global__ void scale(float factor, const float* x, float* y, size_t length) {
  const size_t i = (blockIdx.x * size_t{blockDim.x}) + threadIdx.x;
  if (i < length) y[i] = factor * x[i];
})

Result run(std::size_t length) {
  const Array x = generate(Type::f32, length, Input::unit);
  Array ours = poisoned(Type::f32, length, 1);
  Array theirs = poisoned(Type::f32, length, 2);
  const Kernel kernel = Kernel::compile(kSource, "scale");
  const Grid grid = Grid::covering(length);
  const auto launch_with_nvcc = [&] {
    scale<<<grid.blocks[0], grid.threads[0], 0, stream()>>>(3, x.span().as<float>(),
                                                            theirs.span().as<float>(), length);
  };
  return measure({
      .ours = [&] { kernel.launch(gpu(), grid, 3.0F, x, ours, length); },
      .peers = {{"nvcc", launch_with_nvcc}},
      .check = [&] { return same_bits(ours, theirs); },
      .bytes_moved = 2 * length * sizeof(float),
  });
}

void add_cases() {
  for (const std::size_t length : {two_to(10), two_to(26)}) {
    add("floor", "kernel from source " + size_label(length), [=] { return run(length); });
  }
}

const Suite kSuite(add_cases);

}  // namespace
}  // namespace upsweep::bench
