#include "sort/cpu/heavy_keys.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "runtime/sample.hpp"
#include "sort/cpu/geometry.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sort/cpu/heavy_keys.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h
#include <hwy/highway.h>

#include <hwy/contrib/algo/copy-inl.h>

HWY_BEFORE_NAMESPACE();
namespace upsweep::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class Key>
HWY_INLINE std::size_t copies_of(Key key, std::span<const Key> keys) {
  const hn::ScalableTag<Key> d;
  const auto wanted = hn::Set(d, key);
  std::size_t copies = 0;
  const std::size_t lanes = hn::Lanes(d);
  const std::size_t whole = keys.size() / lanes * lanes;
  HWY_UNROLL(4)
  for (std::size_t i = 0; i < whole; i += lanes) {
    copies += hn::CountTrue(d, hn::Eq(hn::LoadU(d, keys.data() + i), wanted));
  }
  const auto rest = hn::LoadNOr(hn::Not(wanted), d, keys.data() + whole, keys.size() - whole);
  return copies + hn::CountTrue(d, hn::Eq(rest, wanted));
}

/// Shortens `heavy` to the keys that it finds to repeat in `sample`, and returns how much of the
/// sample they make up. It stops once the rest seem not to repeat.
template <class Key>
std::size_t find_repeated(std::span<const Key> sample, std::span<Key>& heavy) {
  std::size_t found = 0;
  std::size_t covered = 0;
  std::size_t singles = 0;
  for (const Key key : sample) {
    if (std::find(heavy.data(), heavy.data() + found, key) != heavy.data() + found) continue;
    if (const std::size_t copies = copies_of(key, sample); copies > 1) {
      heavy[found++] = key;
      covered += copies;
    } else if (++singles > 4 + (covered / 8) || covered > sample.size() * 3 / 4) {
      break;
    }
    if (found == heavy.size() || covered + singles == sample.size()) break;
  }
  heavy = heavy.first(found);
  return covered;
}

/// Adds to `copies` for each of `heavy`, and returns how many keys it has written to `others`,
/// which has room for all.
template <class Key>
std::size_t sift(std::span<const Key> keys, std::span<const Key> heavy, std::size_t* copies,
                 Key* others) {
  std::size_t counted = 0;
  for (const Key key : heavy) {
    const std::size_t count = copies_of(key, keys);
    *copies++ += count;
    counted += count;
  }
  if (counted == keys.size()) return 0;
  const auto is_other = [heavy](auto d, auto some) HWY_ATTR {
    auto other = hn::Ne(some, hn::Set(d, heavy[0]));
    for (const Key key : heavy.subspan(1)) other = hn::MaskedNe(other, some, hn::Set(d, key));
    return other;
  };
  return hn::CopyIf(hn::ScalableTag<Key>(), keys.data(), keys.size(), others, is_other) - others;
}

template <class Key>
void fill(std::span<Key> keys, Key key) {
  hn::Fill(hn::ScalableTag<Key>(), key, keys.size(), keys.data());
}

}  // namespace
}  // namespace upsweep::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace upsweep::detail {
namespace {

constexpr std::size_t kSampleLength = 128;

template <class Key>
std::array<Key, kSampleLength> fair_sample(const Key* keys, std::size_t length) {
  std::array<Key, kSampleLength> sample;
  const Sample places{.length = length, .stretch = length / kSampleLength, .seed = 0};
  for (std::size_t i = 0; i < kSampleLength; ++i) sample[i] = keys[places.position(i)];
  return sample;
}

}  // namespace

template <class Key>
bool HeavyKeys<Key>::find(std::size_t room) {
  const std::size_t length = source_.length;
  const std::size_t must_cover =
      room >= length ? 0 : std::min(kSampleLength, (kSampleLength * (length - room) / length) + 8);
  HWY_EXPORT_T(table, find_repeated<Key>);
  const auto pays_in = [&](const Key* sample) {
    std::span<Key> heavy = keys_;
    const std::size_t covered = HWY_DYNAMIC_DISPATCH_T(table)({sample, kSampleLength}, heavy);
    size_ = heavy.size();
    // Each heavy key costs a comparison with every key.
    return size_ <= most_ && covered >= std::max(must_cover, (kSampleLength / 8) + (3 * size_));
  };
  const ColumnWindow window(source_, Access::read);
  const Key* keys = window.keys<Key>();
  // Neighbours are quicker to read than a fair sample, and short input loses little if they
  // mislead.
  if (length < 16 * kKiB && !pays_in(keys + (length / 2))) return false;
  if (length >= 4 * kKiB && !pays_in(fair_sample(keys, length).data())) return false;
  codec_.encode(keys_.data(), size_, keys_.data());
  hwy::VQSort(keys_.data(), size_, hwy::SortAscending());
  codec_.decode(keys_.data(), size_, keys_.data());
  return true;
}

template <class Key>
std::optional<std::span<Key>> HeavyKeys<Key>::count(std::span<Key> room) {
  if (source_.length < kLeastLength || !find(room.size())) return std::nullopt;
  HWY_EXPORT_T(table, sift<Key>);
  copies_ = {};
  std::atomic<std::size_t> taken = 0;
  for_ranges_in_windows(
      source_, Access::read, source_.length, Geometry::piece_length(source_), pool_threads(),
      [&](const ColumnWindow& window, std::size_t begin, std::size_t end, int /*thread*/) {
        std::array<std::size_t, kMaxCount> copies{};
        std::array<Key, 8 * kKiB / sizeof(Key)> others;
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

  HWY_EXPORT_T(table, fill<Key>);
  for_ranges_in_windows(
      target, Access::write, target.length, Geometry::piece_length(target), pool_threads(),
      [&](const ColumnWindow& window, std::size_t begin, std::size_t end, int /*thread*/) {
        const auto in_piece = [&](std::size_t at) { return std::clamp(at, begin, end); };
        for (std::size_t k = 0, at = 0; k <= size_; ++k) {
          const std::size_t from = in_piece(at);
          const std::size_t to = in_piece(at + stretches[k].size());
          if (from < to) std::copy_n(&stretches[k][from - at], to - from, window.keys<Key>(from));
          if (k == size_) break;
          at += stretches[k].size() + copies_[k];
          HWY_DYNAMIC_DISPATCH_T(table)({window.keys<Key>(to), window.keys<Key>(in_piece(at))},
                                        keys_[k]);
        }
      });
}

template class HeavyKeys<std::uint16_t>;
template class HeavyKeys<std::uint32_t>;
template class HeavyKeys<std::uint64_t>;

}  // namespace upsweep::detail
#endif
