// The arrays of the scan family's cases.
#pragma once

#include <utility>
#include <vector>

#include "harness/arrays.hpp"
#include "harness/bench.hpp"
#include "upsweep/scan.hpp"

namespace upsweep::bench {

/// An input, and an output for each side.
struct Sides {
  Array input;
  Array ours;
  Array theirs;

  Sides(Type type, std::size_t length, std::size_t output_length)
      : input(generate(type, length, is_float(type) ? Input::unit : Input::uniform)),
        ours(poisoned(type, output_length, 1)),
        theirs(poisoned(type, output_length, 2)) {}

  /// For runs that leave part of the output untouched.
  void clear_outputs() {
    gpu().fill_bytes(ours, 0);
    gpu().fill_bytes(theirs, 0);
  }

  [[nodiscard]] bool agree() const {
    return close(ours, theirs, input.type() == Type::f32 ? 1e-4 : 1e-12);
  }

  [[nodiscard]] Result compare(Action run, std::vector<Peer> peers, std::size_t bytes_moved) const {
    return measure({.ours = std::move(run),
                    .peers = std::move(peers),
                    .check = [&] { return agree(); },
                    .bytes_moved = bytes_moved});
  }
};

/// Keys that change at every flag.
inline Array keys_of(const Array& flags) {
  Array keys = gpu().allocate(flags.type(), flags.length());
  ScanPlan(gpu(), {.type = flags.type()}, flags.length()).run(flags, keys);
  return keys;
}

/// How many elements each side kept.
struct Counts {
  Array ours = poisoned(Type::i64, 1, 1);
  Array theirs = poisoned(Type::i64, 1, 2);

  [[nodiscard]] bool agree() const { return same_bits(ours, theirs); }
};

}  // namespace upsweep::bench
