// Segmented reduce, and the relatives of scan and compact, beside CUB.
#include <cstdint>
#include <format>

#include "harness/segments.hpp"
#include "scan/peer.hpp"
#include "scan/sides.hpp"
#include "upsweep/compact.hpp"
#include "upsweep/reduce.hpp"

namespace upsweep::bench {
namespace {

template <class T, Op kOp>
Result reduce_by_offsets(std::size_t length, std::size_t mean) {
  const Array offsets = segment_offsets(length, mean);
  Sides sides(type_of<T>, length, offsets.length() - 1);
  const ReducePlan plan(gpu(), {.type = type_of<T>, .op = kOp}, length);
  return sides.compare(
      [&] { plan.run_by_offsets(sides.input, offsets, sides.ours); },
      {cub_reduce_segments<T, kOp>(sides.input, offsets, sides.theirs)},
      sides.input.span().bytes() + offsets.span().bytes() + sides.ours.span().bytes());
}

/// Runs whose keys are their numbers, and room for one key of each on both sides.
struct Runs {
  Array keys;
  Array ours;
  Array theirs;
  Counts counts;

  Runs(Type type, std::size_t length, int mean)
      : keys(keys_of(random_flags(type, length, 1.0 / mean))),
        ours(gpu().zeros(type, length)),
        theirs(gpu().zeros(type, length)) {}

  [[nodiscard]] bool agree() const { return same_bits(ours, theirs) && counts.agree(); }
};

template <class T>
Result unique(std::size_t length, int mean) {
  Runs runs(type_of<T>, length, mean);
  const CompactPlan plan(gpu(), {.type = type_of<T>}, length);
  return measure({.ours = [&] { plan.unique(runs.keys, runs.ours, runs.counts.ours); },
                  .peers = {cub_unique<T>(runs.keys, runs.theirs, runs.counts.theirs)},
                  .check = [&] { return runs.agree(); },
                  .bytes_moved = (length + (length / mean)) * sizeof(T)});
}

template <class T>
Result encode(std::size_t length, int mean) {
  Runs runs(type_of<T>, length, mean);
  Array ours = gpu().zeros(Type::i32, length);
  Array theirs = gpu().zeros(Type::i32, length);
  const CompactPlan plan(gpu(), {.type = type_of<T>}, length);
  return measure(
      {.ours = [&] { plan.run_length_encode(runs.keys, runs.ours, ours, runs.counts.ours); },
       .peers = {cub_encode<T>(runs.keys, runs.theirs, theirs, runs.counts.theirs)},
       .check = [&] { return runs.agree() && same_bits(ours, theirs); },
       .bytes_moved = (length * sizeof(T)) + (length / mean * (sizeof(T) + 4))});
}

template <class Key, class T>
Result reduce_by_key(std::size_t length, int mean) {
  Runs runs(type_of<Key>, length, mean);
  Sides sides(type_of<T>, length, length);
  sides.clear_outputs();
  const ReducePlan plan(gpu(), {.type = type_of<T>}, length);
  return measure({.ours =
                      [&] {
                        plan.run_by_key(runs.keys, sides.input, runs.ours, sides.ours,
                                        runs.counts.ours);
                      },
                  .peers = {cub_reduce_by_key<Key, T>(runs.keys, sides.input, runs.theirs,
                                                      sides.theirs, runs.counts.theirs)},
                  .check = [&] { return runs.agree() && sides.agree(); },
                  .bytes_moved = (length + (length / mean)) * (sizeof(Key) + sizeof(T))});
}

template <class T>
Result scan_by_key(std::size_t length, int mean) {
  const Array keys = keys_of(random_flags(Type::i32, length, 1.0 / mean));
  Sides sides(type_of<T>, length, length);
  const ScanPlan plan(gpu(), {.type = type_of<T>}, length);
  return sides.compare([&] { plan.run_by_key(keys, sides.input, sides.ours); },
                       {cub_scan_by_key(keys, sides.input, sides.theirs)},
                       length * (4 + (2 * sizeof(T))));
}

Result widening_scan(std::size_t length) {
  const Array input = generate(Type::i32, length, Input::uniform);
  Array ours = poisoned(Type::i64, length, 1);
  Array theirs = poisoned(Type::i64, length, 2);
  const ScanPlan plan(gpu(), {.type = Type::i64, .exclusive = true}, length);
  return measure({.ours = [&] { plan.run(input, ours); },
                  .peers = {cub_widening_scan(input, theirs)},
                  .check = [&] { return same_bits(ours, theirs); },
                  .bytes_moved = 12 * length});
}

Result select_less(std::size_t length, int percent) {
  Sides sides(Type::f32, length, length);
  sides.clear_outputs();
  Counts counts;
  const float bound = static_cast<float>(percent) / 100;
  const CompactPlan plan(gpu(), {.type = Type::f32}, length);
  return measure(
      {.ours = [&] { plan.run_if(sides.input, Comparison::less, &bound, sides.ours, counts.ours); },
       .peers = {cub_select_less(sides.input, bound, sides.theirs, counts.theirs)},
       .check = [&] { return same_bits(sides.ours, sides.theirs) && counts.agree(); },
       .bytes_moved = length * 4 * (100 + percent) / 100});
}

Result indices(std::size_t length, int percent) {
  const Array flags = random_flags(Type::i8, length, percent / 100.0);
  Array ours = gpu().zeros(Type::i32, length);
  Array theirs = gpu().zeros(Type::i32, length);
  Counts counts;
  const CompactPlan plan(gpu(), {.type = Type::i32}, length);
  return measure({.ours = [&] { plan.run_indices(flags, ours, counts.ours); },
                  .peers = {cub_indices(flags, theirs, counts.theirs)},
                  .check = [&] { return same_bits(ours, theirs) && counts.agree(); },
                  .bytes_moved = length * (100 + (4 * percent)) / 100});
}

template <class T>
Result partition(std::size_t length, int percent) {
  Sides sides(type_of<T>, length, length);
  const Array flags = random_flags(Type::i8, length, percent / 100.0);
  Array rest = poisoned(type_of<T>, length, 3);
  Counts counts;
  const CompactPlan plan(gpu(), {.type = type_of<T>}, length);
  const auto check = [&] {
    // CUB writes the rest behind the kept elements, reversed.
    const auto kept = gpu().to_vector<std::uint64_t>(counts.theirs)[0];
    Counts unused;
    CompactPlan(gpu(), {.type = type_of<T>, .backward = true}, length)
        .run(rest.span().slice(0, length - kept), random_flags(Type::i8, length - kept, 1),
             sides.ours.span().slice(kept, length), unused.ours);
    return sides.agree() && counts.agree();
  };
  return measure(
      {.ours = [&] { plan.partition(sides.input, flags, sides.ours, rest, counts.ours); },
       .peers = {cub_partition<T>(sides.input, flags, sides.theirs, counts.theirs)},
       .check = check,
       .bytes_moved = length * (1 + (2 * sizeof(T)))});
}

template <class T, Op kOp>
void add_segmented_reduce() {
  for (const std::size_t mean : kSegmentMeans) {
    add("segmented-reduce",
        std::format("reduce {} {}, {}", type_label(type_of<T>), name_of(kOp), mean_label(mean)),
        [=] { return reduce_by_offsets<T, kOp>(two_to(26), mean); });
  }
}

void add_relatives(std::size_t length) {
  using std::int32_t;
  using std::int64_t;
  const auto add_runs = [=](const std::string& name, Result (*run)(std::size_t, int)) {
    for (const int mean : {1, 8, 1000}) {
      add("floor", std::format("{}, runs of {}, {}", name, mean, size_label(length)),
          [=] { return run(length, mean); });
    }
  };
  const auto add_shares = [=](const std::string& name, Result (*run)(std::size_t, int)) {
    for (const int percent : {1, 50, 99}) {
      add("floor", std::format("{}, {}% of {}", name, percent, size_label(length)),
          [=] { return run(length, percent); });
    }
  };
  add_runs("unique int", unique<int32_t>);
  add_runs("unique long", unique<int64_t>);
  add_runs("run-length encode int", encode<int32_t>);
  add_runs("run-length encode long", encode<int64_t>);
  add_runs("reduce int by key int", reduce_by_key<int32_t, int32_t>);
  add_runs("reduce double by key int", reduce_by_key<int32_t, double>);
  add_runs("reduce float by key long", reduce_by_key<int64_t, float>);
  add_runs("scan int by key int", scan_by_key<int32_t>);
  add_runs("scan double by key int", scan_by_key<double>);
  add_shares("select float if less", select_less);
  add_shares("indices of byte flags", indices);
  add_shares("partition int", partition<int32_t>);
  add_shares("partition long", partition<int64_t>);
  add("floor", "scan int to long " + size_label(length), [=] { return widening_scan(length); });
}

void add_cases() {
  add_segmented_reduce<std::int32_t, Op::sum>();
  add_segmented_reduce<float, Op::max>();
  add_segmented_reduce<double, Op::sum>();
  for (const std::size_t mean : {std::size_t{8}, std::size_t{2048}, kPowerLaw}) {
    for (const int exponent : {12, 20}) {
      add("floor",
          std::format("reduce int sum, {}, {}", mean_label(mean), size_label(two_to(exponent))),
          [=] { return reduce_by_offsets<std::int32_t, Op::sum>(two_to(exponent), mean); });
    }
  }
  for (const int exponent : {20, 26}) add_relatives(two_to(exponent));
}

const Suite kSuite(add_cases);

}  // namespace
}  // namespace upsweep::bench
