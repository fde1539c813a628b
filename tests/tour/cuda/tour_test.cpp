// Every kernel in few launches and fewer waits, which is what compute-sanitizer can afford. The CPU
// back end, which shares no kernel and which the oracles check, gives the expected results.
#include <initializer_list>

#include "runtime/backend.hpp"
#include "runtime/cuda/cuda_queue.hpp"
#include "support/device_test.hpp"
#include "tour/jobs.hpp"

namespace upsweep::testing {
namespace {

using Types = std::initializer_list<Type>;

constexpr Types kSignedTypes{Type::i8, Type::i16, Type::i32, Type::i64, Type::f32, Type::f64};
constexpr Types kWidths{Type::u8, Type::i16, Type::f32, Type::i64};

class Tour : public DeviceTest {
 protected:
  void visit(Jobs (*jobs_of)(Type), Types types) {
    for (const Type type : types) {
      for (const Job& job : jobs_of(type)) {
        Stage on_gpu(device, job);
        Stage on_cpu(Device::cpu(), job);
        on_gpu.run();
        on_cpu.run();
        EXPECT_TRUE(same_bits(on_gpu.results(), on_cpu.results()))
            << job.name << " of " << name_of(type);
      }
    }
  }

  void have_little_shared_memory() {
    detail::as_cuda(device.queue()).cap_shared_memory(64 * detail::kKiB);
  }
};
UPSWEEP_RUN_ON_THE_GPU(Tour);

TEST_P(Tour, Scans) { visit(scans, kSignedTypes); }
TEST_P(Tour, Reductions) { visit(reductions, kSignedTypes); }
TEST_P(Tour, Compactions) { visit(compactions, kWidths); }
TEST_P(Tour, Sorts) { visit(sorts, kWidths); }
TEST_P(Tour, SegmentedSorts) { visit(segmented_sorts, {Type::f32, Type::i64}); }
TEST_P(Tour, Selections) { visit(selections, kWidths); }
TEST_P(Tour, Searches) { visit(searches, kWidths); }
TEST_P(Tour, Expressions) { visit(expressions, {Type::i32, Type::f64}); }
TEST_P(Tour, LongMerge) { visit(long_merges, {Type::i64}); }
TEST_P(Tour, LongSort) { visit(long_sorts, {Type::i64}); }
TEST_P(Tour, Matrices) { visit(matrices, {Type::i32, Type::f64}); }
TEST_P(Tour, MatricesOfManyFloats) { visit(large_matrices, {Type::f32}); }
TEST_P(Tour, MatricesOfManyDoubles) { visit(large_matrices, {Type::f64}); }

TEST_P(Tour, MatricesWithLittleSharedMemory) {
  have_little_shared_memory();
  visit(large_matrices, {Type::f64});
}

TEST_P(Tour, SortsWithLittleSharedMemory) {
  have_little_shared_memory();
  visit(sorts, {Type::f32, Type::f64});
}

TEST_P(Tour, SegmentedSortsWithLittleSharedMemory) {
  have_little_shared_memory();
  visit(segmented_sorts, {Type::f32, Type::i64});
}

}  // namespace
}  // namespace upsweep::testing
