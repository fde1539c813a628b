// The top-k of segments, beside CUB's segmented sorts of the keys alone.
#include <format>

#include "harness/arrays.hpp"
#include "harness/segments.hpp"
#include "jobs/inputs.hpp"
#include "sort/segmented_peer.hpp"
#include "upsweep/top_k.hpp"

namespace upsweep::bench {
namespace {

constexpr std::size_t kLength = two_to(22);

Result run(int k, std::size_t mean) {
  const Array offsets = segment_offsets(kLength, mean);
  const Array keys = generate(Type::i32, kLength, Input::uniform);
  Array sorted = poisoned(Type::i32, kLength, 1);
  Array top = gpu().zeros(Type::i32, k * (offsets.length() - 1));
  Array indices = poisoned(Type::i32, top.length(), 2);
  const TopKPlan plan(gpu(), {.k = static_cast<std::size_t>(k), .smallest = true}, kLength);
  const Expr segment = Expr::index() / k;
  const Expr place = Expr::at(offsets, segment) + (Expr::index() % k);
  const Expr wrong = Expr::where(
      place < Expr::at(offsets, segment + 1),
      (Expr::at(sorted, place) != top) | (Expr::at(keys, indices) != top), Expr(indices) != -1);
  return measure(
      {.ours = [&] { plan.run_by_offsets(keys, offsets, top, indices); },
       .peers = cub_segmented_sorts<std::int32_t, void>({keys, {}, sorted, {}, 32}, offsets),
       .check = [&] { return sum(wrong) == 0; },
       .bytes_moved = keys.span().bytes() + (2 * top.span().bytes())});
}

void add_cases() {
  for (const auto& [k, mean] : {std::pair<int, std::size_t>{3, 256}, {3, kPowerLaw}, {32, 256}}) {
    add("floor", std::format("top {} of segments, {}", k, mean_label(mean)),
        [=] { return run(k, mean); });
  }
}

const Suite kSuite(add_cases);

}  // namespace
}  // namespace upsweep::bench
