#include "sort/oracle.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "runtime/dispatch.hpp"

namespace upsweep::testing {
namespace {

/// As Double.compare. Java ties all NaNs; the library puts those without a sign bit first, and
/// orders each kind as it orders numbers.
template <std::floating_point T>
bool java_less(T a, T b) {
  if (a < b || b < a) return a < b;
  if (std::isnan(a) != std::isnan(b)) return std::isnan(b);
  if (std::signbit(a) != std::signbit(b)) return std::isnan(a) ? std::signbit(b) : std::signbit(a);
  const auto a_bits = std::bit_cast<detail::Bits<sizeof(T)>>(a);
  const auto b_bits = std::bit_cast<detail::Bits<sizeof(T)>>(b);
  return std::signbit(a) ? b_bits < a_bits : a_bits < b_bits;
}

template <class T>
auto comparator(const SortConfig& config) {
  constexpr int kWidth = 8 * sizeof(T);
  return
      [descending = config.descending, ignored = 64 - config.key_bits.value_or(kWidth)](T a, T b) {
        if (descending) std::swap(a, b);
        if constexpr (std::is_floating_point_v<T>) {
          return java_less(a, b);
        } else {
          if (ignored == 64 - kWidth) return a < b;
          return ignored < 64 && static_cast<std::uint64_t>(a) << ignored <
                                     static_cast<std::uint64_t>(b) << ignored;
        }
      };
}

}  // namespace

std::vector<std::size_t> stable_order(const SortConfig& config, const Column& keys) {
  return detail::with_type(config.key_type, [&]<class T>() {
    std::vector<std::pair<T, std::size_t>> pairs;
    pairs.reserve(keys.length());
    for (const T key : keys.as<T>()) pairs.emplace_back(key, pairs.size());
    std::stable_sort(pairs.begin(), pairs.end(),
                     [less = comparator<T>(config)](const auto& a, const auto& b) {
                       return less(a.first, b.first);
                     });
    std::vector<std::size_t> order(pairs.size());
    std::ranges::transform(pairs, order.begin(), [](const auto& pair) { return pair.second; });
    return order;
  });
}

::testing::AssertionResult is_stable_order(const SortConfig& config, const Column& keys,
                                           std::span<const std::size_t> order) {
  if (order.size() != keys.length() ||
      std::ranges::any_of(order, [&](std::size_t i) { return i >= keys.length(); })) {
    return ::testing::AssertionFailure() << "these are not indices of the keys";
  }
  // (key, index) ascends strictly, so no index appears twice.
  const Column sorted = keys.gather(order);
  return detail::with_type(config.key_type, [&]<class T>() {
    const auto less = comparator<T>(config);
    const std::span<const T> key = sorted.as<T>();
    for (std::size_t i = 1; i < order.size(); ++i) {
      if (less(key[i - 1], key[i]) || (!less(key[i], key[i - 1]) && order[i - 1] < order[i])) {
        continue;
      }
      return ::testing::AssertionFailure() << "element " << i << " is out of order";
    }
    return ::testing::AssertionSuccess();
  });
}

}  // namespace upsweep::testing
