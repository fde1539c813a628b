// Element-wise expressions, and the calls that evaluate one in a single pass over its arrays.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "upsweep/compact.hpp"
#include "upsweep/device.hpp"

namespace upsweep {

namespace detail {
struct Node;
}

/// A formula with a value at every index. It computes nothing until it is given to a call, owns
/// none of its arrays, and is immutable. Types and results are Java's: operands are promoted to the
/// wider of them and at least to `i32`, integers wrap, and every float operation rounds once.
/// `u8`, `u16` and `u32` arrays widen without loss; `u64` is refused.
///
/// The arrays of a call have one length, but an array of one element is a scalar, whose value
/// stands at every index.
class UPSWEEP_API Expr {
 public:
  enum class Unary : std::uint8_t { negate, abs, sqrt };
  /// Shifts keep the left operand's type and mask the distance. Comparisons give 1 or 0. An integer
  /// division by zero is BadIndex; `remainder` and those from `bit_and` to the shifts take
  /// integers.
  // clang-format off
  enum class Binary : std::uint8_t {
    add, subtract, multiply, divide, remainder, min, max,
    bit_and, bit_or, bit_xor, shift_left, shift_right, unsigned_shift_right,
    less, less_equal, greater, greater_equal, equal, not_equal,
  };
  // clang-format on

  Expr(ConstSpan array);
  Expr(Span array) : Expr(ConstSpan(array)) {}
  Expr(const Array& array) : Expr(array.span()) {}

  template <Element T>
  Expr(T constant) : Expr(type_of<T>, bits_of(constant)) {}

  Expr(Unary function, const Expr& a);
  Expr(Binary function, const Expr& a, const Expr& b);

  /// 0, 1, 2, ... as `i64`.
  static Expr index();
  /// As `?:`. The side not taken reports no bad index and no division by zero.
  static Expr where(const Expr& condition, const Expr& if_true, const Expr& if_false);
  /// Element `i` is the top bits of the `i`-th `nextLong` of Java's `SplittableRandom(seed)`: any
  /// integer of `type`, or a float in [0, 1). The seed is an integer; it may be a device scalar.
  static Expr uniform(Type type, const Expr& seed);
  /// Standard normal `f64`, with the same bits on every device.
  static Expr normal(const Expr& seed);
  /// The elements of `array` at `indices`. An index outside it is BadIndex.
  static Expr at(ConstSpan array, const Expr& indices);

  [[nodiscard]] Type type() const;

  /// Converts as a Java cast does.
  [[nodiscard]] Expr as(Type type) const;
  /// Makes a call stop after `count` elements, where `count` is one `i64` on the device. The call's
  /// arrays may then differ in length; a count that is negative or beyond one of them is BadIndex.
  [[nodiscard]] Expr first(ConstSpan count) const;
  /// Gives a length to an expression without arrays.
  [[nodiscard]] Expr with_length(std::size_t length) const;

  friend Expr operator-(const Expr& a) { return {Unary::negate, a}; }
  friend Expr operator+(const Expr& a, const Expr& b) { return {Binary::add, a, b}; }
  friend Expr operator-(const Expr& a, const Expr& b) { return {Binary::subtract, a, b}; }
  friend Expr operator*(const Expr& a, const Expr& b) { return {Binary::multiply, a, b}; }
  friend Expr operator/(const Expr& a, const Expr& b) { return {Binary::divide, a, b}; }
  friend Expr operator%(const Expr& a, const Expr& b) { return {Binary::remainder, a, b}; }
  friend Expr operator&(const Expr& a, const Expr& b) { return {Binary::bit_and, a, b}; }
  friend Expr operator|(const Expr& a, const Expr& b) { return {Binary::bit_or, a, b}; }
  friend Expr operator^(const Expr& a, const Expr& b) { return {Binary::bit_xor, a, b}; }
  friend Expr operator<<(const Expr& a, const Expr& b) { return {Binary::shift_left, a, b}; }
  friend Expr operator>>(const Expr& a, const Expr& b) { return {Binary::shift_right, a, b}; }
  friend Expr operator<(const Expr& a, const Expr& b) { return {Binary::less, a, b}; }
  friend Expr operator<=(const Expr& a, const Expr& b) { return {Binary::less_equal, a, b}; }
  friend Expr operator>(const Expr& a, const Expr& b) { return {Binary::greater, a, b}; }
  friend Expr operator>=(const Expr& a, const Expr& b) { return {Binary::greater_equal, a, b}; }
  friend Expr operator==(const Expr& a, const Expr& b) { return {Binary::equal, a, b}; }
  friend Expr operator!=(const Expr& a, const Expr& b) { return {Binary::not_equal, a, b}; }

  /// For the library's own use.
  explicit Expr(detail::Node node);
  [[nodiscard]] const detail::Node& node() const { return *node_; }

 private:
  friend struct detail::Node;

  Expr(Type type, std::uint64_t bits);

  template <class T>
  static std::uint64_t bits_of(T constant) {
    if constexpr (std::is_same_v<T, float>) {
      return std::bit_cast<std::uint32_t>(constant);
    } else if constexpr (std::is_same_v<T, double>) {
      return std::bit_cast<std::uint64_t>(constant);
    } else {
      return static_cast<std::uint64_t>(static_cast<std::int64_t>(constant));
    }
  }

  std::shared_ptr<const detail::Node> node_;
};

// Each call converts values to the type of its output as a cast does. None waits. On a GPU, the
// first call with an expression of a new shape has the driver compile a kernel for it.

/// `output` may be among the arrays of `values`, but not the source of an `at`.
UPSWEEP_API void assign(const Device& device, const Expr& values, Span output);

/// Converts first, and so sums in the type of `result`, which has one element. A float result has
/// the same bits on every run.
UPSWEEP_API void reduce(const Device& device, const Expr& values, Span result, Op op);

/// Multiplies and sums in the type of `result`.
UPSWEEP_API void dot(const Device& device, const Expr& x, const Expr& y, Span result);

/// The Euclidean norm, computed in `f64`.
UPSWEEP_API void norm(const Device& device, const Expr& x, Span result);

/// `output[indices[i]] = values[i]`. Of several values for one index, any one stays. An index
/// outside `output`, which overlaps no other array, is BadIndex.
UPSWEEP_API void scatter(const Device& device, const Expr& values, const Expr& indices,
                         Span output);

/// As above, but combines every value with the element of `output`, which holds `i32` or `i64`.
/// `op` is not `product`.
UPSWEEP_API void scatter(const Device& device, const Expr& values, const Expr& indices, Span output,
                         Op op);

/// Cuts [low, high) into as many equal bins as `counts` (`i32` or `i64`) has elements, and counts
/// the values in each. Other values and NaNs are left out.
UPSWEEP_API void histogram(const Device& device, const Expr& values, double low, double high,
                           Span counts);

/// Keeps the values whose condition is not zero, as `plan` keeps flagged ones; the others are not
/// evaluated. `output` and `count` may be arrays that the expressions read.
UPSWEEP_API void select(const CompactPlan& plan, const Expr& values, const Expr& condition,
                        Span output, Span count);

/// As `scatter` by `min` into `table`, and lists in `lowered` (of the plan's type) the index of
/// each value that was less than the element it met. The list's order, and how often it holds an
/// index that gets several different values, can vary; one that gets equal values is in it at most
/// once.
UPSWEEP_API void relax(const CompactPlan& plan, const Expr& values, const Expr& indices, Span table,
                       Span lowered, Span count);

}  // namespace upsweep
