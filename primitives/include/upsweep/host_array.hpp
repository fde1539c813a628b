// Data in host memory, which may move between uses, as an array on the Java heap does.
#pragma once

#include <cstddef>
#include <ranges>

#include "upsweep/export.hpp"
#include "upsweep/types.hpp"

namespace upsweep {

/// The library reaches the elements only between `acquire` and `release`. It calls both on the
/// thread that called it, at most about 10 ms apart, and never waits for a GPU or a lock between.
class UPSWEEP_API HostArray {
 public:
  HostArray(Type type, std::size_t length) : type_(type), length_(length) {}
  HostArray(const HostArray&) = delete;
  HostArray& operator=(const HostArray&) = delete;
  virtual ~HostArray() = default;

  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] std::size_t length() const { return length_; }
  [[nodiscard]] std::size_t bytes() const { return length_ * size_of(type_); }

  /// Opens a window, and returns the address that the first element has until `release`.
  [[nodiscard]] virtual void* acquire() const = 0;
  virtual void release(bool written) const noexcept = 0;

  /// The address of the first element if that never changes, else null.
  [[nodiscard]] virtual void* fixed_address() const { return nullptr; }

 private:
  Type type_;
  std::size_t length_;
};

/// Ordinary memory as a HostArray. Calls write only to the arguments that they document as outputs.
class UPSWEEP_API HostView final : public HostArray {
 public:
  HostView(const void* data, std::size_t length, Type type)
      : HostArray(type, length), data_(data) {}

  template <std::ranges::contiguous_range Range>
  explicit HostView(const Range& elements)
      : HostView(std::ranges::data(elements), std::ranges::size(elements),
                 type_of<std::ranges::range_value_t<Range>>) {}

  [[nodiscard]] void* acquire() const override { return const_cast<void*>(data_); }
  void release(bool /*written*/) const noexcept override {}
  [[nodiscard]] void* fixed_address() const override { return acquire(); }

 private:
  const void* data_;
};

/// The elements of `whole`, which must outlive the slice, from `from` up to, but without, `to`.
class UPSWEEP_API HostSlice final : public HostArray {
 public:
  HostSlice(const HostArray& whole, std::size_t from, std::size_t to);

  [[nodiscard]] void* acquire() const override;
  void release(bool written) const noexcept override;
  [[nodiscard]] void* fixed_address() const override;

 private:
  const HostArray& whole_;
  std::size_t first_byte_;
};

}  // namespace upsweep
