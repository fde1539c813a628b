#include <algorithm>
#include <thread>

#include "runtime/bus_copy.hpp"
#include "runtime/portable.hpp"
#include "runtime/stretches.hpp"
#include "support/arrays.hpp"
#include "support/device_test.hpp"
#include "upsweep/pinned_array.hpp"
#include "upsweep/scan.hpp"

namespace upsweep::testing {
namespace {

using detail::kKiB;
using detail::kMiB;
using Bytes = std::vector<std::uint8_t>;

class HostData : public DeviceTest {};
UPSWEEP_RUN_ON_EVERY_BACKEND(HostData);

class BusCopy : public ::testing::TestWithParam<detail::Scarce> {};
INSTANTIATE_TEST_SUITE_P(, BusCopy, ::testing::Values(detail::Scarce::bus, detail::Scarce::cores));

TEST_P(BusCopy, CopiesExactlyItsBytesAtAnyAlignment) {
  for (const std::size_t bytes : {1UL, (256 * kKiB) - 1, 256 * kKiB, kMiB + 77}) {
    for (const std::size_t offset : {0, 1, 16, 63}) {
      const Bytes elements = random_bits<std::uint8_t>(bytes + 128, offset);
      Bytes expected(elements.size());
      std::copy_n(&elements[offset], bytes, &expected[offset]);

      Bytes buffer(elements.size());
      auto* start = reinterpret_cast<std::byte*>(&buffer[offset]);
      detail::copy_for_bus(MovingArray(elements), offset, bytes, start, GetParam());
      EXPECT_TRUE(same_bits(buffer, expected));
      const MovingArray back{Bytes(elements.size())};
      detail::copy_from_bus(start, back, offset, bytes, GetParam());
      EXPECT_TRUE(same_bits(back.read<std::uint8_t>(), expected));
    }
  }
}

TEST_P(BusCopy, GathersAndScattersStretchesOfAnyLength) {
  const std::vector<detail::Stretch> stretches{{9, 9},   {200'000, 233'333}, {7, 8},
                                               {50, 50}, {20, 45},           {99, 150'000}};
  const std::vector<int> elements = random_bits<int>(240'000, 1);
  std::vector<int> gathered;
  std::vector<int> scattered(elements.size());
  for (const auto [from, to] : stretches) {
    gathered.insert(gathered.end(), &elements[from], &elements[to]);
    std::copy(&elements[from], &elements[to], &scattered[from]);
  }

  const MovingArray source(elements);
  const MovingArray back{std::vector<int>(elements.size())};
  std::vector<int> buffer(gathered.size());
  auto* start = reinterpret_cast<std::byte*>(buffer.data());
  const std::size_t head = 1001;
  const std::size_t rest = (buffer.size() * sizeof(int)) - head;
  for (const auto& [offset, bytes] : {std::pair(0UL, head), std::pair(head, rest)}) {
    detail::copy_for_bus(detail::HostStretches(source, stretches), offset, bytes, start + offset,
                         GetParam());
    detail::copy_from_bus(start + offset, detail::HostStretches(back, stretches), offset, bytes,
                          GetParam());
  }
  EXPECT_TRUE(same_bits(buffer, gathered));
  EXPECT_TRUE(same_bits(back.read<int>(), scattered));
}

TEST_P(HostData, SlicesOfPinnedArraysAreCopiedBothWays) {
  for (const std::size_t bytes : {0UL, 5UL, 64 * kKiB, (3 * kMiB) + 1}) {
    const Bytes elements = random_bits<std::uint8_t>(bytes, bytes);
    const PinnedArray pinned(device, Type::u8, bytes + 2);
    const HostSlice middle(pinned, 1, bytes + 1);
    auto* first = pinned.data<std::uint8_t>();
    std::ranges::copy(elements, first + 1);
    const Array copy = device.copy_of(middle);
    std::fill_n(first + 1, bytes, 0);  // the upload must be over
    device.download(copy, middle);
    EXPECT_TRUE(same_bits(Bytes(first + 1, first + 1 + bytes), elements));
    EXPECT_EQ(first[0] | first[bytes + 1], 0);
    EXPECT_THAT([&] { HostSlice(pinned, 1, bytes + 3); }, throws("outside"));
  }
  EXPECT_THROW(PinnedArray(device, Type::f64, 1UL << 46), OutOfMemory);
}

TEST_P(HostData, LargePinnedArrayOfOver2GiB) {
  constexpr std::size_t kLength = (std::size_t{1} << 31) + 41;
  const PinnedArray pinned(device, Type::u8, kLength);
  auto* bytes = static_cast<std::uint8_t*>(pinned.data());
  bytes[kLength - 2] = 7;
  Array array = device.copy_of(pinned);
  const Span tail = array.span().slice(kLength - 3, kLength);
  EXPECT_EQ(device.to_vector<std::uint8_t>(tail), (Bytes{0, 7, 0}));
  device.fill_bytes(tail, 9);
  device.download(array, pinned);
  EXPECT_EQ(Bytes(bytes + kLength - 4, bytes + kLength), (Bytes{0, 9, 9, 9}));
}

TEST_P(HostData, LargeCopiesOnMoreForksThanLanes) {
  const Bytes elements = random_bits<std::uint8_t>((70 * kMiB) + 8, 1);
  std::vector<std::jthread> threads(6);
  for (std::size_t skip = 0; skip < threads.size(); ++skip) {
    threads[skip] = std::jthread([&, skip] {
      const Device fork = device.fork();
      const Bytes own(elements.begin() + static_cast<std::ptrdiff_t>(skip), elements.end());
      EXPECT_TRUE(fork.to_vector<std::uint8_t>(fork.copy_of(own)) == own);
    });
  }
}

TEST_P(HostData, ScansInPiecesAsInOne) {
  constexpr std::size_t kLength = (5 * kMiB / 4) + 3;
  const auto elements = random_bits<std::uint32_t>(kLength, 2);
  const PinnedArray pinned(device, Type::u32, kLength);
  for (const int options : {0, 1, 2, 3}) {
    for (const auto& [type, op] : {std::pair(Type::u32, Op::sum), {Type::f32, Op::min}}) {
      const ScanPlan plan(
          device,
          {.type = type, .op = op, .exclusive = (options & 1) != 0, .backward = options > 1}, 0);
      Array whole = device.copy_of(HostView(elements.data(), kLength, type));
      plan.run(whole, whole);
      std::vector<std::uint32_t> expected(kLength);
      device.download(whole, HostView(expected.data(), kLength, type));

      const MovingArray moving(type, kLength, elements.data());
      plan.run(moving);
      EXPECT_TRUE(same_bits(moving.read<std::uint32_t>(), expected));
      std::ranges::copy(elements, pinned.data<std::uint32_t>());
      plan.run(HostView(pinned.data(), kLength, type));
      EXPECT_TRUE(std::equal(expected.begin(), expected.end(), pinned.data<std::uint32_t>()));
    }
  }
}

TEST_P(HostData, AnotherDeviceSharesMemoryAndStream) {
  Array array = device.copy_of(std::vector{1, 2, 3});
  {
    const Device guest = device.is_gpu() ? Device::on_stream(device.stream()) : Device::cpu();
    EXPECT_EQ(guest.stream(), device.stream());
    Array borrowed = guest.wrap(array.span().slice(1, 3).data, 2, Type::i32);
    ScanPlan(guest, {}, 2).run(borrowed, borrowed);
    EXPECT_THAT([&] { (void)guest.wrap(array.span().data, 1UL << 42, Type::i32); },
                throws("address"));
    EXPECT_THAT([&] { (void)guest.wrap(nullptr, 1, Type::i32); }, throws("address: is null"));
  }
  EXPECT_EQ(device.to_vector<int>(array), std::vector({1, 2, 5}));
}

}  // namespace
}  // namespace upsweep::testing
