// Reading a tile's offsets.
#pragma once

#include <cstdint>

#include "spmv/cuda/tiles/format.cuh"

namespace upsweep::detail::tiles {

using PerEntry = std::uint32_t[kLaneEntries];

/// Dynamic shared memory is addressed by byte here, so that one instruction can compute a place.
template <class T>
__device__ T* shared_pointer(unsigned place) {
  return reinterpret_cast<T*>(dynamic_shared_memory<std::byte>() + static_cast<int>(place));
}

/// Sets `places[k]` to `start` plus `kStep` for each of the marks up to the k-th.
template <unsigned kStep>
__device__ void count_up(unsigned marks, unsigned start, PerEntry& places) {
#pragma unroll
  for (unsigned k = 0; k < kLaneEntries; ++k) {
    const unsigned group = k / 4 * 4;
    const unsigned marks_as_bytes = ((marks >> group & 0xf) * 0x00204081) & 0x01010101;
    const unsigned weights = (kStep * 0x01010101) >> (8 * (3 - (k % 4)));
    places[k] = __dp4a(marks_as_bytes, weights, group == 0 ? start : places[group - 1]);
  }
}

template <unsigned kBits, unsigned kScale>
__device__ void unpack(const std::byte* chunk, unsigned start, PerEntry& places) {
  std::uint32_t words[kLaneEntries * kBits / 32];
  load_chunk(reinterpret_cast<const std::uint32_t*>(chunk), words);
#pragma unroll
  for (unsigned k = 0; k < kLaneEntries; ++k) {
    const unsigned shift = k * kBits % 32;
    const std::uint32_t low = words[k * kBits / 32];
    const std::uint32_t high = words[((k * kBits) + kBits - 1) / 32];
    // A dot product picks, scales and adds in one instruction.
    if constexpr (kBits == 8) {
      places[k] = __dp4a(low, kScale << shift, start);
    } else if constexpr (kBits == 16) {
      places[k] = __dp2a_lo(low, kScale << (shift / 2), start);
    } else {
      const std::uint32_t shifted =
          shift + kBits <= 32 ? low >> shift : __funnelshift_r(low, high, shift);
      places[k] = start + ((shifted & (~0U >> (32 - kBits))) * kScale);
    }
  }
}

template <class Offset, unsigned kScale>
__device__ void expand_runs(unsigned payload, unsigned start, PerEntry& places) {
  const unsigned starts = shared_pointer<Marks>(payload)[lane_id()];
  const unsigned before = payload + kRunStartBytes + ((marks_before(starts) - 1) * sizeof(Offset));
  count_up<sizeof(Offset)>(starts, before, places);
#pragma unroll
  for (std::uint32_t& place : places) place = start + (*shared_pointer<Offset>(place) * kScale);
}

/// Sets `places[k]` to `kScale * (c - k)`, modulo 2^32, for the calling lane's k-th column
/// c. `workspace` is the warp's shared memory, which can hold a payload of runs. With `kNarrow`,
/// the offsets have at most 16 bits.
template <unsigned kScale, bool kNarrow>
__device__ void load_places(const Format& format, const Tile& tile, unsigned workspace,
                            PerEntry& places) {
  const std::byte* payload = format.offsets(tile);
  const unsigned start = (tile.base - (kLaneEntries - 1)) * kScale;
  if (tile.runs) {
    const auto* vectors = reinterpret_cast<const uint4*>(payload) + lane_id();
    uint4* copy = shared_pointer<uint4>(workspace) + lane_id();
    const unsigned count = tile.sectors * (kSector / sizeof(uint4));
    uint4 first{};
    if (lane_id() < count) first = __ldcs(vectors);
    if (lane_id() + kWarpSize < count) copy[kWarpSize] = __ldcs(vectors + kWarpSize);
    if (lane_id() < count) *copy = first;
    __syncwarp();
    if (kNarrow || tile.bits == 16) {
      expand_runs<std::uint16_t, kScale>(workspace, start, places);
    } else {
      expand_runs<std::uint32_t, kScale>(workspace, start, places);
    }
    __syncwarp();
  } else if (tile.bits == 12) {
    unpack<12, kScale>(payload, start, places);
  } else if (tile.bits == 8) {
    unpack<8, kScale>(payload, start, places);
  } else if (kNarrow || tile.bits == 16) {
    unpack<16, kScale>(payload, start, places);
  } else if (tile.bits == 20) {
    unpack<20, kScale>(payload, start, places);
  } else if (tile.bits == 24) {
    unpack<24, kScale>(payload, start, places);
  } else {
    unpack<32, kScale>(payload, start, places);
  }
}

}  // namespace upsweep::detail::tiles
