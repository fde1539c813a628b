// Sorts beside CUB. Both sides sort out of place, so the input never changes.
#include <cstdint>
#include <format>
#include <initializer_list>

#include "harness/arrays.hpp"
#include "harness/bench.hpp"
#include "sort/peer.hpp"
#include "upsweep/sort.hpp"

namespace upsweep::bench {
namespace {

/// The key and value types of a sort.
struct Layout {
  Type key_type;
  std::size_t value_bytes;
  Peer (*peer)(const SortData&);
};

template <class Key>
constexpr Layout kKeys{type_of<Key>, 0, cub_radix_sort<Key, void>};

template <class Key, class Value = std::uint32_t>
constexpr Layout kPairs{type_of<Key>, sizeof(Value), cub_radix_sort<Key, Value>};

using Layouts = std::initializer_list<Layout>;
using Lengths = std::initializer_list<std::size_t>;

Result run(const Layout& layout, Input input, std::size_t length, std::optional<int> key_bits) {
  const Type type = layout.key_type;
  const Type value_type = layout.value_bytes == 8 ? Type::u64 : Type::u32;
  const std::size_t value_count = layout.value_bytes > 0 ? length : 0;
  const Array keys = generate(type, length, input);
  const Array values = generate(value_type, value_count, Input::uniform, 2);
  Array our_keys = poisoned(type, length, 1);
  Array our_values = poisoned(value_type, value_count, 1);
  Array cub_keys = poisoned(type, length, 2);
  Array cub_values = poisoned(value_type, value_count, 2);
  const SortPlan plan(
      gpu(), {.key_type = type, .value_bytes = layout.value_bytes, .key_bits = key_bits}, length);
  return measure({
      .ours =
          [&] {
            value_count > 0 ? plan.run(keys, values, our_keys, our_values)
                            : plan.run(keys, our_keys);
          },
      .peers = {layout.peer({.keys = keys,
                             .values = values,
                             .sorted_keys = cub_keys,
                             .sorted_values = cub_values,
                             .key_bits = key_bits.value_or(8 * size_of(type))})},
      .check = [&] { return same_bits(our_keys, cub_keys) && same_bits(our_values, cub_values); },
      .bytes_moved = 2 * length * (size_of(type) + layout.value_bytes),
  });
}

void add_sorts(const std::string& group, Layouts layouts, std::initializer_list<Input> inputs,
               Lengths lengths, std::optional<int> key_bits = std::nullopt) {
  for (const std::size_t length : lengths) {
    for (const Layout& layout : layouts) {
      for (const Input input : inputs) {
        if ((input == Input::normal || input == Input::unit) && !is_float(layout.key_type))
          continue;
        std::string name = "sort " + type_label(layout.key_type);
        if (layout.value_bytes > 0) name += layout.value_bytes == 4 ? "+int" : "+long";
        if (key_bits) name += std::format(" {} bits", *key_bits);
        add(group, std::format("{} {} {}", name, input_label(input), size_label(length)),
            [=] { return run(layout, input, length, key_bits); });
      }
    }
  }
}

void add_cases() {
  using enum Input;
  using std::int32_t;
  using std::int64_t;
  const auto inputs = {uniform, normal, unit, zipf, timestamps, distinct};
  const auto ordered = {sorted, reversed, nearly_sorted, equal};
  const Lengths large = {two_to(20), 10'000'000, two_to(26), two_to(28)};
  const Lengths small = {two_to(13), two_to(15), two_to(17)};
  const Layouts integers = {kKeys<int32_t>, kKeys<int64_t>, kPairs<int32_t>, kPairs<int64_t>};
  const Layouts floats = {kKeys<float>, kKeys<double>, kPairs<float>, kPairs<double>};

  add_sorts("sort-keys-32", {kKeys<int32_t>, kKeys<float>}, inputs, large);
  add_sorts("sort-keys-64", {kKeys<int64_t>, kKeys<double>}, inputs, large);
  add_sorts("sort-pairs-32", {kPairs<int32_t>, kPairs<float>}, inputs, large);
  add_sorts("sort-pairs-64", {kPairs<int64_t>, kPairs<double>}, inputs, large);
  add_sorts("sort-small", integers, inputs, small);
  add_sorts("sort-small", floats, inputs, small);

  add_sorts("floor", integers, ordered, large);
  add_sorts("floor", integers, ordered, {two_to(15)});
  add_sorts("floor", floats, ordered, {10'000'000});
  add_sorts("floor", integers, {uniform}, {10, 100, two_to(10), two_to(12)});
  add_sorts("floor",
            {kKeys<std::int8_t>, kKeys<std::int16_t>, kPairs<int32_t, std::uint64_t>,
             kPairs<int64_t, std::uint64_t>},
            {uniform}, {two_to(10), two_to(15), two_to(20), two_to(26)});
  add_sorts("floor", {kKeys<std::uint32_t>}, {uniform}, {two_to(12), two_to(20), two_to(26)}, 16);
}

const Suite kSuite(add_cases);

}  // namespace
}  // namespace upsweep::bench
