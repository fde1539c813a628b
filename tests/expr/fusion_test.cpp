// A GPU's recording joins neighbouring calls; its replays must still do what the calls do.
#include <functional>

#include "support/arrays.hpp"
#include "support/device_test.hpp"
#include "upsweep/expr.hpp"
#include "upsweep/recording.hpp"

namespace upsweep::testing {
namespace {

struct Arrays {
  Arrays(const Device& device, std::size_t n)
      : x(device.allocate(Type::f64, n)),
        y(device.allocate(Type::f64, n)),
        floats(device.allocate(Type::f32, n)),
        bytes(device.zeros(Type::i8, n)),
        sum(device.zeros(Type::f64, 1)),
        float_sum(device.zeros(Type::f32, 1)),
        count(device.copy_of(std::vector<std::int64_t>{static_cast<std::int64_t>(n / 2)})) {
    assign(device, Expr::uniform(Type::f64, 1), x);
    assign(device, Expr::uniform(Type::f64, 2), y);
    assign(device, Expr::uniform(Type::f32, 3), floats);
  }

  [[nodiscard]] std::vector<std::uint8_t> contents(const Device& device) const {
    std::vector<std::uint8_t> all;
    for (const ConstSpan array :
         std::initializer_list<ConstSpan>{x, y, floats, bytes, sum, float_sum, count}) {
      const auto part = device.to_vector<std::uint8_t>({array.data, array.bytes(), Type::u8});
      all.insert(all.end(), part.begin(), part.end());
    }
    return all;
  }

  Array x, y, floats, bytes, sum, float_sum, count;
};

class Fusion : public DeviceTest {
 protected:
  /// `kernels` is the number that the graph should hold.
  void expect(std::uint64_t kernels, const std::function<void(Arrays&)>& calls) {
    for (const std::size_t n : {2, 70'001}) {
      Arrays plain(device, n);
      Arrays recorded(device, n);
      const auto launches_of = [&](const auto& work) {
        const std::uint64_t before = device.counters().launches;
        work();
        return device.counters().launches - before;
      };
      const std::uint64_t unfused = launches_of([&] { calls(plain); });
      const std::uint64_t both =
          launches_of([&] { Recording(device, [&] { calls(recorded); }).replay(); });
      calls(plain);
      EXPECT_TRUE(same_bits(recorded.contents(device), plain.contents(device)));
      if (device.is_gpu() && n > 2) {
        EXPECT_EQ(both - unfused - 1, kernels);
      }
    }
  }
};
UPSWEEP_RUN_ON_EVERY_BACKEND(Fusion);

TEST_P(Fusion, CallsThatMeetElementByElementShareAKernel) {
  expect(1, [&](Arrays& a) {
    assign(device, Expr(a.x) + a.y, a.x);
    assign(device, (Expr(a.x) * a.y) + a.sum, a.y);
    assign(device, 3, a.x);
    assign(device, Expr(a.x) + a.floats, a.floats);
    dot(device, a.floats, a.y, a.sum);
  });
  expect(1, [&](Arrays& a) {
    assign(device, Expr(a.x).first(a.count) + 1, a.x);
    norm(device, Expr(a.x).first(a.count), a.sum);
  });
}

TEST_P(Fusion, CallsThatNeedAllOfEachOtherDoNot) {
  const auto reversed = [](ConstSpan array) {
    return Expr::at(array, static_cast<std::int64_t>(array.length - 1) - Expr::index());
  };
  expect(3, [&](Arrays& a) {
    assign(device, Expr(a.x) + 1, a.x);
    assign(device, reversed(a.x), a.y);
    assign(device, Expr(a.floats) * 2, a.x);
  });
  expect(3, [&](Arrays& a) {
    dot(device, a.x, a.y, a.sum);
    assign(device, Expr(a.x) / a.sum, a.x);
    norm(device, a.x, a.float_sum);
    norm(device, a.y, a.sum);
  });
  expect(2, [&](Arrays& a) {
    const std::size_t n = a.x.length();
    assign(device, Expr(a.x.span().slice(1, n)) + 1, a.x.span().slice(1, n));
    assign(device, a.x.span().slice(0, n - 1), a.y.span().slice(1, n));
  });
  expect(2, [&](Arrays& a) {
    reduce(device, Expr(a.x).first(a.count) < 0.5, a.count, Op::sum);
    assign(device, Expr(a.y).first(a.count) + 1, a.y);
  });
}

TEST_P(Fusion, NarrowStoresAndTheOrderOfSumsAreKept) {
  expect(2, [&](Arrays& a) {
    assign(device, Expr::index(), a.bytes);
    assign(device, Expr(a.bytes) + a.floats, a.floats);
  });
  expect(2, [&](Arrays& a) {
    assign(device, Expr(a.x) + 1, a.x);
    reduce(device, a.floats, a.float_sum, Op::sum);
  });
}

}  // namespace
}  // namespace upsweep::testing
