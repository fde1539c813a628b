#include "sort/column.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/dispatch.hpp"

namespace upsweep::testing {

Column Column::gather(std::span<const std::size_t> indices) const {
  Column gathered(type_, indices.size());
  detail::with_bits(type_, [&]<class Bits>() {
    std::ranges::transform(indices, gathered.as<Bits>().begin(),
                           [elements = as<Bits>()](std::size_t i) { return elements[i]; });
  });
  return gathered;
}

::testing::AssertionResult same_bits(const Column& actual, const Column& expected) {
  if (actual.bytes_.size() != expected.bytes_.size()) {
    return ::testing::AssertionFailure()
           << actual.length() << " elements, not " << expected.length();
  }
  if (actual.length() == 0 ||
      std::memcmp(actual.bytes_.data(), expected.bytes_.data(), actual.bytes_.size()) == 0) {
    return ::testing::AssertionSuccess();
  }
  return detail::with_bits(actual.type(), [&]<class Bits>() {
    const auto [wrong, right] = std::ranges::mismatch(actual.as<Bits>(), expected.as<Bits>());
    return ::testing::AssertionFailure()
           << (::testing::Message()
               << "element " << wrong - actual.as<Bits>().begin() << " of " << actual.length()
               << " has the bits " << std::hex << +*wrong << ", not " << +*right);
  });
}

}  // namespace upsweep::testing
