#include "sort/cpu/bucket_map.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sort/cpu/bucket_map.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace upsweep::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class Rank>
using Ranks = hn::CappedTag<Rank, BucketMap<Rank>::kBatch>;

template <class Rank>
void interpolate(const Interpolation<Rank>& map, const Rank* HWY_RESTRICT codes, Rank rank_mask,
                 std::size_t length, BucketId* HWY_RESTRICT ids) {
  const Ranks<Rank> d;
  const hn::Rebind<std::uint32_t, Ranks<Rank>> d32;
  const hn::Rebind<BucketId, Ranks<Rank>> d16;
  const hn::Repartition<std::uint16_t, decltype(d32)> halves;
  const auto low = hn::Set(d, map.low);
  const auto high = hn::Set(d, map.high);
  const int scale = map.scale;
  const int cell_bits = map.cell_bits;
  const int bucket_shift = 16 - map.bucket_bits;
  for (std::size_t i = 0; i < length; i += hn::Lanes(d)) {
    const auto rank = hn::And(hn::LoadU(d, codes + i), hn::Set(d, rank_mask));
    const auto scaled = hn::ShiftLeftSame(hn::Sub(hn::Clamp(rank, low, high), low), scale);
    hn::Vec<decltype(d32)> place;
    if constexpr (sizeof(Rank) == 8) {
      place = hn::TruncateTo(d32, hn::ShiftRight<32>(scaled));
    } else {
      place = scaled;
    }
    const auto index = hn::ShiftRightSame(place, 32 - cell_bits);
    const auto cell = hn::GatherIndex(d32, map.cells.data(),
                                      hn::BitCast(hn::RebindToSigned<decltype(d32)>(), index));
    // Its upper half is zero, so one multiplication of halves leaves only the part of the cell.
    const auto within = hn::ShiftRight<16>(hn::ShiftLeftSame(place, cell_bits));
    const auto part = hn::MulHigh(hn::BitCast(halves, within), hn::BitCast(halves, cell));
    const auto fraction = hn::Add(hn::ShiftRight<16>(cell), hn::BitCast(d32, part));
    hn::StoreU(hn::TruncateTo(d16, hn::ShiftRightSame(fraction, bucket_shift)), d16, ids + i);
  }
}

template <class Rank>
void search(const Splitters<Rank>& map, const Rank* HWY_RESTRICT codes, Rank rank_mask,
            std::size_t length, BucketId* HWY_RESTRICT ids) {
  const Ranks<Rank> d;
  const hn::RebindToSigned<Ranks<Rank>> indices;
  const hn::Rebind<BucketId, Ranks<Rank>> d16;
  // The first levels look at every `stride`th splitter, and those fit in a register.
  const std::size_t stride = std::max<std::size_t>(map.count / hn::Lanes(d), 1);
  const int stride_bits = std::countr_zero(stride);
  const auto coarse = hn::GatherIndex(d, &map.ranks[stride - 1],
                                      hn::ShiftLeftSame(hn::Iota(indices, 0), stride_bits));
  for (std::size_t i = 0; i < length; i += hn::Lanes(d)) {
    const auto rank = hn::And(hn::LoadU(d, codes + i), hn::Set(d, rank_mask));
    auto below = hn::Zero(d);
    for (auto step = static_cast<Rank>(map.count / 2); step > 0; step /= 2) {
      const auto probe = hn::Add(below, hn::Set(d, step - 1));
      const auto splitter =
          step >= stride
              ? hn::TableLookupLanes(coarse,
                                     hn::IndicesFromVec(d, hn::ShiftRightSame(probe, stride_bits)))
              : hn::GatherIndex(d, map.ranks.data(), hn::BitCast(indices, probe));
      below = hn::MaskedAddOr(below, hn::Lt(splitter, rank), below, hn::Set(d, step));
    }
    const auto next = hn::GatherIndex(d, map.ranks.data(), hn::BitCast(indices, below));
    const auto bucket = hn::Sub(hn::Add(below, below), hn::VecFromMask(d, hn::Eq(next, rank)));
    hn::StoreU(hn::TruncateTo(d16, bucket), d16, ids + i);
  }
}

}  // namespace
}  // namespace upsweep::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace upsweep::detail {
namespace {

template <class Rank>
void fit(Interpolation<Rank>& map, std::span<const Rank> sample, std::size_t buckets) {
  // Fewer cells would lump too many of a double's exponents together.
  const std::size_t cells =
      std::clamp<std::size_t>(std::bit_floor(sample.size()), 1024, map.kMaxCells);
  map.low = map.high = sample[0];
  for (const Rank rank : sample) {
    map.low = std::min(map.low, rank);
    map.high = std::max(map.high, rank);
  }
  map.scale = std::countl_zero(static_cast<Rank>((map.high - map.low) | 1));
  map.cell_bits = std::countr_zero(cells);
  map.bucket_bits = std::countr_zero(buckets);

  const auto counts = std::span(map.cells).first(cells);
  std::ranges::fill(counts, 0);
  const int cell_shift = std::numeric_limits<Rank>::digits - map.cell_bits;
  for (const Rank rank : sample) ++counts[((rank - map.low) << map.scale) >> cell_shift];

  const auto weight = static_cast<std::uint32_t>(0xffff0000 / sample.size());
  std::uint32_t below = 0;
  for (std::uint32_t& cell : counts) {
    const std::uint32_t through = below + (cell * weight);
    cell = (below & 0xffff0000) | ((through >> 16) - (below >> 16));
    below = through;
  }
}

template <class Rank>
void fit(Splitters<Rank>& map, std::span<Rank> sample, std::size_t buckets) {
  hwy::VQSort(sample.data(), sample.size(), hwy::SortAscending());
  const std::size_t parts = std::min(buckets / 2, map.kMaxCount);
  std::size_t distinct = 0;
  for (std::size_t part = 1; part < parts; ++part) {
    const Rank rank = sample[part * sample.size() / parts];
    if (distinct == 0 || rank != map.ranks[distinct - 1]) map.ranks[distinct++] = rank;
  }
  map.count = std::bit_ceil(distinct + 1);
  std::ranges::fill(std::span(map.ranks).subspan(distinct), std::numeric_limits<Rank>::max());
}

}  // namespace

template <class Rank>
BucketMap<Rank>::BucketMap(std::span<Rank> sample, std::size_t buckets) {
  fit<Rank>(interpolation_, sample, buckets);
  if (spreads(sample)) return;
  interpolates_ = false;
  fit(splitters_, sample, buckets);
}

// Whether the interpolation splits the sample, and leaves little of it in crowded buckets. Copies
// of one key do not crowd a bucket, since they need no sorting.
template <class Rank>
bool BucketMap<Rank>::spreads(std::span<const Rank> sample) const {
  constexpr std::size_t kTrials = 4 * kBatch;
  std::array<Rank, kTrials> ranks;
  std::array<BucketId, kTrials> ids;
  for (std::size_t i = 0; i < kTrials; ++i) ranks[i] = sample[i * sample.size() / kTrials];
  classify(ranks.data(), std::numeric_limits<Rank>::max(), kTrials, ids.data());

  struct Tally {
    Rank first;
    std::uint16_t all;
    std::uint16_t others;
  };
  // There are too few trials to crowd a bucket by chance, even if several share a tally.
  std::array<Tally, kTrials> tallies{};
  for (std::size_t i = 0; i < kTrials; ++i) {
    Tally& tally = tallies[ids[i] % kTrials];
    if (tally.all++ == 0) tally.first = ranks[i];
    tally.others += ranks[i] != tally.first ? 1 : 0;
  }
  const std::size_t tolerable = std::max(4 * kTrials / buckets(), kTrials / 16);
  std::size_t crowding = 0;
  for (const Tally& tally : tallies) {
    if (tally.all > 3 * kTrials / 4) return false;
    if (tally.all > tolerable) crowding += tally.others;
  }
  return crowding < kTrials / 2;
}

template <class Rank>
void BucketMap<Rank>::classify(const Rank* codes, Rank rank_mask, std::size_t length,
                               BucketId* ids) const {
  if (interpolates_) {
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(interpolate<Rank>)
    (interpolation_, codes, rank_mask, length, ids);
  } else {
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(search<Rank>)(splitters_, codes, rank_mask, length, ids);
  }
}

template class BucketMap<std::uint32_t>;
template class BucketMap<std::uint64_t>;

}  // namespace upsweep::detail
#endif
