#include <array>
#include <cmath>
#include <cstring>

#include "harness/arrays.hpp"
#include "harness/tabulate.cuh"
#include "runtime/dispatch.hpp"

namespace upsweep::bench {
namespace {

template <class T>
struct Generator {
  using Bits = detail::Bits<sizeof(T)>;

  Input input;
  std::size_t length;
  std::uint64_t seed;

  __device__ T operator()(std::size_t i) const {
    const std::uint64_t random = mix(seed + i);
    const double unit = to_unit(random);
    switch (input) {
      case Input::uniform:
        return key(random);
      case Input::normal:
        return static_cast<T>(sqrt(-2 * log(1 - unit)) * cos(2 * M_PI * to_unit(mix(random))));
      case Input::unit:
        return static_cast<T>(sizeof(T) == 4 ? floor(unit * 0x1p24) * 0x1p-24 : unit);
      case Input::zipf:
        return key(mix(static_cast<std::uint64_t>(exp(unit * log(length + 1.0)))));
      case Input::timestamps:
        return static_cast<T>(
            static_cast<std::int64_t>((1.7e9 + unit * 365 * 86400) * (sizeof(T) == 8 ? 1000 : 1)));
      case Input::distinct:
        return key(mix(random % 1000));
      case Input::sorted:
        return ascending(i);
      case Input::reversed:
        return ascending(length - 1 - i);
      case Input::nearly_sorted:
        return ascending(unit < 0.01 ? mix(random) % length : i);
      case Input::equal:
        break;
    }
    return key(mix(seed));
  }

  __device__ static T key(std::uint64_t random) {
    const auto bits = static_cast<Bits>(random);
    T value;
    memcpy(&value, &bits, sizeof(T));
    if constexpr (std::is_floating_point_v<T>) {
      if (isnan(value) || value == 0) return static_cast<T>(to_unit(random));
    }
    return value;
  }

  /// Integers span their whole range.
  __device__ T ascending(std::size_t i) const {
    if constexpr (std::is_floating_point_v<T>) {
      return static_cast<T>(i - (0.5 * length));
    } else {
      const std::uint64_t sign = std::is_signed_v<T> ? std::uint64_t{1} << 63 : 0;
      return static_cast<T>(((i * (UINT64_MAX / length)) ^ sign) >> (64 - 8 * sizeof(T)));
    }
  }
};

struct RandomFlag {
  double probability;

  __device__ bool operator()(std::size_t i) const { return to_unit(mix(~i)) < probability; }
};

}  // namespace

std::string input_label(Input input) {
  constexpr std::array kLabels{"uniform",  "normal", "unit",     "zipf",          "timestamps",
                               "distinct", "sorted", "reversed", "nearly-sorted", "equal"};
  return kLabels.at(static_cast<std::size_t>(input));
}

Array generate(Type type, std::size_t length, Input input, std::uint64_t seed) {
  return detail::with_type(
      type, [&]<class T>() { return tabulate<T>(length, Generator<T>{input, length, mix(seed)}); });
}

Array random_flags(Type type, std::size_t length, double probability) {
  return detail::with_type(type,
                           [&]<class T>() { return tabulate<T>(length, RandomFlag{probability}); });
}

Array poisoned(Type type, std::size_t length, std::uint8_t byte) {
  Array array = gpu().allocate(type, length);
  gpu().fill_bytes(array, byte);
  return array;
}

}  // namespace upsweep::bench
