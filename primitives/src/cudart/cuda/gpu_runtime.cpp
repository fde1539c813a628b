// CUDA's own runtime, with staged copies, and streams and events that notice a reset.
#include <cuda_runtime_api.h>

#include "cudart/runtime.hpp"
#include "runtime/cuda/context.hpp"

namespace upsweep::cudart {

using detail::Context;
using detail::ContextScope;

namespace {

void pass_on(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or CUB would report this error again after its next launch
  throw CodedError(status, cudaGetErrorString(status));
}

bool is_ready(cudaError_t status) {
  if (status == cudaErrorNotReady) return false;
  pass_on(status);
  return true;
}

Context& current_context() {
  if (Context* context = Context::current()) return *context;
  pass_on(cudaFree(nullptr));  // starts the primary context of the thread's device
  Context* context = Context::current();
  if (context == nullptr) throw DeviceLost("the thread's CUDA context was destroyed");
  return *context;
}

/// A stream or an event. CUDA's handle dangles once its context is gone, so each use enters that.
template <class Native, cudaError_t (*Destroy)(Native)>
class InContext {
 public:
  /// Null stands for the default stream.
  InContext() = default;
  InContext(cudaError_t (*create)(Native*, unsigned), unsigned flags) {
    pass_on(create(&native_, flags));
  }
  InContext(const InContext&) = delete;
  InContext& operator=(const InContext&) = delete;

  ~InContext() {
    if (native_ == nullptr) return;
    try {
      pass_on(use(Destroy));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it went with its context
    }
  }

  template <class Body>
  auto use(const Body& body) const {
    const ContextScope scope(context_);
    return body(native_);
  }

  [[nodiscard]] Context& context() const { return context_; }

 private:
  Context& context_ = current_context();
  Native native_ = nullptr;
};

class GpuEvent final : public Event {
 public:
  explicit GpuEvent(unsigned flags) : event_(cudaEventCreateWithFlags, flags) {}

  static cudaEvent_t native(Event& event) {
    return static_cast<GpuEvent&>(event).event_.use([](cudaEvent_t live) { return live; });
  }

  bool is_done() override { return is_ready(event_.use(cudaEventQuery)); }
  void synchronize() override { pass_on(event_.use(cudaEventSynchronize)); }

  float milliseconds_since(Event& start) override {
    float elapsed = 0;
    pass_on(event_.use(
        [&](cudaEvent_t end) { return cudaEventElapsedTime(&elapsed, native(start), end); }));
    return elapsed;
  }

 private:
  InContext<cudaEvent_t, cudaEventDestroy> event_;
};

class GpuStream final : public Stream {
 public:
  GpuStream() = default;
  explicit GpuStream(unsigned flags) : stream_(cudaStreamCreateWithFlags, flags) {}

  [[nodiscard]] cudaStream_t native() const {
    return stream_.use([](cudaStream_t live) { return live; });
  }

  bool is_done() override { return is_ready(stream_.use(cudaStreamQuery)); }
  void synchronize() override { pass_on(stream_.use(cudaStreamSynchronize)); }

  void record(Event& event) override {
    enqueue([&](cudaStream_t on) { return cudaEventRecord(GpuEvent::native(event), on); });
  }

  void wait_for(Event& event) override {
    enqueue([&](cudaStream_t on) { return cudaStreamWaitEvent(on, GpuEvent::native(event)); });
  }

  void add_callback(std::function<void(int)> callback) override {
    using Callback = std::function<void(int)>;
    auto owned = std::make_unique<Callback>(std::move(callback));
    const auto call = [](cudaStream_t /*stream*/, cudaError_t status, void* data) {
      (*std::unique_ptr<Callback>(static_cast<Callback*>(data)))(status);
    };
    enqueue([&](cudaStream_t on) { return cudaStreamAddCallback(on, call, owned.get(), 0); });
    std::ignore = owned.release();
  }

  void attach(void* managed, std::size_t bytes, unsigned flags) override {
    enqueue([&](cudaStream_t on) { return cudaStreamAttachMemAsync(on, managed, bytes, flags); });
  }

  void upload(const HostArray& source, Pitched destination, Area area) override {
    const detail::Gaps gaps{.width = area.width, .pitch = destination.pitch};
    stream_.use([&](cudaStream_t on) { staging().upload(source, destination.data, on, gaps); });
  }

  void download(Pitched source, const HostArray& destination, Area area) override {
    const detail::Gaps gaps{.width = area.width, .pitch = source.pitch};
    stream_.use(
        [&](cudaStream_t on) { staging().download(source.data, destination, on, [] {}, gaps); });
  }

  void copy(Pitched source, Pitched destination, Area area) override {
    enqueue([&](cudaStream_t on) {
      if (area.rows == 1) {  // the two-dimensional form takes no more than 2 GiB in a row
        return cudaMemcpyAsync(destination.data, source.data, area.width, cudaMemcpyDefault, on);
      }
      return cudaMemcpy2DAsync(destination.data, destination.pitch, source.data, source.pitch,
                               area.width, area.rows, cudaMemcpyDefault, on);
    });
  }

  void fill(Pitched destination, std::uint8_t byte, Area area) override {
    enqueue([&](cudaStream_t on) {
      if (area.rows == 1) return cudaMemsetAsync(destination.data, byte, area.width, on);
      return cudaMemset2DAsync(destination.data, destination.pitch, byte, area.width, area.rows,
                               on);
    });
  }

 private:
  template <class Body>
  void enqueue(const Body& body) {
    pass_on(stream_.use(body));
  }

  detail::Staging& staging() { return stream_.context().staging(); }

  InContext<cudaStream_t, cudaStreamDestroy> stream_;
};

/// What a CUDA call writes through its first argument.
template <class Result, class... Parameters, class... Arguments>
Result ask(cudaError_t (*function)(Result*, Parameters...), Arguments... arguments) {
  Result result{};
  pass_on(function(&result, arguments...));
  return result;
}

class GpuRuntime final : public Runtime {
 public:
  [[nodiscard]] bool is_gpu() const override { return true; }
  int driver_version() override { return ask(cudaDriverGetVersion); }
  int device_count() override { return ask(cudaGetDeviceCount); }
  std::string name(int device) override { return ask(cudaGetDeviceProperties, device).name; }

  std::size_t total_bytes(int device) override {
    return ask(cudaGetDeviceProperties, device).totalGlobalMem;
  }

  int attribute(int which, int device) override {
    return ask(cudaDeviceGetAttribute, static_cast<cudaDeviceAttr>(which), device);
  }

  void select(int device) override { pass_on(cudaSetDevice(device)); }
  int selected() override { return ask(cudaGetDevice); }

  std::size_t free_bytes() override {
    std::size_t total = 0;
    return ask(cudaMemGetInfo, &total);
  }

  unsigned flags() override { return ask(cudaGetDeviceFlags); }
  void set_flags(unsigned flags) override { pass_on(cudaSetDeviceFlags(flags)); }
  void synchronize() override { pass_on(cudaDeviceSynchronize()); }
  void reset() override { pass_on(cudaDeviceReset()); }

  void* allocate(Memory kind, std::size_t bytes, unsigned flags) override {
    if (bytes == 0) return nullptr;
    if (kind == Memory::device) return ask(cudaMalloc, bytes);
    return ask(kind == Memory::pinned ? cudaHostAlloc : cudaMallocManaged, bytes, flags);
  }

  void release(Memory kind, void* address) override {
    pass_on(kind == Memory::pinned ? cudaFreeHost(address) : cudaFree(address));
  }

  void* device_address(void* pinned) override { return ask(cudaHostGetDevicePointer, pinned, 0U); }

  std::shared_ptr<Event> make_event(unsigned flags) override {
    return std::make_shared<GpuEvent>(flags);
  }

  std::shared_ptr<Stream> make_stream(unsigned flags) override {
    return std::make_shared<GpuStream>(flags);
  }

 private:
  std::shared_ptr<Stream> default_stream() override { return std::make_shared<GpuStream>(); }
};

}  // namespace

Runtime& gpu_runtime() {
  static auto& runtime = *new GpuRuntime;
  return runtime;
}

void* native_stream(Stream& stream) { return static_cast<GpuStream&>(stream).native(); }

const char* cuda_error_string(int status) {
  return cudaGetErrorString(static_cast<cudaError_t>(status));
}

}  // namespace upsweep::cudart
