// A GPU as a device: one stream in one context.
#pragma once

#include <cuda_runtime_api.h>

#include "runtime/cuda/fault.hpp"
#include "runtime/cuda/gpu.hpp"
#include "runtime/discovery.hpp"
#include "runtime/queue.hpp"

namespace upsweep::detail {

class Context;

/// Where the blocks of a kernel without a plan leave their results for the one that finishes last.
struct MeetingPlace {
  static constexpr unsigned kMaxBlocks = 1024;

  std::uint64_t results[2 * kMaxBlocks];
  /// Back at 0 after every launch.
  unsigned arrivals;
};

class CudaQueue final : public Queue {
 public:
  CudaQueue(Context& context, Stream stream, std::shared_ptr<Queue> parent);
  /// On a stream of `context` that stays the caller's.
  CudaQueue(Context& context, cudaStream_t borrowed);
  ~CudaQueue() override;

  [[nodiscard]] bool is_gpu() const override { return true; }
  [[nodiscard]] std::string name() const override { return gpu_.name; }
  [[nodiscard]] std::shared_ptr<Queue> fork() override;
  void synchronize() override;
  void copy(const void* source, void* destination, std::size_t bytes) override;
  void fill(void* destination, std::uint8_t byte, std::size_t bytes) override;
  std::unique_ptr<Graph> capture(const std::function<void()>& work) override;
  [[nodiscard]] bool is_capturing() const override { return capture_stream_ != nullptr; }

  [[nodiscard]] const Gpu& gpu() const { return gpu_; }
  [[nodiscard]] Context& context() const { return context_; }
  /// Where work goes. It differs while a graph is captured, so ask for it at each launch.
  [[nodiscard]] cudaStream_t stream() const { return is_capturing() ? capture_stream_ : stream_; }
  [[nodiscard]] Fault fault(const char* message) const { return {fault_slot_, message}; }

  /// In device memory, which lasts as long as the queue.
  [[nodiscard]] MeetingPlace* meeting_place();

  /// Makes later plans see a card with less shared memory, so that tests reach those paths.
  void cap_shared_memory(std::size_t bytes_per_block);

 private:
  void* enter() override;
  void leave(void* previous) noexcept override;
  void order_after(Queue& other) override;
  void* obtain_memory(std::size_t bytes) override;
  void return_memory(void* memory) noexcept override;
  void return_orphaned_memory(void* memory) noexcept override;
  void copy_from_host(const HostArray& source, void* destination) override;
  void copy_to_host(const void* source, const HostArray& destination) override;

  void throw_fault();
  void destroy() noexcept;

  Context& context_;
  Gpu gpu_;
  cudaStream_t stream_ = cudaStreamLegacy;
  cudaStream_t capture_stream_ = nullptr;
  bool owns_stream_ = false;
  cudaEvent_t handover_ = nullptr;
  MeetingPlace* meeting_place_ = nullptr;
  const char** fault_slot_ = nullptr;
};

}  // namespace upsweep::detail
