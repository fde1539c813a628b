#include "sort/inputs.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <map>
#include <random>

#include "runtime/dispatch.hpp"

namespace upsweep::testing {
namespace {

/// Gives the bits of keys of one type, in the low bits of a word.
class Source {
 public:
  Source(Type type, std::uint64_t seed) : type_(type), random_(seed), salt_(random_()) {}

  std::uint64_t any() { return random_(); }
  std::uint64_t below(std::uint64_t bound) { return random_() % bound; }
  double unit() { return std::uniform_real_distribution()(random_); }
  double normal() { return normal_(random_); }
  [[nodiscard]] int width() const { return static_cast<int>(8 * size_of(type_)); }

  /// From 1 to 2^`bits`, with every order of magnitude equally likely.
  std::uint64_t log_uniform(double bits) {
    return static_cast<std::uint64_t>(std::exp2(unit() * bits));
  }

  /// An arbitrary key that depends on `id` alone.
  [[nodiscard]] std::uint64_t key_for(std::uint64_t id) const {
    const std::uint64_t mixed = (id + salt_) * 0x9e3779b97f4a7c15;
    return (mixed ^ (mixed >> 29)) * 0xbf58476d1ce4e5b9;
  }

  /// The key for a number between -16 and 16. Integers are scaled to span their type.
  [[nodiscard]] std::uint64_t number(double x) const {
    if (type_ == Type::f32) return std::bit_cast<std::uint32_t>(static_cast<float>(x));
    if (type_ == Type::f64) return std::bit_cast<std::uint64_t>(x);
    const std::uint64_t middle = is_unsigned(type_) ? std::uint64_t{1} << (width() - 1) : 0;
    return middle + static_cast<std::uint64_t>(std::llround(std::ldexp(x, width() - 5)));
  }

  /// Ascends with `i`, for `i` up to `length`.
  [[nodiscard]] std::uint64_t ramp(std::size_t i, std::size_t length) const {
    return number((30 * static_cast<double>(i) / static_cast<double>(length)) - 15);
  }

  /// Limits of the integers; zeros, infinities and the first and last NaNs of either sign.
  std::uint64_t special() {
    const std::uint64_t sign = std::uint64_t{1} << (width() - 1);
    const std::uint64_t infinity = type_ == Type::f32 ? 0x7f800000 : 0x7ff0000000000000;
    const std::array<std::uint64_t, 6> magnitudes{0,       1, infinity - 1, infinity, infinity + 1,
                                                  sign - 1};
    const std::uint64_t magnitude = magnitudes[below(magnitudes.size())];
    return magnitude | (below(2) * sign);
  }

 private:
  Type type_;
  std::mt19937_64 random_;
  std::uint64_t salt_;
  std::normal_distribution<double> normal_;
};

/// The key at each index.
using Keys = std::function<std::uint64_t(std::size_t)>;
using Shape = Keys (*)(Source&, std::size_t length);

Keys narrow_range(Source& s, std::size_t /*length*/) {
  return [&s, low = s.any(), range = s.log_uniform(s.width() - 2)](std::size_t) {
    return low + s.below(range + 1);
  };
}

Keys nested_clusters(Source& s, std::size_t /*length*/) {
  return [&s, ways = 2 + s.below(4)](std::size_t) {
    std::uint64_t key = 0;
    for (std::uint64_t path = 1, level = 0; level < 3; ++level) {
      path = (path * ways) + s.below(ways);
      key += s.key_for(path) >> (64 - s.width() + (level * s.width() / 4));
    }
    return key + (s.any() >> (64 - (s.width() / 4)));
  };
}

// A sample with a regular stride sees only the few keys, or only the others.
Keys periodic(Source& s, std::size_t length) {
  const std::size_t period = 2 * std::bit_floor(s.log_uniform(std::log2(length + 1) / 2));
  return [&s, period, invert = s.below(2) == 0](std::size_t i) {
    return (i % period == 0) != invert ? s.key_for(i % 3) : s.any();
  };
}

Keys runs(Source& s, std::size_t length) {
  return [&s, run = (length / s.log_uniform(8)) + 1](std::size_t i) {
    return s.ramp(s.key_for(i / run) >> 63 == 0 ? i % run : run - (i % run), run);
  };
}

Keys nearly_sorted(Source& s, std::size_t length) {
  return [&s, length, rarity = 4 * s.log_uniform(std::log2(length + 1))](std::size_t i) {
    return s.ramp(s.below(rarity) == 0 ? s.below(length) : i, length);
  };
}

Keys mixed(Source& s, std::size_t length);

const std::map<std::string_view, Shape>& shapes() {
  using N = std::size_t;
  // clang-format off
  static const std::map<std::string_view, Shape> table{
    {"uniform", [](Source& s, N) -> Keys { return [&s](N) { return s.any(); }; }},
    {"normal", [](Source& s, N) -> Keys { return [&s](N) { return s.number(s.normal()); }; }},
    {"unit interval", [](Source& s, N) -> Keys { return [&s](N) { return s.number(s.unit()); }; }},
    {"zipf", [](Source& s, N) -> Keys { return [&s](N) { return s.key_for(s.log_uniform(20)); }; }},
    {"log uniform", [](Source& s, N) -> Keys {
       return [&s](N) { return s.log_uniform(s.width() - 1); }; }},
    {"few distinct", [](Source& s, N) -> Keys {
       return [&s, count = 1 + s.log_uniform(12)](N) { return s.key_for(s.below(count)); }; }},
    {"all equal", [](Source& s, N) -> Keys { return [&s](N) { return s.key_for(0); }; }},
    {"special", [](Source& s, N) -> Keys { return [&s](N) { return s.special(); }; }},
    {"half one key", [](Source& s, N) -> Keys {
       return [&s](N) { return s.below(2) == 0 ? s.key_for(0) : s.any(); }; }},
    {"one outlier", [](Source& s, N n) -> Keys {
       return [&s, at = s.below(n + 1), rest = narrow_range(s, n)](N i) {
         return i == at ? s.any() : rest(i); }; }},
    {"sorted", [](Source& s, N n) -> Keys { return [&s, n](N i) { return s.ramp(i, n); }; }},
    {"reversed", [](Source& s, N n) -> Keys { return [&s, n](N i) { return s.ramp(n - i, n); }; }},
    {"reversed with ties", [](Source& s, N n) -> Keys {
       return [&s, n](N i) { return s.ramp((n - i) / 3, n); }; }},
    {"locally shuffled", [](Source& s, N n) -> Keys {
       return [&s, n, reach = s.log_uniform(10)](N i) {
         return s.ramp(i + s.below(reach + 1), n + reach); }; }},
    {"narrow range", narrow_range},
    {"nested clusters", nested_clusters},
    {"periodic", periodic},
    {"runs", runs},
    {"nearly sorted", nearly_sorted},
    {"mixed", mixed},
  };
  // clang-format on
  return table;
}

Keys mixed(Source& s, std::size_t length) {
  const auto pick = [&] {
    return shapes().at(key_shapes()[s.below(key_shapes().size())])(s, length);
  };
  return [&s, first = pick(), second = pick(), cut = s.below(length + 1),
          interleave = s.below(2) == 0, length](std::size_t i) {
    return (interleave ? s.below(length) : i) < cut ? first(i) : second(i);
  };
}

}  // namespace

std::span<const std::string_view> key_shapes() {
  static const auto names = [] {
    std::vector<std::string_view> all;
    for (const auto& [name, shape] : shapes()) all.push_back(name);
    return all;
  }();
  return names;
}

Column make_keys(std::string_view shape, Type type, std::size_t length, std::uint64_t seed) {
  Source source(type, seed);
  const Keys key_at = shapes().at(shape)(source, length);
  Column keys(type, length);
  detail::with_bits(type, [&]<class Bits>() {
    for (std::size_t i = 0; Bits& key : keys.as<Bits>()) key = static_cast<Bits>(key_at(i++));
  });
  return keys;
}

Column make_values(std::size_t value_bytes, std::size_t length) {
  Column values(value_bytes == 4 ? Type::u32 : Type::u64, length);
  detail::with_bits(values.type(), [&]<class Bits>() {
    for (std::uint64_t i = 0; Bits& value : values.as<Bits>()) {
      value = static_cast<Bits>((~i << 32) | i);
      ++i;
    }
  });
  return values;
}

}  // namespace upsweep::testing
