#include "scan/oracle.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

namespace upsweep::testing {
namespace {

using detail::Bits;
using detail::with_bits;
using detail::with_type;

template <class T>
std::uint64_t to_word(T element) {
  return std::bit_cast<Bits<sizeof(T)>>(element);
}

template <class T>
T from_word(std::uint64_t word) {
  return std::bit_cast<T>(static_cast<Bits<sizeof(T)>>(word));
}

/// As Java computes it.
template <class T>
T apply(Op op, T a, T b) {
  using Wide = std::conditional_t<std::is_integral_v<T>, std::uint64_t, T>;
  if (op == Op::sum) return static_cast<T>(static_cast<Wide>(a) + static_cast<Wide>(b));
  if (op == Op::product) return static_cast<T>(static_cast<Wide>(a) * static_cast<Wide>(b));
  if (std::isnan(a)) return a;
  if (std::isnan(b)) return b;
  const bool a_is_less = a == b ? std::signbit(a) : a < b;
  return a_is_less == (op == Op::min) ? a : b;
}

template <class T>
T identity(const ScanConfig& config) {
  using Limits = std::numeric_limits<T>;
  if (config.op == Op::sum) return 0;
  if (config.op == Op::product) return 1;
  if (Limits::has_infinity && !config.finite_identity) {
    return static_cast<T>(config.op == Op::min ? Limits::infinity() : -Limits::infinity());
  }
  return config.op == Op::min ? Limits::max() : Limits::lowest();
}

/// `progress` goes from 0 to 1 in the scan's direction.
template <class T>
T exact_element(Op op, double progress, std::uint64_t random) {
  if (op == Op::min || op == Op::max) {
    // A noisy climb towards the winning end, through zero and the sign bit.
    const double noisy = (0.9 * progress) + (static_cast<double>(random % 1000) * 1e-4);
    const double height = 0.999 * (op == Op::max ? noisy : 1 - noisy);
    const double top = std::is_integral_v<T> ? double(std::numeric_limits<T>::max()) : 1e6;
    return static_cast<T>(std::is_signed_v<T> ? ((2 * height) - 1) * top * 0.999 : height * top);
  }
  if (std::is_integral_v<T>) return static_cast<T>(op == Op::product ? random | 1 : random);
  if (op == Op::sum) return static_cast<T>(static_cast<int>(random % 17) - 8);
  const std::uint64_t choice = random % 4096;
  return static_cast<T>(choice == 0 ? 2 : choice == 1 ? 0.5 : choice % 2 == 0 ? 1 : -1);
}

}  // namespace

std::vector<ScanConfig> configs_of(Type type) {
  std::vector<ScanConfig> configs;
  for (const Op op : kAllOps) {
    for (const bool exclusive : {false, true}) {
      for (const bool backward : {false, true}) {
        configs.push_back({.type = type, .op = op, .exclusive = exclusive, .backward = backward});
      }
    }
  }
  return configs;
}

std::string describe(const ScanConfig& config) {
  return std::string(name_of(config.type)) + " " + std::string(name_of(config.op)) +
         (config.exclusive ? " exclusive" : "") + (config.backward ? " backward" : "");
}

Words words_of(Type type, const std::vector<double>& numbers) {
  Words words(numbers.size());
  with_type(type, [&]<class T>() {
    for (std::size_t i = 0; i < words.size(); ++i) words[i] = to_word(static_cast<T>(numbers[i]));
  });
  return words;
}

double number_of(Type type, std::uint64_t word) {
  return with_type(type, [&]<class T>() { return static_cast<double>(from_word<T>(word)); });
}

Words exact_input(const ScanConfig& config, std::size_t length, std::uint64_t seed) {
  Words words = random_bits<std::uint64_t>(length, seed);
  with_type(config.type, [&]<class T>() {
    for (std::size_t i = 0; i < length; ++i) {
      const double along = static_cast<double>(i) / static_cast<double>(length);
      words[i] =
          to_word(exact_element<T>(config.op, config.backward ? 1 - along : along, words[i]));
    }
  });
  return words;
}

Words fractions(Type type, std::size_t length, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<double> numbers(length);
  for (double& number : numbers) number = static_cast<double>(random() >> 11) * 0x1p-53;
  return words_of(type, numbers);
}

Words random_offsets(std::size_t length, std::size_t mean, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  Words offsets{0};
  while (offsets.back() < length) {
    offsets.push_back(std::min(length, offsets.back() + (random() % ((2 * mean) + 1))));
  }
  return offsets;
}

std::vector<Words> odd_offsets() {
  constexpr std::size_t kLength = 70'000;
  Words singles(kLength + 1);
  std::iota(singles.begin(), singles.end(), 0);
  const Words at_tile_edges{0,    511,    512,    513,    2047,   2048,
                            2049, 16'383, 16'384, 16'385, 53'616, kLength};
  Words empty_runs;
  for (const std::size_t offset : {0UL, 2047UL, 2048UL, 2049UL, 2300UL, 16'384UL, kLength}) {
    empty_runs.insert(empty_runs.end(), offset % 2 == 0 ? 40'000 : 64, offset);
  }
  Words mostly_empty = random_bits<std::uint64_t>(100'000, 1);
  for (std::uint64_t& offset : mostly_empty) offset = offset % 101 * 30;
  std::ranges::sort(mostly_empty);
  return {{0, kLength},
          singles,
          at_tile_edges,
          empty_runs,
          mostly_empty,
          Words(9000, 0),
          random_offsets(kLength, 9000, 2)};
}

Words keys_of(Type type, const Words& offsets) {
  std::mt19937_64 random(offsets.size());
  std::uint64_t key = random() >> (64 - (8 * size_of(type)));
  Words keys;
  for (const std::size_t end : offsets) {
    if (end > keys.size()) key ^= std::uint64_t{1} << (random() % (8 * size_of(type)));
    keys.resize(end, key);
  }
  return keys;
}

void serial_scan(const ScanConfig& config, Words& words, std::size_t from, std::size_t to) {
  with_type(config.type, [&]<class T>() {
    T total = identity<T>(config);
    for (std::size_t step = 0; step < to - from; ++step) {
      std::uint64_t& word = words[config.backward ? to - 1 - step : from + step];
      const T element = from_word<T>(word);
      const T next = step == 0 && !config.exclusive ? element : apply(config.op, total, element);
      word = to_word(config.exclusive ? total : next);
      total = next;
    }
  });
}

Words serial_scan(const ScanConfig& config, Words words, const Words& offsets) {
  for (std::size_t i = 1; i < offsets.size(); ++i) {
    serial_scan(config, words, offsets[i - 1], offsets[i]);
  }
  return words;
}

WordArray::WordArray(const Device& device, Type type, const Words& words, std::size_t offset)
    : Guarded(device, type, words.size(), offset) {
  with_bits(type, [&]<class T>() {
    const std::vector<T> elements(words.begin(), words.end());
    device.upload(HostView(elements.data(), elements.size(), type), span());
  });
}

Words WordArray::words() const {
  return with_type(span().type, [&]<class T>() {
    const std::vector<T> elements = read<T>();
    Words words(elements.size());
    std::ranges::transform(elements, words.begin(), to_word<T>);
    return words;
  });
}

}  // namespace upsweep::testing
