// Lanes are summed apart whatever the vector width, so every target gives the same bits.
#include "spmv/cpu/kernel.hpp"

#include <algorithm>
#include <array>
#include <cstring>

// Other targets would add build time, and no instruction that this code uses.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE2 | HWY_EMU128 | HWY_SCALAR))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "spmv/cpu/kernel.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h
//
#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace upsweep::detail::sliced::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kCacheLine = 64;
constexpr std::size_t kPrefetchBytes = 12 * kKiB;

template <class T>
using Sums = std::array<T, kLanes>;

/// Looks up x for every step and lane. Plain loads are about as fast as gather instructions on the
/// processors that do those best, and several times faster on the others.
template <class Offset, class T>
HWY_INLINE void gather(const Slice& slice, const std::byte* payload, unsigned value_bytes,
                       const T* x, T* HWY_RESTRICT gathered) {
  const auto* steps = reinterpret_cast<const Step*>(payload + slice.steps_at(value_bytes));
  const auto* offsets = reinterpret_cast<const Offset*>(payload + slice.offsets_at(value_bytes));
  // Memory would idle during this loop, so it asks for the payload to come.
  constexpr std::size_t kStepBytes = kLanes * (sizeof(Offset) + sizeof(T));
  const std::byte* ahead = payload + kPrefetchBytes;
  for (std::size_t k = 0; k < slice.width; ++k, offsets += kLanes, gathered += kLanes) {
    for (std::size_t at = 0; at < kStepBytes; at += kCacheLine) hwy::Prefetch(ahead + at);
    ahead += kStepBytes;
    const T* base = x + steps[k].base;
    HWY_UNROLL(32)
    for (std::size_t lane = 0; lane < kLanes; ++lane) gathered[lane] = base[offsets[lane]];
  }
}

template <class T>
HWY_NOINLINE void sum_lanes(const Layout& layout, const Slice& slice, const T* x, Sums<T>& result) {
  const hn::CappedTag<T, 16> d;
  const std::byte* payload = layout.payload + slice.position;
  const unsigned value_bytes = layout.value_bytes;
  const auto* steps = reinterpret_cast<const Step*>(payload + slice.steps_at(value_bytes));
  const auto* values = reinterpret_cast<const T*>(payload);
  const bool plain = value_bytes != 0;
  T only_value;
  std::memcpy(&only_value, &layout.constant, sizeof(T));
  const auto constant = hn::Set(d, only_value);

  HWY_ALIGN T gathered[kMaxWidth * kLanes];
  if (slice.offset_bytes == 1) gather<std::uint8_t>(slice, payload, value_bytes, x, gathered);
  if (slice.offset_bytes == 2) gather<std::uint16_t>(slice, payload, value_bytes, x, gathered);
  if (slice.offset_bytes == 4) gather<std::uint32_t>(slice, payload, value_bytes, x, gathered);

  Sums<T> sums{};
  for (std::size_t k = 0; k < slice.width; ++k) {
    const Step step = steps[k];
    const T* factors = slice.offset_bytes == 0 ? x + step.base : gathered + (k * kLanes);
    HWY_UNROLL(8)
    for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(d)) {
      const std::uint32_t bits = step.active >> lane;
      const std::array<std::uint8_t, 8> active{static_cast<std::uint8_t>(bits),
                                               static_cast<std::uint8_t>(bits >> 8)};
      const auto value = plain ? hn::LoadU(d, values + (k * kLanes) + lane) : constant;
      const auto product = hn::Mul(value, hn::LoadU(d, factors + lane));
      const auto sum = hn::LoadU(d, &sums[lane]);
      hn::StoreU(hn::MaskedAddOr(sum, hn::LoadMaskBits(d, active.data()), sum, product), d,
                 &sums[lane]);
    }
  }
  result = sums;
}

/// Leaves a sum for each row of the slice at the front of `sums`.
template <class T>
void sum_rows(const Layout& layout, const Slice& slice, const T* x, Sums<T>& sums) {
  sum_lanes(layout, slice, x, sums);
  for (unsigned level = 0; level < slice.lane_shift; ++level) {
    // The same count at every level makes this a few vector instructions.
    for (std::size_t i = 0; i < kLanes / 2; ++i) sums[i] = sums[2 * i] + sums[(2 * i) + 1];
  }
}

template <class T>
void multiply_as(const CpuTask& task) {
  const Layout& layout = task.layout;
  const Operands<T> operands = task.operands.as<T>();
  const std::size_t bundled = std::min(task.end, std::size_t{layout.bundle_count} * kBundleSlices);
  Sums<T> sums;

  std::size_t next = task.begin;
  for (; next < bundled; next += kBundleSlices) {
    T total{};
    for (std::size_t part = 0; part < kBundleSlices; ++part) {
      sum_rows(layout, layout.slices[next + part], operands.x, sums);
      total += sums[0];
    }
    if (const std::size_t bundle = next / kBundleSlices; bundle < layout.split_bundle_count) {
      static_cast<T*>(task.bundle_sums)[bundle] = total;
    } else {
      operands.store(layout.slices[next].first_row, total);
    }
  }

  for (; next < task.end; ++next) {
    const Slice slice = layout.slices[next];
    sum_rows(layout, slice, operands.x, sums);
    const std::size_t first = slice.first_row;
    if (slice.scattered) {
      const std::byte* table =
          layout.payload + slice.position + slice.row_table_at(layout.value_bytes);
      for (std::size_t i = 0; i < slice.rows; ++i) {
        operands.store(first + std::to_integer<std::size_t>(table[i]), sums[i]);
      }
    } else {
      for (std::size_t i = 0; i < slice.rows; ++i) operands.store(first + i, sums[i]);
    }
  }
}

struct Multiply {
  const CpuTask& task;

  template <class T>
  void operator()() const {
    multiply_as<T>(task);
  }
};

void multiply_any(const CpuTask& task) { with_matrix_type(task.type, Multiply{task}); }

}  // namespace
}  // namespace upsweep::detail::sliced::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace upsweep::detail::sliced {

HWY_EXPORT(multiply_any);

void multiply_slices(const CpuTask& task) { HWY_DYNAMIC_DISPATCH(multiply_any)(task); }

}  // namespace upsweep::detail::sliced
#endif
