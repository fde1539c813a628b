// The untyped pointers of old programs, and how much memory lies behind them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "upsweep/host_array.hpp"

namespace upsweep::cudart {

/// An address, or else a place in a host array.
struct Pointer {
  const void* address = nullptr;
  /// False if the caller's language gets addresses from CUDA's allocators alone.
  bool may_be_plain_memory = true;
  /// The bytes from the pointer to the array's end.
  const HostArray* array = nullptr;
  bool read_only = false;
  /// Tells overlaps of host arrays: pointers with the same `origin` are into the same memory, each
  /// `offset` bytes from its start.
  const void* origin = nullptr;
  std::size_t offset = 0;
};

/// The part of an allocation from some address on.
struct Extent {
  std::size_t bytes = 0;
  bool host_can_reach = true;
  /// Keeps a block of the host runtime alive while another thread frees it.
  std::shared_ptr<const void> block = nullptr;
};

/// Who will follow a pointer.
enum class Side : std::uint8_t { device, host };

/// What a call needs of a pointer.
struct Need {
  /// Not 0.
  std::size_t bytes;
  bool written = false;
  Side side = Side::device;
  /// Fewer bytes will do, and the extent tells how many there are.
  bool at_most = false;
};

/// Throws InvalidArgument, naming the argument, unless `pointer` meets the need. A host array
/// serves either side, because callers stage it. With a GPU, its context must be current.
Extent locate(std::string_view name, const Pointer& pointer, const Need& need, bool gpu);

/// The first `length` elements at a pointer that `locate` has passed for the host.
class HostElements final : public HostArray {
 public:
  HostElements(const Pointer& pointer, Type type, std::size_t length)
      : HostArray(type, length), pointer_(pointer) {}

  [[nodiscard]] void* acquire() const override {
    return pointer_.array != nullptr ? pointer_.array->acquire()
                                     : const_cast<void*>(pointer_.address);
  }

  void release(bool written) const noexcept override {
    if (pointer_.array != nullptr) pointer_.array->release(written);
  }

  [[nodiscard]] void* fixed_address() const override {
    return pointer_.array != nullptr ? pointer_.array->fixed_address() : acquire();
  }

 private:
  Pointer pointer_;
};

/// The length of `rows` rows of `width`, `pitch` apart; throws InvalidArgument if it is absurd.
std::size_t pitched_length(std::size_t width, std::size_t rows, std::size_t pitch);

/// What `allocate` handed out where there is no GPU.
std::optional<Extent> find_host_block(const void* address);
/// Defined only in a build with CUDA. Looks no further than `bytes` ahead.
std::optional<Extent> find_cuda_allocation(const void* address, std::size_t bytes);

}  // namespace upsweep::cudart
