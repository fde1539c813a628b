// One block's merge sort of adjacent segments in shared memory. A segment is cut into runs, which
// threads sort in registers, and then takes part in only as many rounds of merges as it needs.
//
// Every second run descends. Two runs then merge from their outer ends inwards, and a cursor that
// passes the end of its own run meets the other's largest words: no step has to check for that.
#pragma once

#include <bit>
#include <cstdint>

#include "runtime/cuda/launch.cuh"
#include "runtime/cuda/prefetch.cuh"
#include "sort/cuda/segments/network.cuh"
#include "sort/cuda/segments/words.cuh"

namespace upsweep::detail::segments {

/// How often `runs`, at least one, must be merged in pairs to become one.
inline __device__ unsigned merges_for(unsigned runs) { return 32 - __clz(runs - 1); }

/// The whole block calls `load`, then any threads call `add`, then all call `finish`.
template <class Format>
class BlockSort {
  using Word = typename Format::Word;
  using Array = typename Format::Array;
  static constexpr unsigned kThreads = Format::kThreads;
  static constexpr unsigned kCapacity = Format::kCapacity;
  static constexpr unsigned kRun = Format::kRun;
  static constexpr unsigned kMaxRounds = std::bit_width((kCapacity - 1) / kRun);
  /// Segments of one run have no parts, so those just longer have the most.
  static constexpr unsigned kMaxParts = 2 * kCapacity / (kRun + 1);

  /// A thread's work in one round: the run-long part `index` of the segment from `begin` to `end`.
  struct alignas(8) Part {
    std::uint16_t begin;
    std::uint16_t end;
    std::uint16_t index;
    std::uint16_t rounds;
  };

 public:
  struct Shared {
    /// Rounds go to and fro between the two. Each segment's last round writes to the first.
    Array arrays[2];
    /// Those with the most rounds come first, so that the threads at work fill whole warps.
    Part parts[kMaxParts];
    /// Counts the parts by their rounds.
    unsigned part_counts[kMaxRounds + 1];
    unsigned segment_count;
  };

  /// Of `length` elements from `begin`, at most the capacity.
  __device__ BlockSort(Shared& shared, const SortSpec& spec, const SortArrays& arrays,
                       std::uint64_t begin, unsigned length)
      : shared_(shared), spec_(spec), arrays_(arrays), begin_(begin), length_(length) {}

  __device__ void load() const {
    if (threadIdx.x <= kMaxRounds) shared_.part_counts[threadIdx.x] = 0;
    if (threadIdx.x == 0) shared_.segment_count = 0;
    if (Format::kHasOrigins && threadIdx.x == 0) {
      prefetch(arrays_.values, begin_ * spec_.value_bytes, length_ * spec_.value_bytes);
    }
    with_key<Format>(spec_, [&]<class Key>(Key) {
      const Ranking<Key> rank(spec_);
      read<Key>(arrays_.keys,
                [&](unsigned i, Key key) { sorted().at(i).set(Format::word(rank(key), i)); });
    });
    __syncthreads();
  }

  /// Has the loaded elements from `begin` to `end` sorted.
  __device__ void add(unsigned begin, unsigned end) const {
    const unsigned length = end - begin;
    if (length > kRun) {
      const unsigned runs = (length + kRun - 1) / kRun;
      const unsigned rounds = merges_for(runs);
      const unsigned before = atomicAdd(shared_.part_counts + rounds, runs);
      added()[atomicAdd(&shared_.segment_count, 1)] = {
          static_cast<std::uint16_t>(begin), static_cast<std::uint16_t>(end),
          static_cast<std::uint16_t>(before), static_cast<std::uint16_t>(rounds)};
    } else if (length > 1) {
      sort_run(begin, length, sorted(), false);
    }
  }

  /// Writes all loaded elements to the outputs.
  __device__ void finish() const {
    __syncthreads();
    if (shared_.segment_count > 0) sort_parts();
    with_key<Format>(spec_, [&]<class Key>(Key) {
      if constexpr (Format::kHasOrigins) {
        if (!spec_.whole_keys()) return permute<Key>(arrays_.keys, arrays_.sorted_keys);
      }
      const KeyOrder<Key> order = Ranking<Key>(spec_).order;
      write<Key>(arrays_.sorted_keys, [&](unsigned i) {
        return order.decode(static_cast<Key>(Format::rank(sorted().at(i).get())));
      });
    });
    if constexpr (Format::kHasOrigins) {
      with_value(spec_, [&]<class Value>(Value) {
        permute<Value>(arrays_.values, arrays_.sorted_values);
      });
    }
  }

 private:
  __device__ Array& sorted() const { return shared_.arrays[0]; }

  /// The second array serves other ends before and after the merges.
  template <class T>
  __device__ T* idle() const {
    return reinterpret_cast<T*>(shared_.arrays + 1);
  }

  /// The segments of several runs. `index` counts the earlier parts with as many rounds.
  __device__ Part* added() const { return idle<Part>(); }

  __device__ unsigned parts_with_more_than(unsigned rounds) const {
    unsigned parts = 0;
#pragma unroll
    for (unsigned r = 1; r <= kMaxRounds; ++r) parts += r > rounds ? shared_.part_counts[r] : 0;
    return parts;
  }

  __device__ void sort_parts() const {
    for (unsigned s = threadIdx.x; s < shared_.segment_count; s += kThreads) {
      Part part = added()[s];
      Part* parts = shared_.parts + parts_with_more_than(part.rounds) + part.index;
      for (part.index = 0; part.begin + (part.index * kRun) < part.end; ++part.index) {
        parts[part.index] = part;
      }
    }
    unsigned count = parts_with_more_than(0);
    __syncthreads();
    for (unsigned p = threadIdx.x; p < count; p += kThreads) {
      const Part part = shared_.parts[p];
      const unsigned first = part.begin + (part.index * kRun);
      sort_run(first, min(kRun, part.end - first), shared_.arrays[part.rounds % 2],
               part.index % 2 == 1);
    }
    __syncthreads();
    for (unsigned round = 0; count > 0; count -= shared_.part_counts[++round]) {
      for (unsigned p = threadIdx.x; p < count; p += kThreads) merge(shared_.parts[p], round);
      __syncthreads();
    }
  }

  __device__ void sort_run(unsigned first, unsigned length, Array& to, bool descending) const {
    const auto from = sorted().at(first);
    Word words[kRun];
#pragma unroll
    for (unsigned k = 0; k < kRun; ++k)
      words[k] = k < length ? (from + k).get() : Format::highest();
    sort_registers(words);
    auto out = to.at(descending ? first + length - 1 : first);
    const int step = descending ? -1 : 1;
#pragma unroll
    for (unsigned k = 0; k < kRun; ++k, out = out + step) {
      if (k < length) out.set(words[k]);
    }
  }

  __device__ void merge(const Part part, unsigned round) const {
    const unsigned side = (part.rounds - round) % 2;
    Array& from = shared_.arrays[side];
    Array& to = shared_.arrays[1 - side];
    const unsigned run = kRun << round;
    const unsigned pair = part.index >> (round + 1);
    const unsigned begin = part.begin + (2 * pair * run);
    const unsigned end = min(begin + (2 * run), unsigned{part.end});
    const unsigned middle = min(begin + run, end);
    const unsigned first = part.begin + (part.index * kRun);
    const unsigned done = first - begin;
    const unsigned left = end - first;

    // Earlier parts leave `left` adjacent words, from `up` to `down`.
    const unsigned start =
        first_failing(max(begin + left, middle) - left, min(first, middle),
                      [&](unsigned i) { return from.at(i).get() < from.at(i + left).get(); });
    auto up = from.at(start);
    auto down = from.at(start + left - 1);
    const bool descending = pair % 2 == 1;
    auto out = to.at(descending ? end - 1 - done : first);
    const int step = descending ? -1 : 1;
    Word rising = up.get();
    Word falling = down.get();
#pragma unroll
    for (unsigned k = 1; k <= kRun; ++k, out = out + step) {
      const bool takes_falling = falling < rising;
      out.set(takes_falling ? falling : rising);
      if (k == kRun || k == left) break;
      if (takes_falling) {
        down = down + (-1);
        falling = down.get();
      }
      if (!takes_falling) {
        up = up + 1;
        rising = up.get();
      }
    }
  }

  /// Calls `take(i, element)` for each element, and for some positions past them.
  template <class T, class Take>
  __device__ void read(const void* array, Take take) const {
    constexpr unsigned kUsual = (Format::kStretch / kThreads) + 1;
    const T* from = static_cast<const T*>(array) + begin_;
    read_rows<0, kUsual>(from, take);
    if (length_ > kUsual * kThreads) read_rows<kUsual, ceil_div(kCapacity, kThreads)>(from, take);
  }

  /// A row has an element for each thread. All the reads are in flight at once.
  template <unsigned First, unsigned End, class T, class Take>
  __device__ void read_rows(const T* from, Take take) const {
    const T* own = from + threadIdx.x;
    const int left = static_cast<int>(length_ - threadIdx.x);
    T elements[End - First];
#pragma unroll
    for (unsigned row = First; row < End; ++row) {
      elements[row - First] = static_cast<int>(row * kThreads) < left ? own[row * kThreads] : T{};
    }
#pragma unroll
    for (unsigned row = First; row < End; ++row) {
      const unsigned i = threadIdx.x + (row * kThreads);
      if ((row + 1) * kThreads <= kCapacity || i < kCapacity) take(i, elements[row - First]);
    }
  }

  /// Writes each `element(i)`, so that warps cover whole cache lines.
  template <class T, class Element>
  __device__ void write(void* array, Element element) const {
    T* to = static_cast<T*>(array) + begin_;
    const auto skew = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(to) / sizeof(T));
    unsigned i = threadIdx.x - (skew % kWarpSize);
    if (i < length_) to[i] = element(i);
#pragma unroll 4
    for (i += kThreads; i < length_; i += kThreads) to[i] = element(i);
  }

  template <class T>
  __device__ void permute(const void* from, void* to) const {
    read<T>(from, [&](unsigned i, T element) { idle<T>()[i] = element; });
    __syncthreads();
    write<T>(to, [&](unsigned i) { return idle<T>()[Format::origin(sorted().at(i).get())]; });
    __syncthreads();
  }

  Shared& shared_;
  const SortSpec& spec_;
  const SortArrays& arrays_;
  std::uint64_t begin_;
  unsigned length_;
};

}  // namespace upsweep::detail::segments
