// Where work runs: one GPU stream, or the CPU's cores.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <ranges>
#include <string>
#include <vector>

#include "upsweep/array.hpp"
#include "upsweep/export.hpp"
#include "upsweep/host_array.hpp"
#include "upsweep/span.hpp"

namespace upsweep {

/// What `Device::best` may pick.
enum class Preference : std::uint8_t { automatic, cpu, cuda };

/// Reads "auto", "cpu" or "cuda", in any letter case.
UPSWEEP_API Preference parse_preference(std::string text);

/// Overrides the environment variable UPSWEEP_DEVICE for this process.
UPSWEEP_API void set_preference(Preference preference);
UPSWEEP_API Preference preference();

/// Caps the threads that one call uses; the default is UPSWEEP_THREADS, else every core that the
/// process's affinity and quota allow.
UPSWEEP_API void set_max_threads(int threads);
UPSWEEP_API int max_threads();

struct GpuSurvey {
  /// The ordinals of the GPUs that can run this build.
  std::vector<int> usable;
  /// Why the others, or all, cannot. Empty when every GPU is usable.
  std::string problem;
  /// Tells a machine whose GPU is unusable, which merits a warning, from one without a GPU.
  bool any_present = false;
};

/// Looks once per process, and creates no CUDA context.
UPSWEEP_API const GpuSurvey& survey_gpus();

struct Counters {
  std::uint64_t bytes_live = 0;
  std::uint64_t allocations = 0;
  std::uint64_t bytes_uploaded = 0;
  std::uint64_t bytes_downloaded = 0;
  /// GPU kernels, or calls to CUB, started. Always 0 on the CPU.
  std::uint64_t launches = 0;
};

/// A handle: copies share one stream. Calls take effect in the order made, from any thread.
class UPSWEEP_API Device {
 public:
  /// The first usable GPU, else the CPU, as far as `preference()` allows.
  static Device best();
  static Device cpu();
  /// A new stream in the GPU's primary context.
  static Device cuda(int ordinal = 0);
  /// As `best`, but a GPU works on the default stream of the calling thread's current context (else
  /// the primary one), and so in order with the caller's own CUDA calls.
  static Device on_default_stream();
  /// Works on a `cudaStream_t` of the caller's, which must outlive the device, in that stream's
  /// context. Null is the default stream, as for `on_default_stream`, but never the CPU.
  static Device on_stream(void* stream);

  /// Another stream. It may read, but not write, the arrays and matrices of this device; such reads
  /// come after this device's earlier calls and before its later ones.
  [[nodiscard]] Device fork() const;

  [[nodiscard]] bool is_gpu() const;
  /// For example "NVIDIA H100 80GB HBM3" or "CPU, 16 threads".
  [[nodiscard]] std::string name() const;
  [[nodiscard]] Counters counters() const;
  /// The `cudaStream_t` that this device's calls go to; null on the CPU.
  [[nodiscard]] void* stream() const;

  /// The elements are unspecified until written.
  [[nodiscard]] Array allocate(Type type, std::size_t length) const;
  [[nodiscard]] Array zeros(Type type, std::size_t length) const;
  [[nodiscard]] Array copy_of(const HostArray& source) const;
  /// An array over memory that stays the caller's. A GPU checks that it can reach all of it.
  [[nodiscard]] Array wrap(void* address, std::size_t length, Type type) const;

  /// The lengths must match. `source` may be reused as soon as this returns.
  void upload(const HostArray& source, Span destination) const;
  /// The lengths must match. Waits for earlier calls.
  void download(ConstSpan source, const HostArray& destination) const;
  void copy(ConstSpan source, Span destination) const;
  void fill_bytes(Span destination, std::uint8_t byte) const;

  /// Waits for earlier calls, and throws what went wrong in them.
  void synchronize() const;

  /// Frees the scratch that this device's matrices share. A later call allocates it again.
  void trim() const noexcept;

  template <std::ranges::contiguous_range Range>
  [[nodiscard]] Array copy_of(const Range& elements) const {
    return copy_of(HostView(elements));
  }

  template <Element T>
  [[nodiscard]] std::vector<T> to_vector(ConstSpan source) const {
    std::vector<T> elements(source.length);
    download(source, HostView(elements));
    return elements;
  }

  /// For the library's own use.
  [[nodiscard]] detail::Queue& queue() const { return *queue_; }

 private:
  explicit Device(std::shared_ptr<detail::Queue> queue);

  std::shared_ptr<detail::Queue> queue_;
};

}  // namespace upsweep
