// A matrix's values on a GPU, in the fewest bytes that lose nothing. They lie in chunks, and the
// layout says which entry is where.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include "runtime/dispatch.hpp"
#include "spmv/csr.hpp"
#include "spmv/cuda/chunk.cuh"
#include "spmv/cuda/lane_order.cuh"

namespace upsweep::detail {

enum class ValueCoding : std::uint8_t {
  plain,
  /// Doubles that are floats.
  narrowed,
  /// A byte each, which indexes the dictionary.
  coded,
  /// Nothing is stored but the dictionary.
  constant,
};

/// Values as bits, for the kernels that write and read them once.
struct ValueSlots {
  void* stored;
  const void* dictionary;
  unsigned words;
  unsigned word_bytes;
  unsigned stored_bytes;
  unsigned per_lane;

  [[nodiscard]] __device__ std::size_t slot(std::size_t chunk, unsigned lane, unsigned k) const {
    return (chunk * kWarpSize * per_lane) +
           place_in_chunk(lane, k, vector_length(per_lane, max(stored_bytes, 1U)));
  }

  /// Stores `values[entry]`.
  __device__ void put(std::size_t slot, const void* values, std::size_t entry) const {
    const std::uint64_t word = read(values, entry, word_bytes);
    if (stored_bytes == word_bytes) {
      write(stored, slot, word_bytes, word);
    } else if (stored_bytes == 4) {
      static_cast<float*>(stored)[slot] = static_cast<float>(std::bit_cast<double>(word));
    } else if (stored_bytes == 1) {
      static_cast<std::uint8_t*>(stored)[slot] = first_failing(
          0U, words, [&](unsigned code) { return read(dictionary, code, word_bytes) < word; });
    }
  }

  /// Sets `values[entry]`. If nothing is stored, that is the dictionary's word `constant`.
  __device__ void get(std::size_t slot, unsigned constant, void* values, std::size_t entry) const {
    std::uint64_t word = 0;
    if (stored_bytes == word_bytes) {
      word = read(stored, slot, word_bytes);
    } else if (stored_bytes == 4) {
      word = std::bit_cast<std::uint64_t>(double{static_cast<const float*>(stored)[slot]});
    } else {
      const unsigned code = stored_bytes == 1 ? static_cast<std::uint8_t*>(stored)[slot] : constant;
      word = read(dictionary, code, word_bytes);
    }
    write(values, entry, word_bytes, word);
  }

  __device__ static std::uint64_t read(const void* array, std::size_t i, unsigned bytes) {
    return bytes == 8 ? static_cast<const std::uint64_t*>(array)[i]
                      : static_cast<const std::uint32_t*>(array)[i];
  }

  __device__ static void write(void* array, std::size_t i, unsigned bytes, std::uint64_t word) {
    if (bytes == 8) {
      static_cast<std::uint64_t*>(array)[i] = word;
    } else {
      static_cast<std::uint32_t*>(array)[i] = static_cast<std::uint32_t>(word);
    }
  }
};

/// All the banks of shared memory, once.
inline constexpr unsigned kBankRowBytes = 128;

/// The most that one copy of a dictionary takes.
inline constexpr std::size_t kOneDictionaryBytes = 256 * sizeof(double);

/// What a multiplying kernel is told about the values.
struct ValueSource {
  const void* stored;
  const void* dictionary;
  unsigned words;
  /// Shared memory holds 2^copy_shift of each word, so that lanes do not meet in a bank.
  /// The copies are one, or whole vectors.
  unsigned copy_shift;
};

/// Stands for the stored type of `ValueCoding::constant`.
struct Nothing {};

template <class T, class Stored>
inline constexpr ValueCoding coding_of =
    std::is_same_v<Stored, T>              ? ValueCoding::plain
    : std::is_same_v<Stored, float>        ? ValueCoding::narrowed
    : std::is_same_v<Stored, std::uint8_t> ? ValueCoding::coded
                                           : ValueCoding::constant;

/// Calls `visitor`, a lambda of the form `[&]<class Stored>() { ... }`.
template <class T, class Visitor>
decltype(auto) with_stored_type(ValueCoding coding, Visitor&& visitor) {
  if constexpr (std::is_same_v<T, double>) {
    if (coding == ValueCoding::narrowed) return visitor.template operator()<float>();
  }
  if (coding == ValueCoding::coded) return visitor.template operator()<std::uint8_t>();
  if (coding == ValueCoding::constant) return visitor.template operator()<Nothing>();
  return visitor.template operator()<T>();
}

/// Reads and decodes values for one thread of a multiplying kernel.
template <class T, class Stored, unsigned kPerLane>
class ValueReader {
 public:
  static constexpr bool kCoded = std::is_same_v<Stored, std::uint8_t>;
  static constexpr bool kConstant = std::is_same_v<Stored, Nothing>;
  static constexpr unsigned kChunkBytes = kConstant ? 0 : kWarpSize * kPerLane * sizeof(Stored);

  struct Share {
    std::conditional_t<kCoded, std::uint32_t[kPerLane / 4], Stored[kPerLane]> elements;
  };

  /// The dictionary lies at the byte `place` of the dynamic shared memory.
  __device__ ValueReader(const ValueSource& source, unsigned place, unsigned lane)
      : stored_(static_cast<const std::byte*>(source.stored) + (lane * kVectorBytes)),
        table_(place + ((lane & ((1U << source.copy_shift) - 1)) * sizeof(T))),
        pitch_(sizeof(T) << source.copy_shift) {}

  /// The whole block calls this, and if `kCoded` then meets at a barrier.
  __device__ static void copy_dictionary(const ValueSource& source, unsigned place) {
    if constexpr (kCoded) {
      constexpr unsigned kVector = sizeof(uint4) / sizeof(T);
      struct alignas(uint4) Vector {
        T copies[kVector];
      };
      T* shared = reinterpret_cast<T*>(dynamic_shared_memory<std::byte>() + place);
      const unsigned copies = 1U << source.copy_shift;
      const unsigned pitch = copies * sizeof(T);
      for (unsigned code = threadIdx.x; code < source.words; code += blockDim.x) {
        const T word = __ldg(static_cast<const T*>(source.dictionary) + code);
        if (copies == 1) shared[code] = word;
        Vector vector;
        for (T& copy : vector.copies) copy = word;
#pragma unroll 1
        for (unsigned i = 0; i + kVector <= copies; i += kVector) {
          // Each lane in its own banks.
          const unsigned at =
              (code * copies) + (((code * pitch / kBankRowBytes * kVector) + i) & (copies - 1));
          *reinterpret_cast<Vector*>(shared + at) = vector;
        }
      }
    }
  }

  [[nodiscard]] __device__ Share load(std::size_t chunk) const {
    Share share{};
    if constexpr (!kConstant) {
      using Element = std::remove_extent_t<decltype(share.elements)>;
      load_chunk<Reuse::none>(reinterpret_cast<const Element*>(stored_ + (chunk * kChunkBytes)),
                              share.elements);
    }
    return share;
  }

  /// `constant` is the answer if nothing is stored.
  [[nodiscard]] __device__ T value(const Share& share, unsigned k, T constant) const {
    if constexpr (kConstant) {
      return constant;
    } else if constexpr (kCoded) {
      // A dot product picks, scales and adds in one instruction.
      const unsigned place = __dp4a(share.elements[k / 4], pitch_ << (8 * (k % 4)), table_);
      return *reinterpret_cast<const T*>(dynamic_shared_memory<std::byte>() +
                                         static_cast<int>(place));
    } else {
      return share.elements[k];
    }
  }

 private:
  static constexpr unsigned kVectorBytes = vector_length(kPerLane, sizeof(Stored)) * sizeof(Stored);

  /// The lane's first vector.
  const std::byte* stored_;
  unsigned table_;
  unsigned pitch_;
};

/// How to store some values.
struct ValueChoice {
  /// Waits for the GPU. The dictionary has at most `most_words`.
  static ValueChoice of(Queue& queue, ConstSpan values, int most_words = 256);

  ValueCoding coding = ValueCoding::plain;
  /// The dictionary, as bits. If there are codes, it ascends.
  std::vector<std::uint64_t> words = {};
};

/// The memory of the values.
class ValueStore {
 public:
  ValueStore() = default;
  /// The chunks before `full_chunks` are left unwritten; the others hold zeros.
  ValueStore(Queue& queue, Type type, ValueChoice choice, unsigned per_lane, std::size_t chunks,
             std::size_t full_chunks);

  [[nodiscard]] ValueCoding coding() const { return choice_.coding; }
  [[nodiscard]] std::size_t words() const { return choice_.words.size(); }
  [[nodiscard]] std::size_t bytes() const { return stored_.length() + dictionary_.span().bytes(); }
  [[nodiscard]] std::string describe() const;
  [[nodiscard]] const ValueSlots& slots() const { return slots_; }

  template <class T>
  [[nodiscard]] T word(std::size_t code) const {
    return code < words() ? std::bit_cast<T>(static_cast<Bits<sizeof(T)>>(choice_.words[code]))
                          : T{};
  }

  // For a layout whose lanes have adjacent entries.
  void put_by_lane(Queue& queue, const void* values, std::size_t entries, LaneOrder order) const;
  void get_by_lane(Queue& queue, void* values, std::size_t entries, LaneOrder order) const;

  /// With as many copies of the dictionary as help, and as fit in `shared_bytes`; but at least one.
  [[nodiscard]] ValueSource source(std::size_t shared_bytes) const;
  [[nodiscard]] std::size_t shared_bytes(const ValueSource& source) const;

 private:
  ValueChoice choice_;
  Array stored_;
  Array dictionary_;
  ValueSlots slots_{};
};

}  // namespace upsweep::detail
