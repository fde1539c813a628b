// Scan, compact and reduce beside CUB. All run out of place, so the input never changes.
#include <cstdint>
#include <format>
#include <vector>

#include "harness/arrays.hpp"
#include "harness/bench.hpp"
#include "scan/peer.hpp"
#include "scan/sides.hpp"
#include "upsweep/compact.hpp"
#include "upsweep/reduce.hpp"
#include "upsweep/scan.hpp"

namespace upsweep::bench {
namespace {

/// `skip` elements at the start of the input make it misaligned.
Result plain(Type type, std::size_t length, bool backward, std::size_t skip) {
  Sides sides(type, skip + length, length);
  const Span input = sides.input.span().slice(skip, skip + length);
  const ScanPlan plan(gpu(), {.type = type, .backward = backward}, length);
  return sides.compare([&] { plan.run(input, sides.ours); },
                       cub_scan(input, sides.theirs, backward), 2 * input.bytes());
}

Result by_flags(Type type, std::size_t length, Type flag_type, double mean) {
  Sides sides(type, length, length);
  const Array flags = random_flags(flag_type, length, 1 / mean);
  const Array keys = keys_of(flags);
  const ScanPlan plan(gpu(), {.type = type}, length);
  return sides.compare([&] { plan.run_by_flags(sides.input, flags, sides.ours); },
                       {cub_scan_by_key(keys, sides.input, sides.theirs)},
                       length * ((2 * size_of(type)) + size_of(flag_type)));
}

Result by_offsets(Type type, std::size_t length, double mean) {
  Sides sides(type, length, length);
  const Array flags = random_flags(Type::u8, length, 1 / mean);
  const Array keys = keys_of(flags);
  const auto heads = gpu().to_vector<std::uint8_t>(flags);
  std::vector<std::uint32_t> bounds;
  for (std::size_t i = 0; i <= length; ++i) {
    if (i == 0 || i == length || heads[i] != 0) bounds.push_back(i);
  }
  const Array offsets = gpu().copy_of(bounds);
  const ScanPlan plan(gpu(), {.type = type}, length);
  return sides.compare([&] { plan.run_by_offsets(sides.input, offsets, sides.ours); },
                       {cub_scan_by_key(keys, sides.input, sides.theirs)},
                       (2 * length * size_of(type)) + offsets.span().bytes());
}

Result by_rows(Type type, const Rows& rows) {
  const std::size_t length = rows.count * rows.pitch;
  Sides sides(type, length, length);
  if (rows.pitch > rows.length) sides.clear_outputs();
  const ScanPlan plan(gpu(), {.type = type}, length);
  return sides.compare([&] { plan.run_rows(sides.input, rows, sides.ours); },
                       {cub_scan_rows(sides.input, rows, sides.theirs)},
                       2 * rows.count * rows.length * size_of(type));
}

template <class T, class Flag>
Result compact(std::size_t length, int percent) {
  Sides sides(type_of<T>, length, length);
  sides.clear_outputs();
  const Array flags = random_flags(type_of<Flag>, length, percent / 100.0);
  Counts counts;
  const CompactPlan plan(gpu(), {.type = type_of<T>}, length);
  return measure({
      .ours = [&] { plan.run(sides.input, flags, sides.ours, counts.ours); },
      .peers = {cub_select<T, Flag>(sides.input, flags, sides.theirs, counts.theirs)},
      .check = [&] { return sides.agree() && counts.agree(); },
      .bytes_moved = length * ((100 * sizeof(Flag)) + (2 * sizeof(T) * percent)) / 100,
  });
}

void add_scan(const std::string& group, Type type, int exponent, bool backward,
              std::size_t skip = 0) {
  add(group,
      std::format("scan {} {}{} 2^{}", type_label(type), backward ? "backward" : "forward",
                  skip > 0 ? " misaligned" : "", exponent),
      [=] { return plain(type, two_to(exponent), backward, skip); });
}

void add_segmented(Type type, std::size_t length) {
  const auto add_case = [&](const std::string& how, std::function<Result()> run) {
    add("scan-segmented", std::format("scan {} {} {}", type_label(type), how, size_label(length)),
        std::move(run));
  };
  for (const int mean : {8, 1000, 1'000'000}) {
    for (const Type flag_type : {Type::i8, Type::i32}) {
      add_case(std::format("{} flags, mean {},", type_label(flag_type), mean),
               [=] { return by_flags(type, length, flag_type, mean); });
    }
    add_case(std::format("offsets, mean {},", mean),
             [=] { return by_offsets(type, length, mean); });
    const Rows dense{
        .count = length / mean, .length = std::size_t(mean), .pitch = std::size_t(mean)};
    add_case(std::format("rows of {},", mean), [=] { return by_rows(type, dense); });
  }
  if (type != Type::i32) return;
  for (const std::size_t row : {1000, 1001}) {
    add_case(std::format("rows of {}, pitch 1024,", row),
             [=] { return by_rows(type, {.count = length / 1024, .length = row, .pitch = 1024}); });
  }
}

template <class T, class Flag>
void add_compact() {
  for (const int exponent : {20, 24, 28}) {
    for (const int percent : {1, 50, 99}) {
      add("compact",
          std::format("compact {}, {} flags, {}% of 2^{}", type_label(type_of<T>),
                      type_label(type_of<Flag>), percent, exponent),
          [=] { return compact<T, Flag>(two_to(exponent), percent); });
    }
  }
}

template <class T, Op kOp>
void add_reduce() {
  for (const int exponent : {10, 15, 20, 24, 28}) {
    add("floor", std::format("reduce {} {} 2^{}", type_label(type_of<T>), name_of(kOp), exponent),
        [=] {
          Sides sides(type_of<T>, two_to(exponent), 1);
          const ReducePlan plan(gpu(), {.type = type_of<T>, .op = kOp}, two_to(exponent));
          return sides.compare([&] { plan.run(sides.input, sides.ours); },
                               {cub_reduce<T, kOp>(sides.input, sides.theirs)},
                               sides.input.span().bytes());
        });
  }
}

void add_cases() {
  using enum Type;
  using std::int32_t;
  using std::int8_t;
  for (const Type type : {i8, i16, i32, i64, f32, f64}) {
    for (const int exponent : {24, 26, 28}) {
      for (const bool backward : {false, true}) add_scan("scan-large", type, exponent, backward);
    }
    for (const int exponent : {10, 13, 15, 17, 20}) add_scan("scan-small", type, exponent, false);
    if (!is_float(type)) add_scan("floor", type, 26, false, 1);
  }
  add_segmented(i32, two_to(20));
  add_segmented(i32, two_to(26));
  add_segmented(f64, two_to(26));

  add_compact<int8_t, int8_t>();
  add_compact<int32_t, int8_t>();
  add_compact<int32_t, int32_t>();
  add_compact<std::int64_t, int8_t>();

  add_reduce<int8_t, Op::sum>();
  add_reduce<int32_t, Op::sum>();
  add_reduce<double, Op::sum>();
  add_reduce<float, Op::max>();
}

const Suite kSuite(add_cases);

}  // namespace
}  // namespace upsweep::bench
