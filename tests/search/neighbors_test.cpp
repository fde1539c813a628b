#include <algorithm>
#include <numeric>

#include "support/arrays.hpp"
#include "support/device_test.hpp"
#include "upsweep/expand.hpp"

namespace upsweep::testing {
namespace {

using Ints = std::vector<int>;
using Longs = std::vector<std::int64_t>;

class Neighbors : public DeviceTest {
 protected:
  template <class T>
  void expect_as_a_loop(std::size_t vertices, std::size_t visited);
};
UPSWEEP_RUN_ON_EVERY_BACKEND(Neighbors);

template <class T>
std::vector<T> below(std::size_t end, std::size_t length, std::uint64_t seed) {
  std::vector<T> numbers;
  for (const auto bits : random_bits<std::uint64_t>(length, seed)) numbers.push_back(bits % end);
  return numbers;
}

/// The frontier and its size are both input and output, as in a search. Vertex 0 has many edges.
template <class T>
void Neighbors::expect_as_a_loop(std::size_t vertices, std::size_t visited) {
  std::vector<T> offsets = below<T>(6, vertices + 1, 1);
  offsets[0] = 0;
  offsets[1] = 5000;
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  const std::vector<T> targets = below<T>(vertices, offsets.back(), 2);
  std::vector<T> frontier = below<T>(vertices, vertices, 3);
  frontier[0] = 0;
  const std::vector<T> before = below<T>(100, vertices, 4);
  const Guarded table(device, before);
  const Guarded on_frontier(device, frontier);
  const Guarded count(device, Longs{static_cast<std::int64_t>(visited)});
  relax_neighbors(device, 50, Expr(on_frontier.span()).first(count), device.copy_of(offsets),
                  device.copy_of(targets), table, on_frontier, count);

  std::vector<T> expected = before;
  std::vector<T> lowered;
  for (std::size_t i = 0; i < visited; ++i) {
    for (T edge = offsets[frontier[i]]; edge < offsets[frontier[i] + 1]; ++edge) {
      if (expected[targets[edge]] > 50) lowered.push_back(targets[edge]);
      expected[targets[edge]] = std::min<T>(50, expected[targets[edge]]);
    }
  }
  EXPECT_TRUE(same_bits(table.read<T>(), expected));
  ASSERT_EQ(count.read<std::uint64_t>()[0], lowered.size());
  std::copy(lowered.begin(), lowered.end(), frontier.begin());
  std::vector<T> listed = on_frontier.read<T>();
  for (auto* list : {&frontier, &listed}) std::sort(list->begin(), list->begin() + lowered.size());
  EXPECT_TRUE(same_bits(listed, frontier));
}

TEST_P(Neighbors, AreLoweredAndListedOnce) {
  for (const std::size_t visited : {0, 1, 2048, 2049, 70'001}) {
    expect_as_a_loop<int>(70'001, visited);
  }
  expect_as_a_loop<std::int64_t>(3, 3);
  expect_as_a_loop<std::int64_t>(700'000, 600'000);
}

TEST_P(Neighbors, TakeTheValuesOfTheTableAsItWas) {
  const Array offsets = device.copy_of(Ints{0, 2, 3, 3});
  const Array targets = device.copy_of(Longs{1, 2, 2});
  Array table = device.copy_of(Longs{9, 5, 20});
  Array lowered = device.zeros(Type::i32, 3);
  Array count = device.zeros(Type::i64, 1);
  relax_neighbors(device, Expr(table) - 8, Expr::index(), offsets, targets, table, lowered, count);
  EXPECT_EQ(device.to_vector<std::int64_t>(table), (Longs{9, 1, -3}));
}

class GpuNeighbors : public DeviceTest {};
UPSWEEP_RUN_ON_THE_GPU(GpuNeighbors);

TEST_P(GpuNeighbors, ALargeTileHasMoreEdgesThanAnIntCounts) {
  constexpr std::int64_t kEdges = 3 << 20;
  constexpr std::size_t kVisits = 2048;
  Array targets = device.allocate(Type::i32, kEdges);
  Array table = device.zeros(Type::i32, kEdges);
  Array lowered = device.allocate(Type::i32, kEdges);
  Array count = device.allocate(Type::i64, 1);
  assign(device, Expr::index(), targets);
  const Expr last = -(Expr::index() == std::int64_t{kVisits - 1});
  relax_neighbors(device, last, Expr(0).with_length(kVisits), device.copy_of(Longs{0, kEdges}),
                  targets, table, lowered, count);
  EXPECT_EQ(device.to_vector<std::int64_t>(count)[0], kEdges);
}

TEST_P(Neighbors, BadGraphsAreReported) {
  Array table = device.allocate(Type::i32, 2);
  Array lowered = device.zeros(Type::i32, 1);
  Array count = device.zeros(Type::i64, 1);
  const auto relaxing = [&](int vertex, const Ints& offsets, const Ints& targets) {
    return [=, &table, &lowered, &count, this] {
      assign(device, 9, table);
      relax_neighbors(device, 0, Expr(vertex).with_length(1), device.copy_of(offsets),
                      device.copy_of(targets), table, lowered, count);
      device.synchronize();
    };
  };
  EXPECT_THAT(relaxing(1, {0, 0}, {}), throws<BadIndex>("relax neighbors: an index"));
  for (const Ints& offsets : {Ints{1, 0}, Ints{0, 3}, Ints{-1, 1}}) {
    EXPECT_THAT(relaxing(0, offsets, {0, 0}), throws<BadIndex>("the offsets decrease, or leave"));
  }
  EXPECT_THAT(relaxing(0, {0, 1}, {2}), throws<BadIndex>("a target is outside"));
  EXPECT_THAT(relaxing(0, {0, 1}, {-1}), throws<BadIndex>("a target is outside"));
  EXPECT_THAT(relaxing(0, {0, 2}, {0, 1}), throws<BadIndex>("too short"));
  EXPECT_THAT([&] { relax_neighbors(device, 0, lowered, table, table, table, lowered, count); },
              throws("targets: overlaps"));
}

}  // namespace
}  // namespace upsweep::testing
