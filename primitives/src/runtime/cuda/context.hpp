// A CUDA context, and the pinned memory that lives and dies with it.
#pragma once

#include <cuda.h>

#include <mutex>
#include <vector>

#include "runtime/cuda/gpu.hpp"
#include "runtime/cuda/staging.hpp"

namespace upsweep::detail {

/// Lasts as long as the process. Contexts are told apart by ID, since the driver reuses a handle
/// after `cudaDeviceReset` or `cuCtxDestroy`.
class Context {
 public:
  static Context& primary(int ordinal);
  static Context& of(CUcontext handle);
  /// The calling thread's context, or null.
  static Context* current();

  /// Makes this context current and returns the thread's previous one, or throws DeviceLost.
  [[nodiscard]] CUcontext enter() const;
  void leave(CUcontext previous) const noexcept;

  [[nodiscard]] const Gpu& gpu() const { return gpu_; }
  [[nodiscard]] Staging& staging() { return staging_; }

  /// A word that both kernels and the host can reach, holding null.
  [[nodiscard]] const char** take_fault_slot();
  void return_fault_slot(const char** slot) noexcept;

 private:
  Context(CUcontext handle, unsigned long long id, const Gpu& gpu)
      : handle_(handle), id_(id), gpu_(gpu) {}

  CUcontext handle_;
  unsigned long long id_;
  const Gpu& gpu_;
  Staging staging_;
  std::mutex slots_mutex_;
  std::vector<const char**> free_slots_;
};

/// Keeps a context current, for work outside a Call.
class ContextScope {
 public:
  explicit ContextScope(const Context& context) : context_(context), previous_(context.enter()) {}
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope() { context_.leave(previous_); }

 private:
  const Context& context_;
  CUcontext previous_;
};

}  // namespace upsweep::detail
