// Host data whose type is a run-time value, so that a sort test is compiled once for all types.
#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "upsweep/device.hpp"

namespace upsweep::testing {

class Column {
 public:
  /// All zero.
  Column(Type type, std::size_t length) : type_(type), bytes_(length * size_of(type)) {}

  template <Element T>
  explicit Column(const std::vector<T>& elements)
      : type_(type_of<T>),
        bytes_(std::as_bytes(std::span(elements)).begin(),
               std::as_bytes(std::span(elements)).end()) {}

  /// Downloads `source`.
  Column(const Device& device, ConstSpan source) : Column(source.type, source.length) {
    device.download(source, view());
  }

  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] std::size_t length() const { return bytes_.size() / size_of(type_); }
  [[nodiscard]] HostView view() const { return {bytes_.data(), length(), type_}; }

  template <Element T>
  [[nodiscard]] std::span<T> as() {
    return {reinterpret_cast<T*>(bytes_.data()), length()};
  }

  template <Element T>
  [[nodiscard]] std::span<const T> as() const {
    return {reinterpret_cast<const T*>(bytes_.data()), length()};
  }

  /// The elements at `indices`, in that order.
  [[nodiscard]] Column gather(std::span<const std::size_t> indices) const;

  friend ::testing::AssertionResult same_bits(const Column& actual, const Column& expected);

 private:
  Type type_;
  std::vector<std::byte> bytes_;
};

}  // namespace upsweep::testing
