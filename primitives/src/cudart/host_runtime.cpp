// The host as a CUDA device: its memory is ordinary memory, and its streams work at once.
#include <unistd.h>

#include <chrono>
#include <cstring>
#include <map>

#include "cudart/pointer.hpp"
#include "cudart/runtime.hpp"
#include "runtime/checks.hpp"
#include "runtime/threads.hpp"
#include "runtime/window.hpp"
#include "upsweep/device.hpp"

namespace upsweep::cudart {

using namespace detail;

namespace {

struct Block {
  Array memory;
  bool pinned;
};

/// The live allocations, by address.
struct Blocks {
  std::shared_mutex mutex;
  std::map<const std::byte*, std::shared_ptr<Block>, std::greater<>> by_start;

  /// The one that holds `address`, or null.
  std::shared_ptr<Block> find(const void* address) {
    const auto* byte = static_cast<const std::byte*>(address);
    const std::shared_lock lock(mutex);
    const auto below = by_start.lower_bound(byte);
    if (below == by_start.end()) return nullptr;
    return byte < below->first + below->second->memory.length() ? below->second : nullptr;
  }
};

Blocks& blocks() {
  static auto& all = *new Blocks;
  return all;
}

class HostEvent final : public Event {
 public:
  using Clock = std::chrono::steady_clock;

  explicit HostEvent(unsigned flags) : timed_((flags & kDisableTiming) == 0) {}

  bool is_done() override { return true; }
  void synchronize() override {}

  float milliseconds_since(Event& start) override {
    const Clock::duration elapsed = time() - static_cast<HostEvent&>(start).time();
    return std::chrono::duration<float, std::milli>(elapsed).count();
  }

  void record() { recorded_ = Clock::now(); }

 private:
  static constexpr unsigned kDisableTiming = 2;

  [[nodiscard]] Clock::time_point time() const {
    const Clock::time_point recorded = recorded_;
    if (timed_ && recorded != Clock::time_point()) return recorded;
    throw CodedError(kInvalidResourceHandle, "an event was never recorded, or keeps no time");
  }

  bool timed_;
  std::atomic<Clock::time_point> recorded_;
};

class HostStream final : public Stream {
 public:
  bool is_done() override { return true; }
  void synchronize() override {}
  void record(Event& event) override { static_cast<HostEvent&>(event).record(); }
  void wait_for(Event& /*event*/) override {}
  void add_callback(std::function<void(int)> callback) override { callback(0); }

  void attach(void* managed, std::size_t /*bytes*/, unsigned /*flags*/) override {
    require(blocks().find(managed) != nullptr, "devPtr: is not managed memory");
  }

  void upload(const HostArray& source, Pitched destination, Area area) override {
    for (std::size_t row = 0; row < area.rows; ++row) {
      read_host(source, row * area.width, area.width, row_of(destination, row));
    }
  }

  void download(Pitched source, const HostArray& destination, Area area) override {
    for (std::size_t row = 0; row < area.rows; ++row) {
      write_host(row_of(source, row), destination, row * area.width, area.width);
    }
  }

  void copy(Pitched source, Pitched destination, Area area) override {
    for (std::size_t row = 0; row < area.rows; ++row) {
      const std::byte* from = row_of(source, row);
      std::byte* to = row_of(destination, row);
      if (from < to + area.width && to < from + area.width) {
        std::memmove(to, from, area.width);
      } else {
        parallel_copy(from, to, area.width);
      }
    }
  }

  void fill(Pitched destination, std::uint8_t byte, Area area) override {
    for (std::size_t row = 0; row < area.rows; ++row) {
      std::memset(row_of(destination, row), byte, area.width);
    }
  }

 private:
  static std::byte* row_of(Pitched memory, std::size_t row) {
    return static_cast<std::byte*>(memory.data) + (row * memory.pitch);
  }
};

class HostRuntime final : public Runtime {
 public:
  [[nodiscard]] bool is_gpu() const override { return false; }
  int driver_version() override { return 0; }  // CUDA's answer where there is no driver
  int device_count() override { return 1; }

  std::string name(int device) override {
    select(device);
    return Device::cpu().name();
  }

  std::size_t total_bytes(int device) override {
    select(device);
    return bytes_in(_SC_PHYS_PAGES);
  }

  // Programs size their work by these, and stop unless the compute capability is recent.
  int attribute(int which, int device) override {
    select(device);
    require(which > 0 && which < 256, "attr: ", which, " is no device attribute");
    // clang-format off
    switch (which) {
      case 1: case 2: case 3: return 1024;  // threads in a block
      case 4:                 return 64;
      case 5: case 11:        return INT32_MAX;  // blocks in a grid; pitch
      case 6: case 7:         return 65535;
      case 8:                 return 48 * 1024;  // shared memory in a block
      case 10:                return 32;  // warp size
      case 16:                return max_threads();  // multiprocessors
      case 75:                return 7;  // compute capability 7.5, the oldest that Upsweep takes
      case 76:                return 5;
      case 18: case 19: case 41: case 83: case 88: case 89:
                              return 1;  // every way of sharing memory with the host
      default:                return 0;
    }
    // clang-format on
  }

  void select(int device) override {
    if (device != 0) throw CodedError(kInvalidDevice, "without a GPU, the only device is 0");
  }

  int selected() override { return 0; }
  std::size_t free_bytes() override { return bytes_in(_SC_AVPHYS_PAGES); }
  unsigned flags() override { return flags_; }
  void set_flags(unsigned flags) override { flags_ = flags; }
  void synchronize() override {}

  void reset() override {
    const std::scoped_lock lock(blocks().mutex);
    blocks().by_start.clear();
  }

  void* allocate(Memory kind, std::size_t bytes, unsigned /*flags*/) override {
    if (bytes == 0) return nullptr;
    auto block = std::make_shared<Block>(cpu_.allocate(Type::u8, bytes), kind == Memory::pinned);
    auto* start = block->memory.span().as<std::byte>();
    const std::scoped_lock lock(blocks().mutex);
    blocks().by_start.emplace(start, std::move(block));
    return start;
  }

  void release(Memory kind, void* address) override {
    if (address == nullptr) return;
    std::shared_ptr<Block> block;  // outlives the lock
    const std::scoped_lock lock(blocks().mutex);
    const auto entry = blocks().by_start.find(static_cast<std::byte*>(address));
    require(entry != blocks().by_start.end(),
            "the pointer is already freed, or is not the start of an allocation");
    block = entry->second;
    require(block->pinned == (kind == Memory::pinned), "the pointer must go to ",
            block->pinned ? "cudaFreeHost" : "cudaFree");
    blocks().by_start.erase(entry);
  }

  void* device_address(void* pinned) override {
    const std::shared_ptr<Block> block = blocks().find(pinned);
    require(block != nullptr && block->pinned, "pHost: is not pinned memory");
    return pinned;
  }

  std::shared_ptr<Event> make_event(unsigned flags) override {
    return std::make_shared<HostEvent>(flags);
  }

  std::shared_ptr<Stream> make_stream(unsigned /*flags*/) override { return stream_; }

 private:
  std::shared_ptr<Stream> default_stream() override { return stream_; }

  static std::size_t bytes_in(int pages) { return sysconf(pages) * sysconf(_SC_PAGESIZE); }

  Device cpu_ = Device::cpu();
  std::shared_ptr<Stream> stream_ = std::make_shared<HostStream>();
  std::atomic<unsigned> flags_ = 0;
};

}  // namespace

Runtime& host_runtime() {
  static auto& runtime = *new HostRuntime;
  return runtime;
}

std::optional<Extent> find_host_block(const void* address) {
  std::shared_ptr<Block> block = blocks().find(address);
  if (block == nullptr) return std::nullopt;
  const Span whole = block->memory.span();
  const std::size_t offset = static_cast<const std::byte*>(address) - whole.as<std::byte>();
  return Extent{.bytes = whole.length - offset, .block = std::move(block)};
}

}  // namespace upsweep::cudart
