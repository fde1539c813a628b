#include <array>
#include <cstdint>
#include <optional>
#include <thread>

#include "kernel/compiler.hpp"
#include "runtime/backend.hpp"
#include "runtime/cuda/cuda_queue.hpp"
#include "support/arrays.hpp"
#include "support/device_test.hpp"
#include "upsweep/kernel.hpp"
#include "upsweep/recording.hpp"

namespace upsweep::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;

constexpr const char* kAdd = R"(
    extern "C" __global__ void add(const int* x, int* y, int amount, size_t n) {
      size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
      if (i < n) y[i] = x[i] ^ amount;
    })";

class KernelLaunch : public DeviceTest {
 protected:
  void expect_works(const Kernel& kernel, const Device& on, std::size_t length = 1000) const {
    std::vector<int> expected = random_bits<int>(length, length);
    const Guarded x(on, expected, 1);
    const Guarded y(on, Type::i32, length, 3);
    kernel.launch(on, Grid::covering(length), x.span(), y.span(), -77, length);
    for (int& element : expected) element ^= -77;
    EXPECT_TRUE(same_bits(y.read<int>(), expected));
  }

  const Kernel add = Kernel::compile(kAdd, "add");
};

TEST_P(KernelLaunch, CoversEveryLength) {
  for (const std::size_t length : {0, 1, 255, 256, 257, 70'001}) expect_works(add, device, length);
  EXPECT_EQ(device.counters().launches, 5);
}

TEST_P(KernelLaunch, EveryKindOfArgumentArrivesIntact) {
  struct Pair {
    int a;
    int padding;
    double b;
  };
  const auto pair = std::bit_cast<std::array<std::byte, sizeof(Pair)>>(Pair{-5, 0, 0.25});
  Array seen = device.zeros(Type::f64, 11);
  Kernel::compile(R"(
      struct Pair { int a; double b; };
      __global__ void k(signed char a, Pair p, unsigned short b, long c, bool d, float e, double f,
                        unsigned g, const void* none, int narrowed, double* seen) {
        double all[] = {double(a), double(p.a), p.b, double(b), double(c), double(d), e, f,
                        double(g), double(none == nullptr), double(narrowed)};
        for (double value : all) *seen++ = value;
      })",
                  "k")
      .launch(device, Grid(), -3, Argument::Bytes(pair.begin(), pair.end()), 65535, -4, true, 1.5F,
              2.5F, -1, nullptr, std::int64_t{-9}, seen);
  EXPECT_THAT(device.to_vector<double>(seen),
              ElementsAre(-3, -5, 0.25, 65535, -4, 1, 1.5, 2.5, 4294967295, 1, -9));
}

TEST_P(KernelLaunch, RunsThreeDimensionsWithAllTheSharedMemory) {
  const std::size_t bytes = detail::as_cuda(device.queue()).gpu().shared_bytes_per_block;
  Array sizes = device.zeros(Type::i32, 7);
  Kernel::compile(R"(
      __global__ void k(unsigned* sizes, int last) {
        extern __shared__ volatile char bytes[];
        if (threadIdx.x + threadIdx.y + threadIdx.z > 0) return;
        bytes[last] = 1;
        atomicAdd(sizes, bytes[last]);
        if (blockIdx.x + blockIdx.y + blockIdx.z > 0) return;
        dim3 both[] = {gridDim, blockDim};
        for (dim3 d : both) *++sizes = d.x, *++sizes = d.y, *++sizes = d.z;
      })",
                  "k")
      .launch(device, {.blocks = {2, 3, 4}, .threads = {5, 6, 7}, .shared_bytes = bytes}, sizes,
              bytes - 1);
  EXPECT_THAT(device.to_vector<int>(sizes), ElementsAre(24, 2, 3, 4, 5, 6, 7));
}

TEST_P(KernelLaunch, AGridBeyondALimitNamesItAndTheNextLaunchWorks) {
  const std::size_t resident = add.resident_blocks(device, 256);
  const std::vector<std::pair<Grid, std::string>> cases{
      {{.blocks = {std::size_t{1} << 31, 1, 1}}, "2147483648 blocks in x"},
      {{.blocks = {(std::size_t{1} << 32) + 1, 1, 1}}, "limit is 2147483647"},
      {{.blocks = {1, 65536, 1}}, "65536 blocks in y, but this GPU's limit is 65535"},
      {{.blocks = {1, 1, 65536}}, "65536 blocks in z"},
      {{.threads = {1025, 1, 1}}, "1025 threads in x"},
      {{.threads = {1, 0, 1}}, "0 threads in y"},
      {{.threads = {1, 1, 65}}, "65 threads in z"},
      {{.threads = {32, 33, 1}}, "1056 threads, but this kernel's limit is 1024"},
      {{.shared_bytes = 1 << 20}, "1048576 bytes of dynamic shared memory"},
      {{.blocks = {resident + 1, 1, 1}, .threads = {256, 1, 1}, .cooperative = true}, "at once"}};
  for (const auto& beyond : cases) {
    EXPECT_THAT([&] { add.launch(device, beyond.first, nullptr, nullptr, 0, 0); },
                throws(beyond.second));
    expect_works(add, device);
  }
}

TEST_P(KernelLaunch, CooperativeBlocksCanWaitForOneAnother) {
  const Kernel meet = Kernel::compile(R"(
      __global__ void meet(unsigned* arrived, unsigned* seen) {
        if (threadIdx.x > 0) return;
        atomicAdd(arrived, 1);
        while ((seen[blockIdx.x] = atomicAdd(arrived, 0)) < gridDim.x) {}
      })",
                                      "meet");
  const std::size_t blocks = meet.resident_blocks(device, 1024);
  Array arrived = device.zeros(Type::i32, 1);
  Array seen = device.zeros(Type::i32, blocks);
  meet.launch(device, {.blocks = {blocks, 1, 1}, .threads = {1024, 1, 1}, .cooperative = true},
              arrived, seen);
  EXPECT_THAT(device.to_vector<int>(seen), Each(blocks));
}

TEST_P(KernelLaunch, OnlyKernelsOfOneCompilationShareVariables) {
  const std::string source = R"(
      __device__ int count;
      __global__ void step() { ++count; }
      __global__ void tell(int* out) { *out = count; })";
  const auto first = Kernel::compile_all(source, {"step", "tell"});
  const auto second = Kernel::compile_all(source, {"step", "tell"});
  Array counts = device.zeros(Type::i32, 2);
  first[0].launch(device, Grid());
  first[1].launch(device, Grid(), counts.span().slice(0, 1));
  second[1].launch(device, Grid(), counts.span().slice(1, 2));
  EXPECT_THAT(device.to_vector<int>(counts), ElementsAre(1, 0));
}

TEST_P(KernelLaunch, RunsPtxAndReportsBadPtxWithTheDriversLog) {
  std::string ptx = detail::Nvrtc::get().compile({kAdd, "add.cu", {}, {}, {}}).ptx;
  expect_works(Kernel::from_ptx(ptx, "add"), device);
  expect_works(Kernel::compile(kAdd, "add", {"-arch=compute_75"}), device);
  const Kernel bad = Kernel::from_ptx(ptx.replace(ptx.find("xor.b32"), 3, "xyz"), "add");
  EXPECT_THAT([&] { bad.launch(device, Grid(), nullptr, nullptr, 0, 0); },
              throws<CompileError>("xyz"));
  expect_works(add, device);
}

TEST_P(KernelLaunch, ThreadsShareOneKernelFromItsFirstLaunch) {
  std::array<std::jthread, 4> threads;
  for (auto& thread : threads) thread = std::jthread([&] { expect_works(add, device.fork()); });
}

TEST_P(KernelLaunch, OutlivesItsKernelObject) {
  constexpr const char* kSlow = R"(
      __global__ void slow(int* count) {
        for (long long start = clock64(); clock64() - start < 20000000;) {}
        ++*count;
      })";
  Array count = device.zeros(Type::i32, 1);
  {
    const Kernel slow = Kernel::compile(kSlow, "slow");
    for (int i = 0; i < 3; ++i) slow.launch(device, Grid(), count);
  }
  EXPECT_THAT(device.to_vector<int>(count), ElementsAre(3));

  std::optional slow = Kernel::compile(kSlow, "slow");
  const Recording recording(device, [&] { slow->launch(device, Grid(), count); });
  slow.reset();
  recording.replay();
  EXPECT_THAT(device.to_vector<int>(count), ElementsAre(5));
}

UPSWEEP_RUN_ON_THE_GPU(KernelLaunch);

}  // namespace
}  // namespace upsweep::testing
