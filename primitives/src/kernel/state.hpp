// What stands behind a Kernel, and what the CUDA back end does with it.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "kernel/nvrtc.hpp"
#include "kernel/parameters.hpp"
#include "runtime/backend.hpp"

namespace upsweep::detail {

class Context;
class Function;
class Module;

/// One source or PTX text, which is loaded into each context at its first launch there.
struct Program {
  /// Absent for PTX.
  std::optional<Source> source;
  /// PTX, or the source compiled for `architecture`.
  std::shared_ptr<const Compiled> code;
  int architecture = 0;

  /// Guards the modules, and the functions of the program's kernels.
  std::mutex mutex;
  std::map<const Context*, std::shared_ptr<Module>> modules;

  [[nodiscard]] std::shared_ptr<const Compiled> code_for(int gpu_architecture) const;
};

struct KernelState {
  std::shared_ptr<Program> program;
  std::string symbol;
  std::string signature;
  std::vector<Parameter> parameters;
  std::map<const Context*, std::shared_ptr<const Function>> functions;
};

// Defined only in a build with CUDA. The last two are used inside a Call.
int architecture_of_gpu(int ordinal);
void launch_on(CudaQueue& queue, KernelState& kernel, const Grid& grid, void** arguments);
std::size_t resident_blocks_on(CudaQueue& queue, KernelState& kernel, const Grid& grid);

}  // namespace upsweep::detail
