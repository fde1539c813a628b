#include "runtime/budget.hpp"

#include <algorithm>
#include <numeric>

#include "pieces/support.hpp"
#include "runtime/portable.hpp"
#include "spmv/temporary_file.hpp"
#include "upsweep/mapped_array.hpp"
#include "upsweep/streaming.hpp"

namespace upsweep::testing {
namespace {

using detail::kMiB;

class BudgetTest : public DeviceTest {};

TEST_P(BudgetTest, CoversEveryStreamOfTheProcess) {
  const std::size_t before = memory_use(device).live;
  const Device other = open_device();
  {
    const ScopedBudget budget(device, before + 1000);
    const Array first = device.allocate(Type::u8, 600);
    EXPECT_THAT([&] { return other.allocate(Type::u8, 401); }, throws<OutOfMemory>("budget"));
    EXPECT_EQ(other.allocate(Type::u8, 400).length(), 400);
    const MemoryUse use = memory_use(other);
    EXPECT_EQ(use.budget, before + 1000);
    EXPECT_EQ(use.live, before + 600);
    EXPECT_EQ(use.peak, before + 1000);
  }
  EXPECT_GT(memory_use(device).budget, 64 * kMiB);
  EXPECT_THROW((void)device.allocate(Type::u8, std::size_t{1} << 47), OutOfMemory);
  EXPECT_EQ(memory_use(device).live, before);
}

TEST_P(BudgetTest, LargeHostDataStreamsThroughPlansByItself) {
  std::vector<std::uint64_t> data = random_bits<std::uint64_t>(3'000'001, 1);
  std::vector<std::uint64_t> expected = data;
  std::ranges::sort(expected);
  const std::size_t before = memory_use(device).live;
  const ScopedBudget budget(device, before + (16 * kMiB));

  SortPlan(device, {Type::u64}, 0).run(HostView(data));
  EXPECT_TRUE(same_bits(data, expected));
  ScanPlan(device, {Type::u64}, 0).run(HostView(data));
  std::partial_sum(expected.begin(), expected.end(), expected.begin());
  EXPECT_TRUE(same_bits(data, expected));
  EXPECT_EQ(memory_use(device).live, before);
}

TEST_P(BudgetTest, TooLittleForAnyPieceChangesNothing) {
  const std::vector<int> data = random_bits<int>(100'000, 1);
  const ScopedBudget budget(device, memory_use(device).live + 1000);
  EXPECT_THROW(SortPlan(device, {}, 0).run(HostView(data)), OutOfMemory);
  EXPECT_THROW(Streaming({device}).scan({}, HostView(data)), OutOfMemory);
  EXPECT_EQ(data, random_bits<int>(100'000, 1));
}

UPSWEEP_RUN_ON_EVERY_BACKEND(BudgetTest);

TEST(BudgetSetting, IsReadAsJavaReadsHeapSizes) {
  EXPECT_EQ(detail::parse_gpu_memory("1000"), 1000);
  EXPECT_EQ(detail::parse_gpu_memory("512m"), 512 * kMiB);
  EXPECT_EQ(detail::parse_gpu_memory("4G"), 4096 * kMiB);
  for (const char* text : {"g", "0", "-1", "1.5g", "4gb", " 4g", "99999999t"}) {
    EXPECT_THAT([&] { return detail::parse_gpu_memory(text); }, throws("UPSWEEP_GPU_MEMORY"));
  }
}

TEST(MappedArrayTest, WritesReachTheFile) {
  const TemporaryFile file;
  file.write("upsweep");
  Streaming({Device::cpu()}, {.piece_bytes = 4})
      .sort({Type::u8}, MappedArray(file.path(), Type::u8, MappedArray::Mode::read_write));
  EXPECT_EQ(file.read(), "eeppsuw");
}

TEST(MappedArrayTest, NamesWhatIsWrongWithAFile) {
  const TemporaryFile file;
  const auto mapping = [](const std::filesystem::path& path) {
    return [=] { return MappedArray(path, Type::i32, MappedArray::Mode::read).length(); };
  };
  EXPECT_EQ(mapping(file.path())(), 0);
  file.write("12345");
  EXPECT_THAT(mapping(file.path()), throws<FileError>("5 bytes are not a whole number"));
  EXPECT_THAT(mapping(file.path().parent_path()), throws<FileError>("not a regular file"));
  EXPECT_THAT(mapping(file.path().string() + ".absent"), throws<FileError>("No such file"));
  EXPECT_THAT([&] { MappedArray(file.path(), Type::i32, 3); }, throws<FileError>("exists"));
  EXPECT_EQ(file.read(), "12345");
}

}  // namespace
}  // namespace upsweep::testing
