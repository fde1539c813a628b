// More entries than an int counts. Only a GPU's host is sure to have the memory, so both back ends
// are tested here.
#include <numeric>

#include "spmv/sample.hpp"
#include "support/device_test.hpp"

namespace upsweep::testing {
namespace {

constexpr std::size_t kRowLength = 5000;
constexpr std::size_t kRows = 430'000;
constexpr std::size_t kEntries = kRows * kRowLength;
static_assert(kEntries > std::size_t{1} << 31);

template <class T>
Array repeated(const Device& device, const std::vector<T>& period) {
  Array array = device.allocate(type_of<T>, kEntries);
  const Span all = array.span();
  device.upload(HostView(period), all.slice(0, period.size()));
  for (std::size_t filled = period.size(); filled < kEntries; filled *= 2) {
    const std::size_t count = std::min(filled, kEntries - filled);
    device.copy(all.slice(0, count), all.slice(filled, filled + count));
  }
  return array;
}

void expect_right_at_the_far_end(const Device& device) {
  std::vector<std::int64_t> offsets(kRows + 1);
  for (std::size_t row = 0; row <= kRows; ++row) offsets[row] = row * kRowLength;
  std::vector<std::int32_t> columns(kRowLength);
  std::iota(columns.begin(), columns.end(), 0);
  const Numbers period = whole_numbers(7 * kRowLength, 301);
  const SparseMatrix matrix = SparseMatrix::from_csr(
      device, kRows, kRowLength, device.copy_of(offsets), repeated(device, columns),
      repeated(device, std::vector<std::int32_t>(period.begin(), period.end())));
  ASSERT_EQ(matrix.entries(), kEntries);

  const Numbers x = whole_numbers(kRowLength, 13);
  Numbers sums(7);
  for (std::size_t i = 0; i < period.size(); ++i)
    sums[i / kRowLength] += period[i] * x[i % kRowLength];
  const Numbers y = multiply(matrix, x);
  for (std::size_t row = 0; row < kRows; ++row) ASSERT_EQ(y[row], sums[row % 7]) << "row " << row;

  Array ints = device.allocate(Type::i32, kRows + 1);
  EXPECT_THAT([&] { matrix.row_offsets(ints); }, throws("cannot count 2150000000 entries"));
  Array diagonal = device.allocate(Type::i32, kRowLength);
  matrix.diagonal(diagonal);
  EXPECT_EQ(to_numbers(device, diagonal).back(), period[4999 % 7 * kRowLength + 4999]);
}

class SpmvLarge : public DeviceTest {};
UPSWEEP_RUN_ON_THE_GPU(SpmvLarge);

TEST_P(SpmvLarge, BillionsOfEntries) { expect_right_at_the_far_end(device); }

TEST_P(SpmvLarge, BillionsOfEntriesOnTheCpu) { expect_right_at_the_far_end(Device::cpu()); }

}  // namespace
}  // namespace upsweep::testing
