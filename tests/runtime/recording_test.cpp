#include "upsweep/recording.hpp"

#include <numeric>

#include "support/arrays.hpp"
#include "support/device_test.hpp"
#include "upsweep/expand.hpp"
#include "upsweep/scan.hpp"
#include "upsweep/sort.hpp"

namespace upsweep::testing {
namespace {

using Ints = std::vector<int>;

class Recordings : public DeviceTest {
 protected:
  Array x = device.copy_of(Ints{1, 2, 3});

  void add(int amount) { assign(device, Expr(x) + amount, x); }
  Ints read() { return device.to_vector<int>(x); }
};
UPSWEEP_RUN_ON_EVERY_BACKEND(Recordings);

TEST_P(Recordings, CallsRunOnceAndThenAtEachReplay) {
  int amount = 0;
  const Recording recording(device, [&] {
    add(++amount);
    ScanPlan(device, {}, 0).run(x, x);
  });
  EXPECT_EQ(read(), (Ints{2, 5, 9}));
  const Counters before = device.counters();
  recording.replay();
  EXPECT_EQ(device.counters().launches - before.launches, device.is_gpu() ? 1 : 0);
  EXPECT_EQ(device.counters().allocations, before.allocations);
  EXPECT_EQ(read(), (Ints{3, 9, 19}));
  EXPECT_EQ(amount, 1);
}

TEST_P(Recordings, AReplayCanBeRecorded) {
  const Recording step(device, [&] { add(1); });
  const Recording three(device, [&] {
    for (int i = 0; i < 3; ++i) step.replay();
  });
  three.replay();
  EXPECT_EQ(read(), (Ints{8, 9, 10}));
  Recording(device, [] {}).replay();
}

TEST_P(Recordings, ReplaysSurviveScratchThatMoves) {
  constexpr std::size_t kLength = 200'000;
  const SortPlan sort(device, {}, 0);
  Array keys = device.allocate(Type::i32, kLength);
  Array numbers = device.allocate(Type::i32, 4);
  Array length = device.allocate(Type::i64, 1);
  const Recording recording(device, [&] {
    assign(device, std::int64_t{kLength - 1} - Expr::index(), keys);
    sort.run(keys, keys);
    ranges(device, 0, Expr(2).with_length(2), numbers, length);
  });
  Array longer = device.zeros(Type::i32, 4 * kLength);
  sort.run(longer, longer);
  device.trim();
  Ints expected(kLength);
  std::iota(expected.begin(), expected.end(), 0);
  for (int i = 0; i < 2; ++i) {
    device.fill_bytes(keys, 1);
    device.fill_bytes(length, 1);
    recording.replay();
    EXPECT_TRUE(same_bits(device.to_vector<int>(keys), expected));
    EXPECT_EQ(device.to_vector<std::int64_t>(length)[0], 4);
  }
}

TEST_P(Recordings, TemporariesLastAsLongAsTheRecording) {
  const std::uint64_t before = device.counters().bytes_live;
  {
    const Recording recording(device, [&] {
      Array temporary = device.zeros(Type::i32, 3);
      assign(device, Expr(temporary) + 2, temporary);
      assign(device, Expr(x) + temporary, x);
    });
    const Array later = device.copy_of(Ints{7, 7, 7});
    recording.replay();
    EXPECT_EQ(read(), (Ints{5, 6, 7}));
    EXPECT_EQ(device.to_vector<int>(later), (Ints{7, 7, 7}));
  }
  EXPECT_EQ(device.counters().bytes_live, before);
}

TEST_P(Recordings, AForkReplaysInOrderWithItsParent) {
  const Device fork = device.fork();
  Array sum = fork.zeros(Type::i32, 3);
  const Recording recording(fork, [&] { assign(fork, Expr(sum) + x, sum); });
  for (int i = 0; i < 100; ++i) {
    add(1);
    recording.replay();
  }
  EXPECT_EQ(fork.to_vector<int>(sum), (Ints{5151, 5252, 5353}));
}

TEST_P(Recordings, WhatCannotBeReplayedThrows) {
  const Device other = open_device();
  Array foreign = other.zeros(Type::i32, 3);
  Ints host{3, 2, 1};
  const auto expect_refusal = [&](const std::string& what, const std::function<void()>& calls) {
    EXPECT_THAT([&] { Recording(device, calls); },
                throws<NotRecordable>(what + " cannot be recorded"));
  };
  expect_refusal("Device::download", [&] { read(); });
  expect_refusal("Device::upload", [&] { device.upload(HostView(host), x); });
  expect_refusal("a wait", [&] { device.synchronize(); });
  expect_refusal("another device", [&] { other.fill_bytes(foreign, 1); });
  expect_refusal("another recording", [&] { Recording(device, [] {}); });
  expect_refusal("host data", [&] { SortPlan(device, {}, 3).run(HostView(host)); });
  expect_refusal("host data", [&] { ScanPlan(device, {}, 3).run(HostView(host)); });
  EXPECT_EQ(read(), (Ints{1, 2, 3}));
  EXPECT_EQ(host, (Ints{3, 2, 1}));
}

TEST_P(Recordings, ACallThatFailedIsLeftOut) {
  const Recording recording(device, [&] {
    EXPECT_THROW(assign(device, x, x.span().slice(0, 2)), InvalidArgument);
    add(1);
  });
  recording.replay();
  EXPECT_EQ(read(), (Ints{3, 4, 5}));
}

}  // namespace
}  // namespace upsweep::testing
