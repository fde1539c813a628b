// Compiles each shape of program once, and launches it.
#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <type_traits>

#include "expr/cuda/ptx.hpp"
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
  if (last == Opcode::reduce || last == Opcode::tally) {
    return std::min({tiles, 4 * multiprocessors, std::size_t{MeetingPlace::kMaxBlocks}});
  }
  if (length <= multiprocessors * ptx::kThreads) return ceil_div(length, ptx::kThreads);
  // With a count, most blocks of a full grid might start only to find nothing to do.
  return std::min(tiles, program.count != nullptr ? 8 * multiprocessors : std::size_t{1} << 30);
}

std::uint64_t word_of(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }

}  // namespace

void ProgramBackend::cuda(CudaQueue& queue, const ExprProgram& program) {
  const Instruction& last = program.last();
  const bool reduces = last.opcode == Opcode::reduce;
  if (program.length == 0 && program.count == nullptr && !reduces) return;

  std::vector<std::uint64_t> words(ptx::first_argument_word + program.arguments.size());
  words[ptx::length_word] = program.length;
  words[ptx::count_word] = word_of(program.count);
  words[ptx::meeting_place_word] = reduces ? word_of(queue.meeting_place()) : 0;
  words[ptx::fault_slot_word] = reinterpret_cast<std::uintptr_t>(queue.fault(nullptr).slot);
  std::ranges::transform(program.operation->messages, &words[ptx::first_message_word],
                         [](const std::string& text) { return word_of(text.c_str()); });
  std::ranges::copy(program.arguments, words.begin() + ptx::first_argument_word);

  const std::size_t shared_bytes =
      last.opcode == Opcode::tally ? 4 * program.arguments[last.argument + 1] : 0;
  void* parameter = words.data();
  check(cudaLaunchKernel(kernel_for(program), blocks_for(queue.gpu(), program), ptx::kThreads,
                         &parameter, shared_bytes, queue.stream()),
        "launching an expression");
  queue.count_launch();
}

}  // namespace upsweep::detail
