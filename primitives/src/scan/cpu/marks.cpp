#include "scan/cpu/marks.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "runtime/dispatch.hpp"
#include "scan/cpu/targets.hpp"
#include "scan/operators.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scan/cpu/marks.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h
#include <hwy/highway.h>

#include "scan/cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace upsweep::detail::HWY_NAMESPACE {
namespace {

/// The compiler turns these loops into the vectors of each instruction set.
template <class T>
void mark_values(const T* values, bool are_keys, std::size_t count,
                 std::uint8_t* HWY_RESTRICT marks) {
  if (are_keys) {
    for (std::size_t i = 0; i < count; ++i) marks[i] = values[i] != (values - 1)[i] ? 1 : 0;
  } else if constexpr (sizeof(T) == 1 || sizeof(T) == 4) {
    for (std::size_t i = 0; i < count; ++i) marks[i] = values[i] != 0 ? 1 : 0;
  }
}

void mark_range(const FlagSource& flags, std::size_t from, std::size_t to, std::uint8_t* marks) {
  with_bits(flags.values.type, [&]<class T>() {
    mark_values(flags.values.as<T>() + from, flags.are_keys, to - from, marks);
  });
}

template <class T, class Flag>
std::size_t keep_elements(Keep which, const T* input, const Flag* flags, std::size_t length,
                          T* kept) {
  const hn::ScalableTag<Widened<T>> d;
  const bool wanted = which == Keep::flagged;
  const auto flip = hn::FirstN(d, wanted ? hn::Lanes(d) : 0);
  std::size_t count = 0;
  std::size_t i = 0;
  for (; i + hn::Lanes(d) <= length; i += hn::Lanes(d)) {
    const auto is_kept = hn::Xor(hn::Eq(load_widened(d, flags + i), hn::Zero(d)), flip);
    store_narrowed(hn::Compress(load_widened(d, input + i), is_kept), d, kept + count);
    count += hn::CountTrue(d, is_kept);
  }
  for (; i < length; ++i) {
    if ((flags[i] != 0) == wanted) kept[count++] = input[i];
  }
  return count;
}

std::size_t keep_span(Keep which, ConstSpan input, ConstSpan flags, void* buffer) {
  return with_bits(input.type, [&]<class T>() {
    T* kept = static_cast<T*>(buffer);
    return size_of(flags.type) == 1
               ? keep_elements(which, input.as<T>(), flags.as<std::uint8_t>(), input.length, kept)
               : keep_elements(which, input.as<T>(), flags.as<std::uint32_t>(), input.length, kept);
  });
}

}  // namespace
}  // namespace upsweep::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace upsweep::detail {

HWY_EXPORT(mark_range);
HWY_EXPORT(keep_span);

void mark_flags(const FlagSource& flags, std::size_t origin, std::size_t count,
                std::uint8_t* marks) {
  const std::size_t from = flags.are_keys ? std::max<std::size_t>(origin, 1) : origin;
  const std::size_t to = std::min(origin + count, flags.values.length);
  marks[0] = marks[count - 1] = flags.are_keys ? 1 : 0;
  HWY_DYNAMIC_DISPATCH(mark_range)(flags, from, to, marks + (from - origin));
}

std::size_t keep(Keep which, ConstSpan input, ConstSpan flags, void* kept) {
  return HWY_DYNAMIC_DISPATCH(keep_span)(which, input, flags, kept);
}

std::size_t list_flagged(ConstSpan flags, Position* positions) {
  static constexpr auto kAll = [] {
    std::array<Position, kBlockLength> all{};
    std::iota(all.begin(), all.end(), 0);
    return all;
  }();
  return keep(Keep::flagged, {kAll.data(), flags.length}, flags, positions);
}

}  // namespace upsweep::detail
#endif
