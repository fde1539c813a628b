// A file as host data.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>

#include "upsweep/host_array.hpp"

namespace upsweep {

/// A file of bare elements in the machine's byte order, mapped into memory. The system writes
/// changes back. Shortening the file meanwhile kills the process, as with any mapping.
class UPSWEEP_API MappedArray final : public HostArray {
 public:
  /// A call must not write to an array that is mapped for reading.
  enum class Mode : std::uint8_t { read, read_write };

  /// Throws FileError, also if the file ends in the middle of an element.
  MappedArray(const std::filesystem::path& path, Type type, Mode mode);
  /// Makes a new file of zeros. Its disk space is reserved, so that no later write lacks it.
  MappedArray(const std::filesystem::path& path, Type type, std::size_t length);
  ~MappedArray() override;

  [[nodiscard]] void* acquire() const override { return address_; }
  void release(bool /*written*/) const noexcept override {}
  [[nodiscard]] void* fixed_address() const override { return address_; }

 private:
  struct Mapping {
    void* address;
    std::size_t length;
  };

  MappedArray(Type type, Mapping mapping)
      : HostArray(type, mapping.length), address_(mapping.address) {}

  static Mapping open(const std::filesystem::path& path, Type type, Mode mode);
  static Mapping create(const std::filesystem::path& path, Type type, std::size_t length);

  void* address_;
};

}  // namespace upsweep
