#include "upsweep/group.hpp"

#include <cmath>

#include "pieces/support.hpp"
#include "runtime/queue.hpp"
#include "sort/inputs.hpp"
#include "sort/oracle.hpp"
#include "spmv/temporary_file.hpp"

namespace upsweep::testing {
namespace {

class GroupTest : public DeviceTest {
 protected:
  /// With even shares, uneven ones, and empty ones in every place.
  [[nodiscard]] std::vector<DeviceGroup> groups() const {
    const auto devices = teams(device);
    return {{devices[0], {1, 1}},    {devices[0], {0, 1}},    {devices[1], {1, 7, 2}},
            {devices[1], {1, 0, 1}}, {devices[1], {1, 3, 0}}, {{device}, {1}}};
  }
};

Column downloaded(const DeviceGroup& group, const PartitionedArray& array, std::size_t length) {
  Column column(array.shares.front().type(), length);
  group.download(array, column.view());
  return column;
}

void check_group_sort(const DeviceGroup& group, const SortConfig& config, const Column& input) {
  SCOPED_TRACE(describe(config) + ", length " + std::to_string(input.length()));
  const std::vector<std::size_t> order = stable_order(config, input);
  PartitionedArray keys = group.partition(input.view());
  if (config.value_bytes == 0) {
    group.sort(config, keys);
  } else {
    const Column indices = make_values(config.value_bytes, input.length());
    PartitionedArray values = group.partition(indices.view());
    group.sort(config, keys, values);
    EXPECT_TRUE(same_bits(downloaded(group, values, input.length()), indices.gather(order)));
  }
  EXPECT_TRUE(same_bits(downloaded(group, keys, input.length()), input.gather(order)));
}

TEST_P(GroupTest, SortsWithEveryOption) {
  std::size_t turn = 0;
  for (const DeviceGroup& group : groups()) {
    for (const SortConfig& config : sort_configs()) {
      const std::size_t length = std::array{5003, 0, 1, 2, 777}[turn++ % 5];
      check_group_sort(group, config, make_keys("zipf", config.key_type, length, turn));
    }
  }
}

TEST_P(GroupTest, SortsEveryShapeOfKeysStably) {
  const std::vector<DeviceGroup> all = groups();
  std::size_t turn = 0;
  for (const std::string_view shape : key_shapes()) {
    SCOPED_TRACE(shape);
    check_group_sort(all[2 * (turn % 2)], {Type::f32, 4}, make_keys(shape, Type::f32, 4001, turn));
    ++turn;
  }
  for (const DeviceGroup& group : all) check_group_sort(group, {Type::i32, 4}, {Type::i32, 3000});
}

TEST_P(GroupTest, ScansAndReduces) {
  const std::vector<DeviceGroup> all = groups();
  std::size_t turn = 0;
  for (const Type type : {Type::u8, Type::i16, Type::i32, Type::u64, Type::f32, Type::f64}) {
    ++turn;
    for (const ScanConfig& config : configs_of(type)) {
      SCOPED_TRACE(describe(config));
      const DeviceGroup& group = all[++turn % all.size()];
      const std::size_t length = std::array{3001, 1, 500, 0, 2}[turn % 5];
      Words words = exact_input(config, length, turn);
      PartitionedArray data = group.partition(column_of(type, words).view());
      const Column total(type, 1);
      group.reduce({type, config.op}, data, total.view());
      group.scan(config, data);
      serial_scan(config, words, 0, length);
      EXPECT_TRUE(same_bits(downloaded(group, data, length), column_of(type, words)));
      if (!config.exclusive && length > 0) {
        EXPECT_TRUE(same_bits(total, column_of(type, {config.backward ? words[0] : words.back()})));
      }
    }
  }
}

TEST_P(GroupTest, MultipliesAgainAndAgain) {
  // Row r has r % 7 entries, and one row has a third of them all.
  constexpr int kSize = 500;
  std::vector<int> offsets{0};
  std::vector<int> columns;
  std::vector<int> values;
  for (int row = 0; row < kSize; ++row) {
    for (int k = 0; k < (row == 100 ? 750 : row % 7); ++k) {
      columns.push_back(((row * 31) + (k * 17)) % kSize);
      values.push_back(k - 2);
    }
    offsets.push_back(static_cast<int>(columns.size()));
  }
  for (const DeviceGroup& group : groups()) {
    const auto matrix = PartitionedMatrix::from_csr(group, kSize, kSize, HostView(offsets),
                                                    HostView(columns), HostView(values));
    std::vector<unsigned> expected = random_bits<unsigned>(kSize, 1);
    ReplicatedArray x = group.replicate(HostView(expected));
    PartitionedArray y = group.partitioned(Type::u32, matrix.starts());
    for (int step = 0; step < 3; ++step) {
      matrix.multiply(x, y, 3, step == 0 ? 0 : 1);
      group.copy(y, x);
      const std::vector<unsigned> before = expected;
      for (int row = 0; row < kSize; ++row) {
        if (step == 0) expected[row] = 0;
        for (int at = offsets[row]; at < offsets[row + 1]; ++at) {
          expected[row] += 3U * static_cast<unsigned>(values[at]) * before[columns[at]];
        }
      }
    }
    EXPECT_TRUE(same_bits(downloaded(group, y, kSize), Column(expected)));
    EXPECT_EQ(group.members().back().to_vector<unsigned>(x.copies.back()), expected);
  }
}

TEST_P(GroupTest, ReadsMatrixMarket) {
  const TemporaryFile file;
  file.write("%%MatrixMarket matrix coordinate real symmetric\n3 3 3\n1 1 2\n3 1 5\n2 2 -1\n");
  for (const DeviceGroup& group : groups()) {
    const auto matrix = PartitionedMatrix::read_matrix_market(group, file.path(), Type::f64);
    PartitionedArray y = group.partitioned(Type::f64, matrix.starts());
    matrix.multiply(group.replicate(HostView(std::vector{1.0, 10.0, 100.0})), y);
    EXPECT_TRUE(same_bits(downloaded(group, y, 3), Column(std::vector{502.0, -10.0, 5.0})));
  }
}

TEST_P(GroupTest, LargeSharesFollowTheWeights) {
  using ::testing::ElementsAre;
  EXPECT_THAT(DeviceGroup({device, device}).weights(), ElementsAre(0.5, 0.5));
  EXPECT_THAT(DeviceGroup({device, device, device}, {1, 0, 3}).split(100),
              ElementsAre(0, 25, 25, 100));
  // Which is faster is the hardware's business; but it is measured, and only once.
  const DeviceGroup mixed({device, Device::cpu()});
  EXPECT_EQ(mixed.weights()[0] != 0.5, device.is_gpu());
  EXPECT_EQ(DeviceGroup({device, Device::cpu()}).weights(), mixed.weights());
}

TEST_P(GroupTest, SortThatRunsOutOfMemoryChangesNothing) {
  const DeviceGroup group = groups()[2];
  const Column input = make_keys("uniform", Type::i32, 3000, 1);
  PartitionedArray keys = group.partition(input.view());
  const std::size_t live = memory_use(device).live;
  for (int k = 1;; ++k) {
    detail::fail_allocation(k);
    try {
      group.sort({}, keys);
      detail::fail_allocation(0);
      EXPECT_GT(k, 3);
      break;
    } catch (const OutOfMemory&) {
      EXPECT_TRUE(same_bits(downloaded(group, keys, input.length()), input));
      EXPECT_EQ(memory_use(device).live, live);
    }
  }
}

TEST_P(GroupTest, RefusesMisuse) {
  EXPECT_THAT([] { DeviceGroup({}); }, throws("devices"));
  for (const std::vector<double>& weights :
       {std::vector{1.0}, {0, 0}, {2, -1}, {1, std::nan("")}}) {
    EXPECT_THAT(([&] { DeviceGroup({device, device}, weights); }), throws("weights"));
  }
  const DeviceGroup group = groups()[0];
  PartitionedArray keys = group.partitioned(Type::i32, group.split(4));
  PartitionedArray uneven = group.partitioned(Type::i32, std::vector<std::size_t>{0, 1, 4});
  EXPECT_THAT([&] { groups()[0].sort({}, keys); }, throws("another group"));
  EXPECT_THAT([&] { groups()[2].scan({}, keys); }, throws("3 members"));
  EXPECT_THAT([&] { group.scan({Type::f32}, keys); }, throws("data"));
  EXPECT_THAT(([&] { group.sort({Type::i32, 4}, keys, uneven); }), throws("shared out"));
  EXPECT_THAT(([&] { group.sort({Type::i32, 4}, keys, keys); }), throws("overlaps"));
  const std::vector<int> two{0, 0};
  EXPECT_THAT(([&] {
                PartitionedMatrix::from_csr(group, 2, 2, HostView(std::vector{0, 3, 2}),
                                            HostView(two), HostView(two));
              }),
              throws("row offsets"));
}

UPSWEEP_RUN_ON_EVERY_BACKEND(GroupTest);

TEST(BestGroup, HasEachUsableGpuOnceOrElseTheCpu) {
  const Device first = Device::best();
  const DeviceGroup group = DeviceGroup::best();
  EXPECT_EQ(group.members().front().name(), first.name());
  EXPECT_EQ(group.members().size(), first.is_gpu() ? survey_gpus().usable.size() : 1);
}

}  // namespace
}  // namespace upsweep::testing
