#include "sort/cpu/tiles.hpp"

#include <algorithm>
#include <functional>

namespace upsweep::detail {
namespace {

/// An oversized bucket is only copied, and is cut finely so that all threads share in that.
constexpr std::size_t kCutsPerParcel = 4;

std::span<const std::byte> fragment(const Tiles& tiles, std::size_t tile, std::size_t bucket) {
  const std::uint32_t* bound = &tiles.bounds_of(tile)[bucket];
  return {tiles.records + (((tile * tiles.tile_length) + bound[0]) * tiles.record_bytes),
          (bound[1] - bound[0]) * tiles.record_bytes};
}

}  // namespace

void Tiles::gather(const Parcel& parcel, void* destination) const {
  // The fragments are too short and far apart for the processor to foresee.
  constexpr std::size_t kAhead = 6;
  constexpr std::size_t kLine = 64;
  auto* out = static_cast<std::byte*>(destination);
  for (std::size_t tile = parcel.first_tile; tile < parcel.end_tile + kAhead; ++tile) {
    if (tile + kAhead < parcel.end_tile)
      __builtin_prefetch(&bounds_of(tile + kAhead)[parcel.bucket]);
    if (tile < parcel.end_tile) {
      const auto coming = fragment(*this, tile, parcel.bucket);
      for (std::size_t at = 0; at < std::min(coming.size(), 16 * kLine); at += kLine) {
        __builtin_prefetch(&coming[at]);
      }
      if (!coming.empty()) __builtin_prefetch(&coming.back());
    }
    if (tile >= parcel.first_tile + kAhead) {
      out = std::ranges::copy(fragment(*this, tile - kAhead, parcel.bucket), out).out;
    }
  }
}

void Parcels::reserve(std::size_t buckets, std::size_t full_parcels) {
  starts_.reserve(buckets + 1);
  // Two successive cuts together exceed their limit.
  parcels_.reserve(buckets + (2 * kCutsPerParcel * full_parcels));
}

void Parcels::plan(const Tiles& tiles, std::size_t max_parcel_length, std::size_t offset,
                   std::vector<Range>& oversized) {
  starts_.assign(tiles.buckets + 1, 0);
  for (std::size_t tile = 0; tile < tiles.count; ++tile) {
    std::ranges::transform(starts_, tiles.bounds_of(tile), starts_.begin(), std::plus());
  }
  parcels_.clear();
  for (std::size_t bucket = 0; bucket < tiles.buckets; ++bucket) {
    const std::size_t length = starts_[bucket + 1] - starts_[bucket];
    if (length > max_parcel_length) {
      // One bucket gets everything only if another thread has changed the keys since they were
      // sampled. Their order is then unspecified, but the sort must end.
      if (length < starts_.back()) oversized.push_back({offset + starts_[bucket], length});
      cut(tiles, bucket, max_parcel_length / kCutsPerParcel);
    } else if (length > 0) {
      parcels_.push_back({bucket, 0, tiles.count, starts_[bucket], length, true});
    }
  }
  const std::size_t usual = 2 * starts_.back() / tiles.buckets;
  const auto short_ones =
      std::ranges::partition(parcels_, [&](const Parcel& parcel) { return parcel.length > usual; });
  std::ranges::sort(parcels_.begin(), short_ones.begin(), std::greater(), &Parcel::length);
}

// A parcel exceeds `max_length` only if it is a single fragment.
void Parcels::cut(const Tiles& tiles, std::size_t bucket, std::size_t max_length) {
  Parcel parcel{bucket, 0, 0, starts_[bucket], 0, false};
  for (std::size_t tile = 0; tile < tiles.count; ++tile) {
    const std::size_t length = tiles.bounds_of(tile)[bucket + 1] - tiles.bounds_of(tile)[bucket];
    if (length > 0 && parcel.length > 0 && parcel.length + length > max_length) {
      parcels_.push_back(parcel);
      parcel = {bucket, tile, tile, parcel.position + parcel.length, 0, false};
    }
    parcel.end_tile = tile + 1;
    parcel.length += length;
  }
  parcels_.push_back(parcel);
}

}  // namespace upsweep::detail
