// Host memory that a GPU reads and writes at the full speed of the bus.
#pragma once

#include <cstddef>
#include <memory>

#include "upsweep/device.hpp"
#include "upsweep/export.hpp"
#include "upsweep/host_array.hpp"

namespace upsweep {

/// Starts as zeros. Made for the CPU, it is ordinary memory. Any device can copy it.
class UPSWEEP_API PinnedArray final : public HostArray {
 public:
  PinnedArray(const Device& device, Type type, std::size_t length);
  ~PinnedArray() override;

  template <class T = void>
  [[nodiscard]] T* data() const {
    return static_cast<T*>(pages_.get());
  }

  /// Keeps the addresses valid after the array has given its memory back; they then hold zeros.
  [[nodiscard]] std::shared_ptr<const void> keep_addresses() const { return pages_; }

  [[nodiscard]] void* acquire() const override { return data(); }
  void release(bool /*written*/) const noexcept override {}
  [[nodiscard]] void* fixed_address() const override { return data(); }

 private:
  std::shared_ptr<void> pages_;
  /// Unpins the pages when it goes.
  std::shared_ptr<void> pin_;
};

}  // namespace upsweep
