#include <algorithm>
#include <numeric>

#include "support/arrays.hpp"
#include "support/device_test.hpp"
#include "upsweep/top_k.hpp"

namespace upsweep::testing {
namespace {

using Ints = std::vector<int>;

class TopKByOffsets : public DeviceTest {
 protected:
  template <class Key, class Index>
  void expect_stable_sort(const std::vector<Key>& keys, const Ints& offsets, std::size_t k,
                          bool smallest);
};
UPSWEEP_RUN_ON_EVERY_BACKEND(TopKByOffsets);

template <class Key, class Index>
void TopKByOffsets::expect_stable_sort(const std::vector<Key>& keys, const Ints& offsets,
                                       std::size_t k, bool smallest) {
  const std::size_t length = (offsets.size() - 1) * k;
  std::vector<Key> top(length, 77);
  std::vector<Index> indices(length, -1);
  const Guarded on_top(device, top);
  const Guarded on_indices(device, type_of<Index>, length);
  TopKPlan(device, {type_of<Key>, k, smallest, type_of<Index>}, 0)
      .run_by_offsets(Guarded(device, keys, 1),
                      device.copy_of(std::vector<Index>(offsets.begin(), offsets.end())), on_top,
                      on_indices);
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    Ints order(offsets[s + 1] - offsets[s]);
    std::iota(order.begin(), order.end(), offsets[s]);
    std::ranges::stable_sort(
        order, [&](int a, int b) { return smallest ? keys[a] < keys[b] : keys[a] > keys[b]; });
    for (std::size_t rank = 0; rank < std::min(k, order.size()); ++rank) {
      top[(s * k) + rank] = keys[order[rank]];
      indices[(s * k) + rank] = order[rank];
    }
  }
  EXPECT_TRUE(same_bits(on_top.read<Key>(), top)) << "k = " << k;
  EXPECT_TRUE(same_bits(on_indices.read<Index>(), indices)) << "k = " << k;
}

TEST_P(TopKByOffsets, GivesTheStartOfEachSegmentsStableSort) {
  Ints mixed{0};
  for (const auto bits : random_bits<std::uint32_t>(600, 1)) {
    mixed.push_back(mixed.back() + static_cast<int>((bits >> 8) % (bits % 50 == 0  ? 6000
                                                                   : bits % 5 == 0 ? 400
                                                                                   : 70)));
  }
  Ints hollow(500, 40);
  hollow[0] = 0;
  for (const Ints& offsets :
       {Ints{0}, Ints{0, 0}, Ints{0, 1}, Ints{0, 2048, 50'000}, hollow, mixed}) {
    const auto bytes = random_bits<std::int8_t>(offsets.back(), 2);
    std::vector<float> ascending(offsets.back());
    std::iota(ascending.begin(), ascending.end(), -1000.0F);
    for (const std::size_t k : {0, 1, 4, 5, 32, 33}) {
      expect_stable_sort<std::int8_t, int>(bytes, offsets, k, false);
      expect_stable_sort<float, int>(ascending, offsets, k, k == 1);
      expect_stable_sort<std::uint64_t, std::uint64_t>(
          random_bits<std::uint64_t>(offsets.back(), 3), offsets, k, true);
    }
  }
}

TEST_P(TopKByOffsets, ThePlanSaysWhetherKeysAreSigned) {
  const Array offsets = device.copy_of(Ints{0, 3});
  const auto best_of = [&](Type planned, const Array& keys, std::size_t k) {
    Array top = device.zeros(keys.type(), k);
    Array indices = device.zeros(Type::i32, k);
    TopKPlan(device, {planned, k}, 0).run_by_offsets(keys, offsets, top, indices);
    return device.to_vector<int>(indices).front();
  };
  for (const std::size_t k : {2, 40}) {
    EXPECT_EQ(best_of(Type::u32, device.copy_of(Ints{1, -1, 5}), k), 1);
    EXPECT_EQ(best_of(Type::i32, device.copy_of(std::vector<unsigned>{1, ~0U, 5}), k), 2);
  }
}

TEST_P(TopKByOffsets, MisuseIsRefused) {
  const Array keys = device.zeros(Type::i32, 5000);
  for (const std::size_t k : {2, 40}) {
    const TopKPlan plan(device, {.k = k}, 0);
    const Guarded top(device, Type::i32, 2 * k);
    const Guarded indices(device, Type::i32, 2 * k);
    const auto running = [&](const Ints& offsets) {
      return [&, offsets] {
        plan.run_by_offsets(keys, device.copy_of(offsets), top, indices);
        device.synchronize();
      };
    };
    for (const Ints& offsets :
         {Ints{1, 2, 5000}, Ints{0, -1, 5000}, Ints{0, 9000, 5000}, Ints{0, 2, 4999}}) {
      EXPECT_THAT(running(offsets), throws<BadIndex>("the offsets must start at 0"));
    }
    EXPECT_THAT(running({0, 5000}), throws("top keys: has"));
  }
}

}  // namespace
}  // namespace upsweep::testing
