// A partition kept as tiles, each ordered by bucket on its own. No thread needs another's counts to
// write a tile, and a bucket read from the first tile to the last is in input order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace upsweep::detail {

/// What a run of tiles holds of one bucket.
struct Parcel {
  std::size_t bucket;
  std::size_t first_tile;
  std::size_t end_tile;
  /// Where its records go in the output.
  std::size_t position;
  std::size_t length;
  /// Whether it is all of its bucket.
  bool whole;
};

struct Range {
  std::size_t begin;
  std::size_t length;
};

struct Tiles {
  std::byte* records;
  std::size_t record_bytes;
  /// For each tile, where each of its buckets starts and where the last one ends.
  std::uint32_t* bounds;
  std::size_t count;
  std::size_t tile_length;
  std::size_t buckets;

  [[nodiscard]] std::span<std::uint32_t> bounds_of(std::size_t tile) const {
    return {bounds + (tile * (buckets + 1)), buckets + 1};
  }

  void gather(const Parcel& parcel, void* destination) const;
};

/// The work that follows a partition.
class Parcels {
 public:
  /// After this, `plan` allocates nothing for records that would fill `full_parcels`.
  void reserve(std::size_t buckets, std::size_t full_parcels);

  /// Makes each bucket a parcel, the long ones first. A bucket beyond `max_parcel_length` is cut
  /// into several, and its place in the output, plus `offset`, is added to `oversized`.
  void plan(const Tiles& tiles, std::size_t max_parcel_length, std::size_t offset,
            std::vector<Range>& oversized);

  [[nodiscard]] std::span<const Parcel> all() const { return parcels_; }

 private:
  void cut(const Tiles& tiles, std::size_t bucket, std::size_t max_length);

  std::vector<std::size_t> starts_;
  std::vector<Parcel> parcels_;
};

}  // namespace upsweep::detail
