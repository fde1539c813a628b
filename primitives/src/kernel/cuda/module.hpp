// Code that is loaded into one context, for the typed API and for the driver API alike.
#pragma once

#include <cuda.h>

#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "cudart/status.hpp"
#include "runtime/cuda/context.hpp"
#include "upsweep/kernel.hpp"

namespace upsweep::detail {

/// A call that the driver refused. Each interface reports that in its own way.
using DriverFailure = cudart::CodedError;

/// Throws DriverFailure unless the call succeeded.
void pass_on(CUresult status);

/// Except for the destructor, members of these classes need the module's context to be current.
class Module {
 public:
  /// `image` is PTX, a cubin or a fatbin. If it is refused, the failure has the driver's log.
  Module(const Context& context, const std::string& image);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module();

  [[nodiscard]] const Context& context() const { return context_; }

  /// Its bytes, in the GPU's memory.
  [[nodiscard]] Span variable(const std::string& symbol) const;

 private:
  friend class Function;

  const Context& context_;
  CUmodule handle_ = nullptr;
};

class Function {
 public:
  Function(std::shared_ptr<const Module> module, const std::string& symbol);

  [[nodiscard]] const Module& module() const { return *module_; }
  [[nodiscard]] const std::vector<std::size_t>& parameter_bytes() const { return parameter_bytes_; }

  /// Throws InvalidArgument, naming the limit, if the GPU cannot run this kernel on such a grid.
  void check(const Grid& grid) const;
  /// The grid is checked. `arguments` points to the value of each parameter.
  void launch(const Grid& grid, void** arguments, CUstream stream) const;
  [[nodiscard]] std::size_t resident_blocks(const Grid& grid) const;

 private:
  std::shared_ptr<const Module> module_;
  CUfunction handle_ = nullptr;
  std::vector<std::size_t> parameter_bytes_;
  std::array<std::size_t, 3> max_blocks_{};
  std::array<std::size_t, 3> max_threads_{};
  std::size_t max_threads_per_block_ = 0;
  std::size_t max_shared_bytes_ = 0;
};

}  // namespace upsweep::detail
