// A queue's work as a CUDA graph.
#include <memory>

#include "runtime/cuda/cuda_queue.hpp"
#include "runtime/cuda/status.hpp"

namespace upsweep::detail {
namespace {

template <auto Destroy>
struct Destroyer {
  void operator()(auto* object) const {
    if (Destroy(object) != cudaSuccess) cudaGetLastError();
  }
};

using GraphPointer = std::unique_ptr<CUgraph_st, Destroyer<cudaGraphDestroy>>;

class CudaGraph final : public Graph {
 public:
  CudaGraph(CudaQueue& queue, cudaGraph_t graph) : queue_(queue) {
    cudaGraphExec_t executable = nullptr;
    check(cudaGraphInstantiate(&executable, graph), "recording");
    executable_.reset(executable);
  }

  void launch() override {
    check(cudaGraphLaunch(executable_.get(), queue_.stream()), "replaying");
    queue_.count_launch();
  }

 private:
  CudaQueue& queue_;
  std::unique_ptr<CUgraphExec_st, Destroyer<cudaGraphExecDestroy>> executable_;
};

}  // namespace

// On a stream of its own: the default stream cannot be captured, and forks may wait for ours.
std::unique_ptr<Graph> CudaQueue::capture(const std::function<void()>& work) {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "recording");
  const std::unique_ptr<CUstream_st, Destroyer<cudaStreamDestroy>> owner(stream);
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed), "recording");
  capture_stream_ = stream;
  const auto finish = [&] {
    capture_stream_ = nullptr;
    cudaGraph_t graph = nullptr;
    if (cudaStreamEndCapture(stream, &graph) != cudaSuccess) cudaGetLastError();
    return GraphPointer(graph);
  };
  // Another thread's wait for the whole GPU spoils a capture, and fails its later launches. There
  // is then no graph, and the next replay tries again.
  try {
    work();
  } catch (...) {
    if (finish()) throw;
    return nullptr;
  }
  const GraphPointer graph = finish();
  return graph ? std::make_unique<CudaGraph>(*this, graph.get()) : nullptr;
}

}  // namespace upsweep::detail
