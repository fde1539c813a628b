// Reading a tile's offsets.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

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

/// The calling lane's first words of a payload, which are all of them for up to 16 bits an offset.
struct Front {
  __device__ void load(const Format& format, const Tile& tile, unsigned lane) {
    *this = {};
    for_each_vector(tile, [&]<class Vector>(unsigned begin, Vector& vector) {
      vector = __ldcs(reinterpret_cast<const Vector*>(format.offsets(tile) + begin) + lane);
    });
  }

  /// Calls `body` for each vector that the payload has in some lane, with lane 0's place in bytes.
  template <class Body>
  __device__ void for_each_vector(const Tile& tile, const Body& body) {
    const auto visit = [&](unsigned word, auto& vector) {
      const unsigned begin = place_of_word(0, word) * sizeof(std::uint32_t);
      if (word == 0 || tile.sectors > begin / kSector) body(begin, vector);
    };
    visit(0, first);
    visit(4, second);
    visit(6, third);
  }

  uint4 first{};
  uint2 second{};
  uint2 third{};
};
static_assert(sizeof(Front) == kFrontWords * sizeof(std::uint32_t));

/// Offsets follow one another in a lane's words. Those of 12 bits are their low bytes, and then
/// their high nibbles in the order 0, 4, 1, 5, 2, 6, 3, 7, 8, 12 and so on.
template <unsigned kBits, unsigned kScale>
__device__ void unpack(const Front& front, const std::byte* payload, unsigned start,
                       PerEntry& places) {
  std::uint32_t words[kLaneEntries];
  memcpy(words, &front, sizeof(front));
#pragma unroll
  for (unsigned word = kFrontWords; word < kLaneEntries * kBits / 32; word += 2) {
    const uint2 pair =
        __ldcs(reinterpret_cast<const uint2*>(payload) + (place_of_word(0, word) / 2) + lane_id());
    memcpy(words + word, &pair, sizeof(pair));
  }
#pragma unroll
  for (unsigned k = 0; k < kLaneEntries; ++k) {
    const unsigned shift = k * kBits % 32;
    const std::uint32_t low = words[k * kBits / 32];
    const std::uint32_t high = words[((k * kBits) + kBits - 1) / 32];
    // A dot product picks, scales and adds in one instruction.
    if constexpr (kBits == 8) {
      places[k] = __dp4a(low, kScale << shift, start);
    } else if constexpr (kBits == 12) {
      const std::uint32_t nibbles = words[4 + (k / 8)] >> (k & 4) & 0x0f0f0f0f;
      const std::uint32_t pair = __byte_perm(words[k / 4], nibbles, k % 4 < 2 ? 0x5140 : 0x7362);
      places[k] = __dp2a_lo(pair, kScale << (8 * (k % 2)), start);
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
__device__ void find_places(const Format& format, const Tile& tile, Front front, unsigned workspace,
                            PerEntry& places) {
  const std::byte* payload = format.offsets(tile);
  const unsigned start = (tile.base - (kLaneEntries - 1)) * kScale;
  if (tile.runs) {
    front.for_each_vector(tile, [&]<class Vector>(unsigned begin, Vector& vector) {
      shared_pointer<Vector>(workspace + begin)[lane_id()] = vector;
    });
    __syncwarp();
    if (kNarrow || tile.nibbles == 4) {
      expand_runs<std::uint16_t, kScale>(workspace, start, places);
    } else {
      expand_runs<std::uint32_t, kScale>(workspace, start, places);
    }
    __syncwarp();
  } else if (tile.nibbles == 3) {
    unpack<12, kScale>(front, payload, start, places);
  } else if (tile.nibbles == 2) {
    unpack<8, kScale>(front, payload, start, places);
  } else if (kNarrow || tile.nibbles == 4) {
    unpack<16, kScale>(front, payload, start, places);
  } else if (tile.nibbles == 5) {
    unpack<20, kScale>(front, payload, start, places);
  } else if (tile.nibbles == 6) {
    unpack<24, kScale>(front, payload, start, places);
  } else {
    unpack<32, kScale>(front, payload, start, places);
  }
}

}  // namespace upsweep::detail::tiles
