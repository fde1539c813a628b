// Top-k and argsort beside CUB's ascending radix sort, so top-k takes the smallest keys.
#include <cstdint>
#include <format>
#include <initializer_list>

#include "harness/arrays.hpp"
#include "select/peer.hpp"
#include "upsweep/argsort.hpp"
#include "upsweep/top_k.hpp"

namespace upsweep::bench {
namespace {

struct KeyKind {
  Type type;
  Peer (*key_sort)(const SortData&);
  Peer (*pair_sort)(const SortData&);
};

template <class Key>
constexpr KeyKind kKind{type_of<Key>, cub_radix_sort<Key, void>,
                        cub_radix_sort<Key, std::uint32_t>};

using Kinds = std::initializer_list<KeyKind>;
using Inputs = std::initializer_list<Input>;
using Lengths = std::initializer_list<std::size_t>;

/// Up to this k, the peer sorts the keys alone, although that gives no indices.
constexpr std::size_t kMaxKBesideKeySort = 10'000;

Result run_top_k(const KeyKind& kind, Input input, std::size_t length, std::size_t k) {
  const Array keys = generate(kind.type, length, input);
  Array our_keys = poisoned(kind.type, k, 1);
  Array our_indices = poisoned(Type::i32, k, 1);
  Array cub_keys = poisoned(kind.type, length, 2);
  Array cub_indices = poisoned(Type::i32, length, 2);
  Peer peer = cub_argsort(kind.pair_sort, keys, cub_keys, cub_indices);
  if (k <= kMaxKBesideKeySort) {
    peer.run();  // for the check of our indices
    peer = kind.key_sort({.keys = keys,
                          .values = {},
                          .sorted_keys = cub_keys,
                          .sorted_values = {},
                          .key_bits = static_cast<int>(8 * size_of(kind.type))});
  }
  const TopKPlan plan(gpu(), {.key_type = kind.type, .k = k, .smallest = true}, length);
  return measure({
      .ours = [&] { plan.run(keys, our_keys, our_indices); },
      .peers = {peer},
      .check =
          [&] {
            return same_bits(our_keys, cub_keys.span().slice(0, k)) &&
                   same_bits(our_indices, cub_indices.span().slice(0, k));
          },
      .bytes_moved = keys.span().bytes() + our_keys.span().bytes() + our_indices.span().bytes(),
  });
}

Result run_argsort(const KeyKind& kind, Input input, std::size_t length) {
  const Array keys = generate(kind.type, length, input);
  Array ours = poisoned(Type::i32, length, 1);
  Array cub_keys = poisoned(kind.type, length, 2);
  Array cub_indices = poisoned(Type::i32, length, 2);
  const ArgsortPlan plan(gpu(), {.key_type = kind.type}, length);
  return measure({
      .ours = [&] { plan.run(keys, ours); },
      .peers = {cub_argsort(kind.pair_sort, keys, cub_keys, cub_indices)},
      .check = [&] { return same_bits(ours, cub_indices); },
      .bytes_moved = keys.span().bytes() + ours.span().bytes(),
  });
}

/// Calls `body(kind, input, length, label)` for every combination that exists.
template <class Body>
void for_each_input(Kinds kinds, Inputs inputs, Lengths lengths, const Body& body) {
  for (const std::size_t length : lengths) {
    for (const KeyKind& kind : kinds) {
      for (const Input input : inputs) {
        if ((input == Input::normal || input == Input::unit) && !is_float(kind.type)) continue;
        body(
            kind, input, length,
            std::format("{} {} {}", type_label(kind.type), input_label(input), size_label(length)));
      }
    }
  }
}

void add_top_k(const std::string& group, Kinds kinds, Inputs inputs, Lengths lengths, Lengths ks) {
  for_each_input(kinds, inputs, lengths,
                 [&](KeyKind kind, Input input, auto length, const auto& label) {
                   for (const std::size_t k : ks) {
                     add(group, std::format("top {} of {}", size_label(k), label),
                         [=] { return run_top_k(kind, input, length, k); });
                   }
                 });
}

void add_argsorts(Kinds kinds, Inputs inputs, Lengths lengths) {
  for_each_input(
      kinds, inputs, lengths, [](KeyKind kind, Input input, auto length, const auto& label) {
        add("floor", "argsort " + label, [=] { return run_argsort(kind, input, length); });
      });
}

void add_cases() {
  using enum Input;
  const Kinds all = {kKind<std::int32_t>, kKind<float>, kKind<std::int64_t>, kKind<double>};
  const Kinds two = {kKind<std::int32_t>, kKind<double>};
  const Inputs inputs = {uniform, normal, unit, zipf, timestamps, distinct};
  const Inputs ordered = {sorted, reversed, nearly_sorted, equal};

  add_top_k("top-k", all, inputs, {two_to(24), two_to(28)}, {10, 10'000});
  add_top_k("top-k", all, inputs, {two_to(26)}, {100, 1000});

  add_top_k("floor", two, ordered, {two_to(24)}, {10, 10'000});
  add_top_k("floor", two, {uniform}, {100, two_to(12), two_to(13), two_to(20)}, {100});
  add_top_k("floor", two, {uniform, distinct}, {two_to(24)}, {100'000, two_to(20), two_to(23)});
  add_argsorts(two, {uniform, zipf}, {two_to(10), two_to(15), two_to(20), two_to(24)});
}

const Suite kSuite(add_cases);

}  // namespace
}  // namespace upsweep::bench
