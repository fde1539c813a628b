// The part of CUDA's runtime API that old programs call. With a GPU it is CUDA's own; without one
// the host stands in as a device, so that those programs run anywhere.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "cudart/handle_table.hpp"
#include "upsweep/host_array.hpp"

namespace upsweep::cudart {

enum class Memory : std::uint8_t { device, managed, pinned };

/// `rows` rows of `width` bytes.
struct Area {
  std::size_t width;
  std::size_t rows;
};

/// Where an Area lies: its rows start `pitch` bytes apart.
struct Pitched {
  void* data;
  std::size_t pitch;
};

class Event {
 public:
  virtual ~Event() = default;

  [[nodiscard]] virtual bool is_done() = 0;
  virtual void synchronize() = 0;
  [[nodiscard]] virtual float milliseconds_since(Event& start) = 0;
};

/// Addresses are already checked.
class Stream {
 public:
  virtual ~Stream() = default;

  [[nodiscard]] virtual bool is_done() = 0;
  virtual void synchronize() = 0;
  virtual void record(Event& event) = 0;
  virtual void wait_for(Event& event) = 0;
  /// Calls `callback`, which must not throw, with CUDA's status once earlier work has finished.
  virtual void add_callback(std::function<void(int)> callback) = 0;
  virtual void attach(void* managed, std::size_t bytes, unsigned flags) = 0;

  /// The host array holds the area without gaps. Both are done with it when they return.
  virtual void upload(const HostArray& source, Pitched destination, Area area) = 0;
  virtual void download(Pitched source, const HostArray& destination, Area area) = 0;
  virtual void copy(Pitched source, Pitched destination, Area area) = 0;
  virtual void fill(Pitched destination, std::uint8_t byte, Area area) = 0;
};

/// Flags and attributes have CUDA's numbers.
class Runtime {
 public:
  /// CUDA's if `Device::best` would pick a GPU. Lasts as long as the process.
  static Runtime& get();

  virtual ~Runtime() = default;

  [[nodiscard]] virtual bool is_gpu() const = 0;
  [[nodiscard]] virtual int driver_version() = 0;
  [[nodiscard]] virtual int device_count() = 0;
  [[nodiscard]] virtual std::string name(int device) = 0;
  [[nodiscard]] virtual std::size_t total_bytes(int device) = 0;
  [[nodiscard]] virtual int attribute(int which, int device) = 0;
  virtual void select(int device) = 0;

  // The rest concern the calling thread's device.
  [[nodiscard]] virtual int selected() = 0;
  [[nodiscard]] virtual std::size_t free_bytes() = 0;
  [[nodiscard]] virtual unsigned flags() = 0;
  virtual void set_flags(unsigned flags) = 0;
  virtual void synchronize() = 0;
  virtual void reset() = 0;

  /// Null for 0 bytes.
  [[nodiscard]] virtual void* allocate(Memory kind, std::size_t bytes, unsigned flags) = 0;
  /// Null is ignored. Managed memory is released as device memory.
  virtual void release(Memory kind, void* address) = 0;
  [[nodiscard]] virtual void* device_address(void* pinned) = 0;

  [[nodiscard]] virtual std::shared_ptr<Event> make_event(unsigned flags) = 0;
  [[nodiscard]] virtual std::shared_ptr<Stream> make_stream(unsigned flags) = 0;

  /// Handle 0 is the default stream. Starts the thread's context, if it has none.
  [[nodiscard]] std::shared_ptr<Stream> stream(Handle handle) {
    std::shared_ptr<Stream> standard = default_stream();
    return handle == 0 ? standard : streams.get(handle);
  }

  HandleTable<Stream> streams{"stream", kInvalidResourceHandle};
  HandleTable<Event> events{"event", kInvalidResourceHandle};

 private:
  virtual std::shared_ptr<Stream> default_stream() = 0;
};

/// CUDA's sentence for a status.
std::string describe(int status);

Runtime& host_runtime();
// Defined only in a build with CUDA.
Runtime& gpu_runtime();
/// The cudaStream_t of one of its streams.
void* native_stream(Stream& stream);
const char* cuda_error_string(int status);

}  // namespace upsweep::cudart
