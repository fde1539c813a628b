// Compiles each shape of program once, and launches it. In a graph, neighbours share a launch.
#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <type_traits>

#include "expr/cuda/ptx.hpp"
#include "expr/fusion.hpp"
#include "runtime/cuda/cuda_queue.hpp"
#include "runtime/cuda/status.hpp"

namespace upsweep::detail {
namespace {

cudaKernel_t compile(const ExprProgram& program) {
  cudaLibrary_t library = nullptr;
  check(cudaLibraryLoadData(&library, ptx::kernel(program).c_str(), nullptr, nullptr, 0, nullptr,
                            nullptr, 0),
        "compiling an expression");
  cudaKernel_t kernel = nullptr;
  check(cudaLibraryGetKernel(&kernel, library, ptx::kKernelName), "compiling an expression");
  return kernel;
}

/// Kernels serve every context, and stay: a recording may point to them, and a program's text has
/// only so many expressions.
cudaKernel_t kernel_for(const ExprProgram& program) {
  using Kernels = std::map<std::string, cudaKernel_t, std::less<>>;
  static std::shared_mutex mutex;
  static auto& without_and_with_count = *new std::array<Kernels, 2>;
  Kernels& kernels = without_and_with_count[program.count != nullptr ? 1 : 0];

  static_assert(std::has_unique_object_representations_v<Instruction>);
  const std::string_view shape(reinterpret_cast<const char*>(program.code.data()),
                               program.code.size() * sizeof(Instruction));
  {
    const std::shared_lock lock(mutex);
    if (const auto found = kernels.find(shape); found != kernels.end()) return found->second;
  }
  cudaKernel_t kernel = compile(program);
  const std::scoped_lock lock(mutex);
  return kernels.emplace(shape, kernel).first->second;
}

std::size_t blocks_for(const Gpu& gpu, const ExprProgram& program) {
  const std::size_t length = std::max<std::size_t>(program.length, 1);
  const std::size_t tiles = ceil_div(length, ptx::Tile::of(program).length());
  const std::size_t multiprocessors = gpu.multiprocessors;
  const Opcode last = program.last().opcode;
  if (last == Opcode::tally) return std::min(tiles, 4 * multiprocessors);
  if (last == Opcode::reduce) {
    const bool streams = program.count == nullptr && tiles <= ptx::kMaxReducingBlocks;
    return std::min({tiles, streams ? tiles : 4 * multiprocessors, ptx::kMaxReducingBlocks});
  }
  if (length <= multiprocessors * ptx::kThreads) return ceil_div(length, ptx::kThreads);
  // With a count, most blocks of a full grid might start only to find nothing to do.
  return std::min(tiles, program.count != nullptr ? 8 * multiprocessors : std::size_t{1} << 30);
}

std::uint64_t word_of(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }

/// A kernel and its arguments.
class Launch {
 public:
  /// Going `backward` changes only the order of the blocks, and so no result.
  Launch(CudaQueue& queue, const ExprProgram& program, bool backward) : queue_(queue) {
    const Instruction& last = program.last();
    words_[ptx::length_word] = program.length;
    words_[ptx::count_word] = word_of(program.count);
    words_[ptx::backward_word] = backward && program.count == nullptr ? 1 : 0;
    words_[ptx::meeting_place_word] =
        last.opcode == Opcode::reduce ? word_of(queue.meeting_place()) : 0;
    words_[ptx::fault_slot_word] = reinterpret_cast<std::uintptr_t>(queue.fault(nullptr).slot);
    std::ranges::transform(program.operation->messages, &words_[ptx::first_message_word],
                           [](const std::string& text) { return word_of(text.c_str()); });
    std::ranges::copy(program.arguments, &words_[ptx::first_argument_word]);
    node_.func = kernel_for(program);
    node_.gridDim = dim3(blocks_for(queue.gpu(), program));
    node_.blockDim = dim3(ptx::kThreads);
    if (last.opcode == Opcode::tally)
      node_.sharedMemBytes = 4 * program.arguments[last.argument + 1];
    node_.kernelParams = &parameter_;
  }

  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;
  ~Launch() = default;

  void start() const {
    check(cudaLaunchKernel(node_.func, node_.gridDim, node_.blockDim, node_.kernelParams,
                           node_.sharedMemBytes, queue_.stream()),
          "launching an expression");
    queue_.count_launch();
  }

  void replace(cudaGraphNode_t node) const {
    check(cudaGraphKernelNodeSetParams(node, &node_), "recording");
  }

 private:
  CudaQueue& queue_;
  std::array<std::uint64_t, ptx::first_argument_word + kMaxArguments> words_;
  void* parameter_ = words_.data();
  cudaKernelNodeParams node_{};
};

/// Where a capture has got to.
struct GraphEnd {
  unsigned long long capture = 0;
  /// Null unless there is just one.
  cudaGraphNode_t node = nullptr;

  static GraphEnd of(const CudaQueue& queue) {
    GraphEnd end;
    cudaStreamCaptureStatus status{};
    const cudaGraphNode_t* nodes = nullptr;
    const cudaGraphEdgeData* edges = nullptr;
    std::size_t count = 0;
    check(cudaStreamGetCaptureInfo(queue.stream(), &status, &end.capture, nullptr, &nodes, &edges,
                                   &count),
          "recording");
    if (status == cudaStreamCaptureStatusActive && count == 1) end.node = nodes[0];
    return end;
  }

  bool operator==(const GraphEnd&) const = default;
};

/// The order of a reduction follows its tiles, so a fused one must keep them to keep its bits.
bool keeps_order(const ExprProgram& program, const ExprProgram& fused) {
  return program.last().opcode != Opcode::reduce ||
         ptx::Tile::of(program).pack == ptx::Tile::of(fused).pack;
}

/// Joins the program to the graph's last node if it can. Else it goes the other way than that node,
/// and so starts with what is still in the L2 cache; the kernels of other primitives go forward.
void capture(CudaQueue& queue, const ExprProgram& program) {
  struct Node {
    GraphEnd place;
    ExprProgram program;
    bool backward;
  };
  thread_local std::optional<Node> last;

  const GraphEnd end = GraphEnd::of(queue);
  const bool follows = last && end.node != nullptr && last->place == end;
  if (follows) {
    std::optional<ExprProgram> fused = fuse(last->program, program);
    if (fused && keeps_order(program, *fused)) {
      Launch(queue, *fused, last->backward).replace(end.node);
      last->program = *std::move(fused);
      return;
    }
  }
  const bool went_backward = follows && last->backward;
  const bool backward = program.length > 1 ? !went_backward : went_backward;
  Launch(queue, program, backward).start();
  last = Node{GraphEnd::of(queue), program, backward};
}

}  // namespace

void ProgramBackend::cuda(CudaQueue& queue, const ExprProgram& program) {
  const Opcode last = program.last().opcode;
  if (program.length == 0 && program.count == nullptr && last != Opcode::reduce) return;
  if (queue.is_capturing()) return capture(queue, program);
  // What reads the stored values next will go forward, and so start with the latest of them.
  Launch(queue, program, last == Opcode::store).start();
}

}  // namespace upsweep::detail
