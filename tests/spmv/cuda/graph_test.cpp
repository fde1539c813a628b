#include "runtime/backend.hpp"
#include "runtime/call.hpp"
#include "runtime/cuda/cuda_queue.hpp"
#include "spmv/sample.hpp"
#include "support/device_test.hpp"

namespace upsweep::testing {
namespace {

class SpmvGraph : public DeviceTest {};
UPSWEEP_RUN_ON_THE_GPU(SpmvGraph);

TEST_P(SpmvGraph, ARecordedMultiplyReplays) {
  const SparseMatrix matrix = with_row_lengths({3, 20'000}, 20'000, 10).on(device, Type::f64);
  const Array x = device.copy_of(Numbers(20'000, 1));
  Array y = device.zeros(Type::f64, 2);

  const detail::Call call(device);
  cudaStream_t stream = detail::as_cuda(device.queue()).stream();
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), cudaSuccess);
  matrix.multiply(x, y, 1, 1);
  ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  ASSERT_EQ(cudaGraphInstantiate(&executable, graph), cudaSuccess);
  for (int i = 0; i < 3; ++i) EXPECT_EQ(cudaGraphLaunch(executable, stream), cudaSuccess);
  EXPECT_EQ(to_numbers(device, y), (Numbers{9, 60'000}));
  cudaGraphExecDestroy(executable);
  cudaGraphDestroy(graph);
}

}  // namespace
}  // namespace upsweep::testing
