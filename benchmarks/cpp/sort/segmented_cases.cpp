// Segmented sorts beside CUB. Both sides sort out of place, so the input never changes.
#include <algorithm>
#include <array>
#include <cstdint>
#include <format>

#include "harness/arrays.hpp"
#include "harness/segments.hpp"
#include "sort/segmented_peer.hpp"
#include "upsweep/sort.hpp"

namespace upsweep::bench {
namespace {

constexpr std::size_t kLength = two_to(26);

/// The slower of CUB's sorts can take seconds, so a trial on the first segments picks the one to
/// time. Those are enough to fill the GPU many times over, or else they are all.
template <class Key, class Value>
Peer faster_peer(const SortData& data, ConstSpan offsets) {
  const ConstSpan trial = offsets.slice(0, std::min(offsets.length, two_to(17)));
  std::vector<double> times;
  for (const Peer& peer : cub_segmented_sorts<Key, Value>(data, trial)) {
    peer.run();  // loads its kernels
    times.push_back(time_once(peer.run));
  }
  return cub_segmented_sorts<Key, Value>(data, offsets)[times[0] <= times[1] ? 0 : 1];
}

template <class Key, class Value>
Result run(Input input, std::size_t mean) {
  constexpr bool kPairs = !std::is_void_v<Value>;
  constexpr std::size_t kValues = kPairs ? kLength : 0;
  const Array offsets = segment_offsets(kLength, mean);
  const Array keys = generate(type_of<Key>, kLength, input);
  const Array values = generate(Type::u32, kValues, Input::uniform, 2);
  std::array sorted_keys{poisoned(keys.type(), kLength, 1), poisoned(keys.type(), kLength, 2)};
  std::array sorted_values{poisoned(Type::u32, kValues, 1), poisoned(Type::u32, kValues, 2)};
  const SortPlan plan(gpu(), {keys.type(), kPairs ? 4 : 0}, kLength);
  const SortData theirs{keys, values, sorted_keys[1], sorted_values[1], 8 * sizeof(Key)};
  return measure({
      .ours =
          [&] {
            kPairs ? plan.run_by_offsets(keys, values, offsets, sorted_keys[0], sorted_values[0])
                   : plan.run_by_offsets(keys, offsets, sorted_keys[0]);
          },
      .peers = {faster_peer<Key, Value>(theirs, offsets)},
      .check =
          [&] {
            return same_bits(sorted_keys[0], sorted_keys[1]) &&
                   same_bits(sorted_values[0], sorted_values[1]);
          },
      .bytes_moved = (2 * (keys.span().bytes() + values.span().bytes())) + offsets.span().bytes(),
  });
}

template <class Key, class Value>
void add_case(Input input, std::size_t mean) {
  add("segmented-sort",
      std::format("sort {}{} {}, {}", type_label(type_of<Key>), std::is_void_v<Value> ? "" : "+int",
                  input_label(input), mean_label(mean)),
      [=] { return run<Key, Value>(input, mean); });
}

void add_cases() {
  for (const std::size_t mean : kSegmentMeans) {
    add_case<std::int32_t, void>(Input::uniform, mean);
    add_case<std::int64_t, void>(Input::uniform, mean);
    add_case<std::int32_t, std::uint32_t>(Input::uniform, mean);
    add_case<std::int64_t, std::uint32_t>(Input::uniform, mean);
  }
  for (const std::size_t mean : {32UL, 2048UL, two_to(14)}) {
    add_case<std::int32_t, void>(Input::zipf, mean);
    add_case<std::int64_t, std::uint32_t>(Input::timestamps, mean);
  }
}

const Suite kSuite(add_cases);

}  // namespace
}  // namespace upsweep::bench
