// Records calls as a CUDA graph.
#pragma once

#include <cuda_runtime_api.h>

#include <functional>

#include "runtime/backend.hpp"
#include "runtime/call.hpp"
#include "runtime/cuda/cuda_queue.hpp"
#include "runtime/cuda/status.hpp"

namespace upsweep::testing {

/// The calls that `work` makes on a GPU device, which run only when replayed.
class Recording {
 public:
  Recording(const Device& device, const std::function<void()>& work)
      : call_(device), stream_(detail::as_cuda(device.queue()).stream()) {
    detail::check(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeGlobal), "recording");
    work();
    detail::check(cudaStreamEndCapture(stream_, &graph_), "recording");
    detail::check(cudaGraphInstantiate(&executable_, graph_), "recording");
  }
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording() {
    cudaGraphExecDestroy(executable_);
    cudaGraphDestroy(graph_);
  }

  void replay() const { detail::check(cudaGraphLaunch(executable_, stream_), "replaying"); }

 private:
  detail::Call call_;
  cudaStream_t stream_;
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t executable_ = nullptr;
};

}  // namespace upsweep::testing
