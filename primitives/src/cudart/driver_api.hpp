// The part of CUDA's driver API that old programs call beyond the runtime's: contexts, modules and
// launches. Their memory, streams and events are the runtime's, in the current context.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "cudart/handle_table.hpp"
#include "cudart/pointer.hpp"
#include "kernel/nvrtc.hpp"
#include "upsweep/kernel.hpp"

namespace upsweep::cudart {

/// Handle 0 is no context, or the default stream. Failures have the driver's codes.
class DriverApi {
 public:
  /// Throws DeviceUnavailable, with the reason, unless Runtime is CUDA's.
  static DriverApi& get();

  virtual ~DriverApi() = default;

  /// Also makes it current.
  [[nodiscard]] virtual Handle create_context(int device, unsigned flags) = 0;
  [[nodiscard]] virtual Handle primary_context(int device) = 0;
  /// Its modules go with it.
  virtual void destroy_context(Handle context) = 0;
  [[nodiscard]] virtual Handle current_context() = 0;
  virtual void set_current_context(Handle context) = 0;
  virtual void push_context(Handle context) = 0;
  virtual Handle pop_context() = 0;
  /// Where the runtime would start a context of its own accord, the driver refuses.
  virtual void require_context() = 0;

  /// `image` is PTX, a cubin or a fatbin.
  [[nodiscard]] virtual Handle load_module(const std::string& image) = 0;
  virtual void unload_module(Handle module) = 0;
  [[nodiscard]] virtual Handle function(Handle module, const std::string& symbol) = 0;
  /// Its bytes, in the GPU's memory.
  [[nodiscard]] virtual Span variable(Handle module, const std::string& symbol) = 0;

  /// Each argument points to a value in host memory. Any beyond the parameters are ignored.
  virtual void launch(Handle function, const Grid& grid, Handle stream,
                      std::span<const Pointer> arguments) = 0;

  virtual void fill_words(const Pointer& destination, std::uint32_t word, std::size_t count) = 0;
};

/// Compiles as NVRTC would, but ignores architectures that it no longer knows.
std::shared_ptr<const detail::Compiled> compile_for_nvrtc_api(detail::Source source);

/// The same with nvcc's standard headers, and for the thread's GPU.
std::shared_ptr<const detail::Compiled> compile_like_nvcc(detail::Source source);

// Defined only in a build with CUDA.
DriverApi& gpu_driver_api();

}  // namespace upsweep::cudart
