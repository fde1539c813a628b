// The CPU as a device: calls run at once, on the calling thread and the pool.
#include <sys/mman.h>

#include <cstdlib>
#include <cstring>

#include "runtime/call.hpp"
#include "runtime/message.hpp"
#include "runtime/queue.hpp"
#include "runtime/threads.hpp"
#include "runtime/window.hpp"

namespace upsweep::detail {
namespace {

class CpuQueue final : public Queue {
 public:
  explicit CpuQueue(std::shared_ptr<Queue> parent) : Queue(std::move(parent)) {}
  ~CpuQueue() override { retire(); }

  [[nodiscard]] bool is_gpu() const override { return false; }

  [[nodiscard]] std::string name() const override {
    return message("CPU, ", max_threads(), max_threads() == 1 ? " thread" : " threads");
  }

  [[nodiscard]] std::shared_ptr<Queue> fork() override {
    return std::make_shared<CpuQueue>(shared_from_this());
  }

  // Taking the lock waits for a call that another thread is making.
  void synchronize() override { const Call call(*this); }

  void copy(const void* source, void* destination, std::size_t bytes) override {
    parallel_copy(source, destination, bytes);
  }

  void fill(void* destination, std::uint8_t byte, std::size_t bytes) override {
    parallel_ranges(bytes, 2 * kMiB, [&](std::size_t begin, std::size_t end) {
      std::memset(static_cast<std::byte*>(destination) + begin, byte, end - begin);
    });
  }

 private:
  void* obtain_memory(std::size_t bytes) override {
    // Huge pages make the first touch of a large array, and scattered writes to it, much cheaper.
    constexpr std::size_t kHugePage = 2 * kMiB;
    const bool huge = bytes >= 2 * kHugePage;
    void* memory = nullptr;
    if (posix_memalign(&memory, huge ? kHugePage : kAlignment, bytes) != 0) {
      throw OutOfMemory(message("cannot allocate ", bytes, " bytes of host memory"));
    }
    if (huge) madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
  }

  void return_memory(void* memory) noexcept override { std::free(memory); }

  void copy_from_host(const HostArray& source, void* destination) override {
    read_host(source, 0, source.bytes(), destination);
  }

  void copy_to_host(const void* source, const HostArray& destination) override {
    write_host(source, destination, 0, destination.bytes());
  }
};

}  // namespace

std::shared_ptr<Queue> make_cpu_queue() {
  max_threads();  // reports a bad UPSWEEP_THREADS now, not in the middle of a call
  return std::make_shared<CpuQueue>(nullptr);
}

}  // namespace upsweep::detail
