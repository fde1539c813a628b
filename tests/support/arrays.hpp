// Inputs, poisoned outputs and exact comparison.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <random>
#include <thread>
#include <vector>

#include "runtime/dispatch.hpp"
#include "upsweep/device.hpp"

namespace upsweep::testing {

inline constexpr std::array kAllTypes{Type::i8,  Type::u8,  Type::i16, Type::u16, Type::i32,
                                      Type::u32, Type::i64, Type::u64, Type::f32, Type::f64};

/// Any bit pattern, so floats include NaNs, infinities and denormals.
template <class T>
std::vector<T> random_bits(std::size_t length, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<T> elements(length);
  for (T& element : elements) {
    element = std::bit_cast<T>(static_cast<detail::Bits<sizeof(T)>>(random()));
  }
  return elements;
}

template <class T>
::testing::AssertionResult same_bits(const std::vector<T>& actual, const std::vector<T>& expected) {
  using Bits = detail::Bits<sizeof(T)>;
  if (actual.size() != expected.size()) {
    return ::testing::AssertionFailure() << actual.size() << " elements, not " << expected.size();
  }
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (std::bit_cast<Bits>(actual[i]) != std::bit_cast<Bits>(expected[i])) {
      return ::testing::AssertionFailure() << "element " << i << " of " << actual.size() << " is "
                                           << +actual[i] << ", not " << +expected[i];
    }
  }
  return ::testing::AssertionSuccess();
}

/// A poisoned device array that starts `offset` elements past an aligned address, between poisoned
/// margins. The destructor fails the test if anything wrote to the margins.
class Guarded {
 public:
  static constexpr std::uint8_t kPoison = 0xdb;

  Guarded(const Device& device, Type type, std::size_t length, std::size_t offset = 0);

  template <class T>
  Guarded(const Device& device, const std::vector<T>& elements, std::size_t offset = 0)
      : Guarded(device, type_of<T>, elements.size(), offset) {
    device.upload(HostView(elements), span_);
  }

  Guarded(const Guarded&) = delete;
  Guarded& operator=(const Guarded&) = delete;
  ~Guarded();

  template <class T>
  [[nodiscard]] std::vector<T> read() const {
    return device_.to_vector<T>(span_);
  }

  [[nodiscard]] Span span() const { return span_; }
  operator Span() const { return span_; }
  operator ConstSpan() const { return span_; }

 private:
  Device device_;
  Array whole_;
  Span span_;
};

/// A host array that, like one on the Java heap, is at another address in every window. The test
/// fails if a window opens on another thread or inside another, or stays open.
class MovingArray final : public HostArray {
 public:
  MovingArray(Type type, std::size_t length, const void* elements);

  template <class T>
  explicit MovingArray(const std::vector<T>& elements)
      : MovingArray(type_of<T>, elements.size(), elements.data()) {}
  ~MovingArray() override;

  [[nodiscard]] void* acquire() const override;
  void release(bool written) const noexcept override;

  template <class T>
  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> elements(length());
    if (length() > 0) std::memcpy(elements.data(), contents_.data(), bytes());
    return elements;
  }

 private:
  std::thread::id thread_ = std::this_thread::get_id();
  mutable std::vector<std::byte> contents_;
  mutable std::vector<std::byte> window_;
  mutable bool open_ = false;
};

}  // namespace upsweep::testing
