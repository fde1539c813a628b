// Work goes by lines of 64 bytes of values. A line is scanned by halves: each half by itself, then
// the lower half's total into the upper. That order is the same in one wide vector as in several
// narrow ones, so every processor rounds alike.
#include "scan/cpu/kernels.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "scan/cpu/targets.hpp"
#include "scan/operators.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scan/cpu/kernels.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h
#include <hwy/highway.h>

#include "scan/cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace upsweep::detail::HWY_NAMESPACE {
namespace {

/// The input of a widening scan. No operator has signed elements.
using Narrow = std::int32_t;

/// An operator of operators.hpp, on vectors.
template <class Operator>
struct Lanes {
  using T = typename Operator::Element;
  using Value = typename Operator::Value;
  static constexpr std::size_t kLine = 64 / sizeof(Value);
  using D = hn::CappedTag<Value, kLine>;
  using V = hn::Vec<D>;
  static constexpr std::size_t kCount = hn::MaxLanes(D());
  static constexpr bool kIsGreatest = std::is_same_v<Operator, Greatest<T>>;

  Operator op;
  /// Clears the bits that widening an unsigned element as a signed one has set.
  std::uint64_t widened_bits;

  Lanes(const Operator& scalar, Type type)
      : op(scalar), widened_bits(is_unsigned(type) ? 0xffff'ffff : ~std::uint64_t{0}) {}

  static HWY_INLINE V apply(V a, V b) {
    if constexpr (kIsGreatest) return hn::Max(a, b);
    return std::is_same_v<Operator, Sum<T>> ? hn::Add(a, b) : hn::Mul(a, b);
  }

  [[nodiscard]] static HWY_INLINE T read(const T* element) { return *element; }
  [[nodiscard]] HWY_INLINE T read(const Narrow* element) const {
    return static_cast<T>(*element) & widened_bits;
  }

  template <class Source>
  HWY_INLINE V load(const Source* elements) const {
    const V lanes = read_lanes(elements);
    if constexpr (kIsGreatest) {
      return hn::Add(hn::Xor(flip_negatives(lanes), all(op.order.flip)), all(op.order.rotation));
    }
    return lanes;
  }

  HWY_INLINE void store(V lanes, T* elements) const {
    if constexpr (kIsGreatest) {
      lanes = flip_negatives(hn::Xor(hn::Sub(lanes, all(op.order.rotation)), all(op.order.flip)));
    }
    store_narrowed(lanes, D(), elements);
  }

  static HWY_INLINE V all(Value value) { return hn::Set(D(), value); }

 private:
  static HWY_INLINE V read_lanes(const T* elements) { return load_widened(D(), elements); }
  HWY_INLINE V read_lanes(const Narrow* elements) const {
    const auto extended = load_widened(hn::RebindToSigned<D>(), elements);
    return hn::And(hn::BitCast(D(), extended), all(widened_bits));
  }

  HWY_INLINE V flip_negatives(V lanes) const {
    if (!Operator::kMayBeFloat) return lanes;
    const auto signs = hn::BroadcastSignBit(hn::BitCast(hn::RebindToSigned<D>(), lanes));
    return hn::Xor(lanes, hn::And(hn::BitCast(D(), signs), all(op.order.negative_flip)));
  }
};

/// Scans lines, one after the other.
template <class Operator, bool kSegmented>
class LineScan {
  using L = Lanes<Operator>;
  using T = typename L::T;
  using D = typename L::D;
  using V = typename L::V;
  using Unsigned = hn::RebindToUnsigned<D>;
  using U = hn::Vec<Unsigned>;
  static constexpr std::size_t kVectors = L::kLine / L::kCount;

  /// One for each lane.
  using LaneBits = std::uint32_t;
  static constexpr LaneBits kAllLanes = (1U << L::kCount) - 1;

  /// Each lane has the total of some elements, and its bit is set if a segment starts among them.
  struct Partials {
    V values;
    LaneBits restarts;
  };

 public:
  HWY_INLINE LineScan(const Operator& op, const ScanConfig& config, typename L::Value carry)
      : lanes_(op, config.type),
        exclusive_(config.exclusive),
        backward_(config.backward),
        carry_(L::all(carry)) {}

  [[nodiscard]] HWY_INLINE typename L::Value carry() const { return hn::GetLane(carry_); }

  /// A line without a restart takes fewer instructions, and rounds the same.
  template <class Source>
  HWY_INLINE void scan(const Source* input, T* output, const std::uint8_t* restarts) {
    if constexpr (kSegmented) {
      const hn::FixedTag<std::uint8_t, L::kLine> bytes;
      const auto is_head = hn::Ne(oriented(bytes, hn::LoadU(bytes, restarts)), hn::Zero(bytes));
      if (const LaneBits heads = hn::BitsFromMask(bytes, is_head); heads != 0) {
        return scan_line<true>(input, output, heads);
      }
    }
    scan_line<false>(input, output, 0);
  }

 private:
  template <bool kRestarts, class Source>
  HWY_INLINE void scan_line(const Source* input, T* output, LaneBits line_heads) {
    std::array<Partials, kVectors> line;
    std::array<LaneBits, kVectors> heads;
    for (std::size_t i = 0; i < kVectors; ++i) {
      heads[i] = (line_heads >> (i * L::kCount)) & kAllLanes;
      line[i] = scan_vector<kRestarts>({oriented(D(), lanes_.load(input + place(i))), heads[i]});
    }
    for (std::size_t half = 1; half < kVectors; half *= 2) {
      for (std::size_t i = half; i < kVectors; i = (i + 1) | half) {
        line[i] = join<kRestarts>(last(line[(i & ~(half - 1)) - 1]), line[i]);
      }
    }

    const Partials carried{carry_, 0};
    for (std::size_t i = 0; i < kVectors; ++i) {
      V results = join<kRestarts>(carried, line[i]).values;
      const V before = std::exchange(carry_, join<kRestarts>(carried, last(line[i])).values);
      if (exclusive_) results = leave_own_out(results, before, heads[i]);
      lanes_.store(oriented(D(), results), output + place(i));
    }
  }

  static HWY_INLINE U index(std::size_t lane) { return hn::Set(Unsigned(), lane); }

  static HWY_INLINE V pick(V from, U indices) {
    return hn::TableLookupLanes(from, hn::IndicesFromVec(D(), indices));
  }

  static HWY_INLINE Partials last(const Partials& from) {
    return {pick(from.values, index(L::kCount - 1)),
            (from.restarts >> (L::kCount - 1)) * kAllLanes};
  }

  static HWY_INLINE hn::Mask<D> mask(std::uint64_t bits) {
    return hn::LoadMaskBits(D(), reinterpret_cast<const std::uint8_t*>(&bits));
  }

  template <bool kRestarts>
  static HWY_INLINE Partials join(const Partials& left, const Partials& right) {
    const V joined = L::apply(left.values, right.values);
    return {kRestarts ? hn::IfThenElse(mask(right.restarts), right.values, joined) : joined,
            left.restarts | right.restarts};
  }

  template <bool kRestarts, std::size_t kHalf = 1>
  static HWY_INLINE Partials scan_vector(Partials lanes) {
    if constexpr (kHalf >= L::kCount) {
      return lanes;
    } else {
      // Every lane looks at the last lane of the lower half; only the upper half keeps the result.
      constexpr LaneBits kUpper = kAllLanes / ((1U << kHalf) + 1) << kHalf;
      const U iota = hn::Iota(Unsigned(), 0);
      const U source = hn::Or(hn::AndNot(index((2 * kHalf) - 1), iota), index(kHalf - 1));
      const auto joins = kRestarts ? mask(kUpper & ~lanes.restarts)
                                   : hn::RebindMask(D(), hn::TestBit(iota, index(kHalf)));
      const V joined = L::apply(pick(lanes.values, source), lanes.values);
      const LaneBits first_upper = (lanes.restarts << 1) & kUpper & ~(kUpper << 1);
      return scan_vector<kRestarts, 2 * kHalf>(
          {hn::IfThenElse(joins, joined, lanes.values),
           lanes.restarts | (first_upper * ((1U << kHalf) - 1))});
    }
  }

  HWY_INLINE V leave_own_out(V inclusive, V before, LaneBits heads) const {
    const U previous = hn::Sub(hn::Max(hn::Iota(Unsigned(), 0), index(1)), index(1));
    const V shifted = hn::IfThenElse(hn::FirstN(D(), 1), before, pick(inclusive, previous));
    if (!kSegmented) return shifted;
    const V start = L::all(lanes_.op.start);
    return hn::IfThenElse(mask(heads), start, L::apply(start, shifted));
  }

  /// Where in the line the `i`th vector of the scan is.
  [[nodiscard]] HWY_INLINE std::size_t place(std::size_t i) const {
    return (backward_ ? kVectors - 1 - i : i) * L::kCount;
  }

  template <class Tag>
  HWY_INLINE hn::Vec<Tag> oriented(Tag tag, hn::Vec<Tag> lanes) const {
    return backward_ ? hn::Reverse(tag, lanes) : lanes;
  }

  L lanes_;
  bool exclusive_;
  bool backward_;
  V carry_;
};

template <class Operator, class Source = typename Operator::Element>
class VectorKernels final : public BlockKernels {
  using L = Lanes<Operator>;
  using T = typename L::T;
  using Value = typename L::Value;

 public:
  VectorKernels(const Operator& op, const ScanConfig& config) : op_(op), config_(config) {}

  [[nodiscard]] Carry start() const override { return to_carry(op_.start); }

  [[nodiscard]] JoinCarries join() const override { return join_carries; }

  void store(Carry total, void* element) const override {
    *static_cast<T*>(element) = op_.decode(to_value(total));
  }

  [[nodiscard]] Carry total(const void* input, std::size_t length) const override {
    // Two lines of independent totals hide the latency of the operator.
    constexpr std::size_t kStep = 2 * L::kLine;
    const L lanes(op_, config_.type);
    const auto* elements = static_cast<const Source*>(input);
    std::array<typename L::V, kStep / L::kCount> vectors;
    for (auto& vector : vectors) vector = L::all(Operator::kNeutral);
    std::size_t done = 0;
    for (; done + kStep <= length; done += kStep) {
      for (std::size_t i = 0; i < vectors.size(); ++i) {
        vectors[i] = L::apply(vectors[i], lanes.load(elements + done + (i * L::kCount)));
      }
    }
    std::array<Value, kStep> totals;
    for (std::size_t i = 0; i < vectors.size(); ++i) {
      hn::StoreU(vectors[i], typename L::D(), &totals[i * L::kCount]);
    }
    Value total = Operator::kNeutral;
    for (const Value value : totals) total = Operator::apply(total, value);
    HWY_UNROLL(1)
    for (; done < length; ++done)
      total = Operator::apply(total, op_.encode(lanes.read(elements + done)));
    return to_carry(total);
  }

  [[nodiscard]] Carry scan(const ScanJob& job, Carry carry) const override {
    // Integer lines can follow the output's alignment; float lines start where the scan does.
    std::size_t low = config_.backward ? job.length % L::kLine : 0;
    if (std::is_integral_v<T>) {
      const auto address = reinterpret_cast<std::uintptr_t>(job.output);
      low = std::min(job.length, -address / sizeof(T) % L::kLine);
    }
    const std::size_t high = job.length - ((job.length - low) % L::kLine);
    const ScanJob below = part(job, 0, low);
    const ScanJob above = part(job, high, job.length);
    carry = scan_short(config_.backward ? above : below, carry);
    const ScanJob lines = part(job, low, high);
    carry = lines.restarts != nullptr ? scan_lines<true, Source>(lines, carry)
                                      : scan_lines<false, Source>(lines, carry);
    return scan_short(config_.backward ? below : above, carry);
  }

 private:
  static Carry to_carry(Value value) { return std::bit_cast<Bits<sizeof(Value)>>(value); }

  static Value to_value(Carry carry) {
    return std::bit_cast<Value>(static_cast<Bits<sizeof(Value)>>(carry));
  }

  static Carry join_carries(Carry left, Carry right) {
    return to_carry(Operator::apply(to_value(left), to_value(right)));
  }

  static ScanJob part(const ScanJob& whole, std::size_t from, std::size_t to) {
    return {.input = static_cast<const Source*>(whole.input) + from,
            .output = static_cast<T*>(whole.output) + from,
            .restarts = whole.restarts != nullptr ? whole.restarts + from : nullptr,
            .length = to - from,
            .ahead = whole.ahead};
  }

  /// Less than a line goes into a padded one, at the end where the scan enters it.
  [[nodiscard]] HWY_NOINLINE Carry scan_short(const ScanJob& rest, Carry carry) const {
    if (rest.length == 0) return carry;
    const std::size_t entry = config_.backward ? L::kLine - rest.length : 0;
    std::array<T, L::kLine> line;
    std::array<std::uint8_t, L::kLine> restarts{};
    line.fill(op_.decode(Operator::kNeutral));
    const L lanes(op_, config_.type);
    for (std::size_t i = 0; i < rest.length; ++i) {
      line[entry + i] = lanes.read(static_cast<const Source*>(rest.input) + i);
    }
    if (rest.restarts != nullptr) std::copy_n(rest.restarts, rest.length, &restarts[entry]);
    carry = scan_lines<true, T>({line.data(), line.data(), restarts.data(), L::kLine, 0}, carry);
    std::copy_n(&line[entry], rest.length, static_cast<T*>(rest.output));
    return carry;
  }

  template <bool kSegmented, class Input>
  [[nodiscard]] HWY_NOINLINE Carry scan_lines(ScanJob lines, Carry carry) const {
    const auto* input = static_cast<const Input*>(lines.input);
    T* output = static_cast<T*>(lines.output);
    const Input* later = input + lines.ahead;
    LineScan<Operator, kSegmented> scanner(op_, config_, to_value(carry));
    const std::size_t step = config_.backward ? -L::kLine : L::kLine;
    std::size_t at = config_.backward ? lines.length - L::kLine : 0;
    for (std::size_t left = lines.length; left > 0; left -= L::kLine, at += step) {
      __builtin_prefetch(later + at, 0, 2);  // to read, into the L2 cache
      scanner.scan(input + at, output + at, kSegmented ? lines.restarts + at : nullptr);
    }
    return to_carry(scanner.carry());
  }

  Operator op_;
  ScanConfig config_;
};

std::unique_ptr<BlockKernels> make_kernels(const ScanConfig& config, bool widens) {
  return with_operator(config,
                       [&]<class Operator>(const Operator& op) -> std::unique_ptr<BlockKernels> {
                         if (!widens) return std::make_unique<VectorKernels<Operator>>(op, config);
                         if constexpr (std::is_same_v<typename Operator::Element, std::uint64_t>) {
                           if (!is_float(config.type))
                             return std::make_unique<VectorKernels<Operator, Narrow>>(op, config);
                         }
                         return nullptr;
                       });
}

}  // namespace
}  // namespace upsweep::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace upsweep::detail {

HWY_EXPORT(make_kernels);

std::unique_ptr<BlockKernels> BlockKernels::of(const ScanConfig& config) {
  return HWY_DYNAMIC_DISPATCH(make_kernels)(config, false);
}

std::unique_ptr<BlockKernels> BlockKernels::widening(const ScanConfig& config) {
  return HWY_DYNAMIC_DISPATCH(make_kernels)(config, true);
}

}  // namespace upsweep::detail
#endif
