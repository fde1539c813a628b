#include "sort/cpu/heavy_keys.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <atomic>
#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sort/cpu/heavy_keys.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace upsweep::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Adds to `copies` for each of `heavy`, and returns how many keys it has written to `others`,
/// which has room for all.
template <class Key>
std::size_t sift(std::span<const Key> keys, std::span<const Key> heavy,
                 std::size_t* HWY_RESTRICT copies, Key* HWY_RESTRICT others) {
  const hn::CappedTag<Key, 16> d;
  std::size_t kept = 0;
  for (; keys.size() >= hn::Lanes(d); keys = keys.subspan(hn::Lanes(d))) {
    const auto lanes = hn::LoadU(d, keys.data());
    auto counted = hn::MaskFalse(d);
    for (std::size_t k = 0; k < heavy.size(); ++k) {
      const auto equal = hn::Eq(lanes, hn::Set(d, heavy[k]));
      copies[k] += hn::CountTrue(d, equal);
      counted = hn::Or(counted, equal);
    }
    hn::StoreU(hn::CompressNot(lanes, counted), d, others + kept);
    kept += hn::Lanes(d) - hn::CountTrue(d, counted);
  }
  std::ranges::copy(keys, others + kept);
  return kept + keys.size();
}

}  // namespace
}  // namespace upsweep::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace upsweep::detail {
namespace {

constexpr std::size_t kPieceLength = 32 * kKiB;

}  // namespace

template <class Key>
HeavyKeys<Key>::HeavyKeys(const KeyCodec<Key>& codec, std::span<Key> sample) : codec_(codec) {
  hwy::VQSort(sample.data(), sample.size(), hwy::SortAscending());
  std::size_t covered = 0;
  for (auto run = std::adjacent_find(sample.begin(), sample.end());
       run != sample.end() && size_ < kMaxCount;) {
    const auto end = std::upper_bound(run, sample.end(), *run);
    keys_[size_++] = codec.order.decode(*run);
    covered += end - run;
    run = std::adjacent_find(end, sample.end());
  }
  if (covered < 3 * sample.size() / 4) size_ = 0;
}

template <class Key>
std::optional<std::span<Key>> HeavyKeys<Key>::count(const Columns& source, std::span<Key> room) {
  if (size_ == 0) return std::nullopt;
  HWY_EXPORT_T(table, sift<Key>);
  std::atomic<std::size_t> taken = 0;
  for_ranges_in_windows(
      source, Access::read, source.length, kPieceLength, pool_threads(),
      [&](const ColumnWindow& window, std::size_t begin, std::size_t end, int /*thread*/) {
        std::array<std::size_t, kMaxCount> copies{};
        std::array<Key, 2 * kKiB> others;
        for (; begin < end && taken <= room.size(); begin += others.size()) {
          const std::size_t kept = HWY_DYNAMIC_DISPATCH_T(table)(
              {window.keys<Key>(begin), std::min(others.size(), end - begin)},
              {keys_.data(), size_}, copies.data(), others.data());
          if (kept == 0) continue;
          const std::size_t place = taken.fetch_add(kept);
          if (place + kept <= room.size()) std::copy_n(others.begin(), kept, &room[place]);
        }
        for (std::size_t k = 0; k < size_; ++k) std::atomic_ref(copies_[k]) += copies[k];
      });
  if (taken > room.size()) return std::nullopt;
  return room.first(taken);
}

template <class Key>
void HeavyKeys<Key>::write(std::span<const Key> sorted_others, const Columns& target) const {
  // The output alternates between a stretch of the others and the copies of a heavy key.
  std::array<std::span<const Key>, kMaxCount + 1> stretches;
  for (std::size_t k = 0; k < size_; ++k) {
    const auto end = std::ranges::lower_bound(sorted_others, codec_.rank_of(keys_[k]), {},
                                              [&](Key key) { return codec_.rank_of(key); });
    stretches[k] = {sorted_others.begin(), end};
    sorted_others = {end, sorted_others.end()};
  }
  stretches[size_] = sorted_others;

  for_ranges_in_windows(
      target, Access::write, target.length, kPieceLength, pool_threads(),
      [&](const ColumnWindow& window, std::size_t begin, std::size_t end, int /*thread*/) {
        const auto in_piece = [&](std::size_t at) { return std::clamp(at, begin, end); };
        for (std::size_t k = 0, at = 0; k <= size_; ++k) {
          const std::size_t from = in_piece(at);
          const std::size_t to = in_piece(at + stretches[k].size());
          if (from < to) std::copy_n(&stretches[k][from - at], to - from, window.keys<Key>(from));
          if (k == size_) break;
          at += stretches[k].size() + copies_[k];
          std::fill(window.keys<Key>(to), window.keys<Key>(in_piece(at)), keys_[k]);
        }
      });
}

template class HeavyKeys<std::uint32_t>;
template class HeavyKeys<std::uint64_t>;

}  // namespace upsweep::detail
#endif
