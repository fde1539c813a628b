// A slice's 32 lanes are summed apart whatever the vector width, so every target gives the same
// bits.
#include "spmv/cpu/kernel.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

// These would add build time, and no instruction that this code uses.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2)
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

template <class T>
using Sums = std::array<T, kLanes>;

/// The elements of x for the lanes from `lane` on, given x at the step's base and the step's
/// offsets.
template <class Offset, class D>
HWY_INLINE hn::Vec<D> load_x(D d, const hn::TFromD<D>* x, const Offset* offsets, std::size_t lane) {
  if constexpr (std::is_same_v<Offset, Diagonal>) {
    return hn::LoadU(d, x + lane);
  } else {
    const hn::RebindToUnsigned<D> wide;
    const hn::RebindToSigned<D> index;
    const auto narrow = hn::LoadU(hn::Rebind<Offset, D>(), offsets + lane);
    if constexpr (sizeof(Offset) == sizeof(hn::TFromD<D>)) {
      return hn::GatherIndex(d, x, hn::BitCast(index, narrow));
    } else {
      return hn::GatherIndex(d, x, hn::BitCast(index, hn::PromoteTo(wide, narrow)));
    }
  }
}

template <class Offset, class T>
HWY_INLINE void sum_lanes_with(const Layout& layout, const Slice& slice, const T* x,
                               Sums<T>& result) {
  const hn::CappedTag<T, 16> d;
  const std::byte* payload = layout.payload + slice.position;
  const auto* steps = reinterpret_cast<const Step*>(payload);
  const auto* offsets = reinterpret_cast<const Offset*>(payload + slice.offsets_at());
  const auto* values = reinterpret_cast<const T*>(payload + slice.values_at());
  const bool plain = layout.values == Values::plain;
  const auto constant = hn::Set(d, *static_cast<const T*>(layout.dictionary));

  Sums<T> sums{};
  for (std::size_t k = 0; k < slice.width; ++k) {
    const Step step = steps[k];
    HWY_UNROLL(8)
    for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(d)) {
      const std::uint32_t bits = step.active >> lane;
      const std::array<std::uint8_t, 8> active{static_cast<std::uint8_t>(bits),
                                               static_cast<std::uint8_t>(bits >> 8)};
      const auto value = plain ? hn::LoadU(d, values + (k * kLanes) + lane) : constant;
      const auto product = hn::Mul(value, load_x(d, x + step.base, offsets + (k * kLanes), lane));
      const auto sum = hn::LoadU(d, &sums[lane]);
      hn::StoreU(hn::MaskedAddOr(sum, hn::LoadMaskBits(d, active.data()), sum, product), d,
                 &sums[lane]);
    }
  }
  result = sums;
}

template <class T>
HWY_NOINLINE void sum_lanes(const Layout& layout, const Slice& slice, const T* x, Sums<T>& sums) {
  switch (slice.offset_bytes) {
    case 0:
      return sum_lanes_with<Diagonal>(layout, slice, x, sums);
    case 1:
      return sum_lanes_with<std::uint8_t>(layout, slice, x, sums);
    case 2:
      return sum_lanes_with<std::uint16_t>(layout, slice, x, sums);
    default:
      return sum_lanes_with<std::uint32_t>(layout, slice, x, sums);
  }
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
      const std::byte* table = layout.payload + slice.position + slice.row_table_at();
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
