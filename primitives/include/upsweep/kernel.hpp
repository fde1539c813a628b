// The caller's own CUDA kernels, from source or PTX.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "upsweep/device.hpp"
#include "upsweep/errors.hpp"
#include "upsweep/export.hpp"

namespace upsweep {

namespace detail {
struct KernelState;
}

/// Source or PTX that does not compile. The message is the compiler's log.
struct UPSWEEP_API CompileError : Error {
  using Error::Error;
};

/// The threads of one launch, in three dimensions. Without blocks, nothing is launched.
struct UPSWEEP_API Grid {
  std::array<std::size_t, 3> blocks{1, 1, 1};
  /// In each block.
  std::array<std::size_t, 3> threads{1, 1, 1};
  /// Dynamic shared memory of each block.
  std::size_t shared_bytes = 0;
  /// All blocks run at once, and may wait for one another.
  bool cooperative = false;

  /// The fewest blocks that have a thread for each of `length` elements.
  static Grid covering(std::size_t length, std::size_t threads_per_block = 256);
};

/// What a launch passes for one parameter.
struct Argument {
  struct Integer {
    std::int64_t value;
    std::size_t bytes;
  };
  /// Memory that the GPU can reach, of which nothing is checked.
  struct Address {
    std::uintptr_t value;
  };
  /// A struct, passed by value.
  using Bytes = std::vector<std::byte>;

  Argument(std::nullptr_t) : value(Address{0}) {}
  Argument(Address address) : value(address) {}
  Argument(Span array) : value(array) {}
  Argument(ConstSpan array) : value(array) {}
  Argument(Array& array) : value(array.span()) {}
  Argument(const Array& array) : value(array.span()) {}
  Argument(Integer number) : value(number) {}
  template <std::integral T>
  Argument(T number) : value(Integer{static_cast<std::int64_t>(number), sizeof(T)}) {}
  Argument(float number) : value(number) {}
  Argument(double number) : value(number) {}
  Argument(Bytes bytes) : value(std::move(bytes)) {}

  std::variant<Address, Span, ConstSpan, Integer, float, double, Bytes> value;
};

/// A `__global__` function. It belongs to no device, and any thread may launch it on any GPU.
class UPSWEEP_API Kernel {
 public:
  /// `name` is as the source would write it, such as "scale<float>"; `options` are NVRTC's.
  /// Needs no GPU. Throws CompileError, or DeviceUnavailable if NVRTC cannot be loaded.
  static Kernel compile(std::string_view source, const std::string& name,
                        std::vector<std::string> options = {});
  /// One compilation for several kernels, which share the source's `__device__` variables.
  static std::vector<Kernel> compile_all(std::string_view source,
                                         const std::vector<std::string>& names,
                                         std::vector<std::string> options = {});
  /// Needs no NVRTC. The driver compiles it at the first launch, which may throw CompileError.
  static Kernel from_ptx(std::string ptx, const std::string& name);

  /// Why NVRTC cannot be loaded; empty if it can.
  static std::string compiler_problem();

  /// For example "scale(float*, float, int)".
  [[nodiscard]] std::string signature() const;

  /// Checks the arguments against the parameters and the grid against the GPU's limits, then
  /// enqueues the kernel. An array counts as written unless its parameter points to const.
  void launch(const Device& device, const Grid& grid, const std::vector<Argument>& arguments) const;

  template <std::convertible_to<Argument>... Arguments>
  void launch(const Device& device, const Grid& grid, Arguments&&... arguments) const {
    const std::vector<Argument> list{Argument(arguments)...};
    launch(device, grid, list);
  }

  /// How many blocks of this size the whole GPU runs at once.
  [[nodiscard]] std::size_t resident_blocks(const Device& device, std::size_t threads_per_block,
                                            std::size_t shared_bytes = 0) const;

 private:
  explicit Kernel(std::shared_ptr<detail::KernelState> state) : state_(std::move(state)) {}

  std::shared_ptr<detail::KernelState> state_;
};

}  // namespace upsweep
