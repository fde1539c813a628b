// Float sums round, so these tests check that scan and reduce always round the same way.
#include <hwy/targets.h>

#include <cmath>

#include "scan/oracle.hpp"
#include "support/device_test.hpp"
#include "upsweep/reduce.hpp"

namespace upsweep::testing {
namespace {

class ScanBits : public DeviceTest {
 protected:
  void TearDown() override {
    set_max_threads(threads_);
    hwy::SetSupportedTargetsForTest(0);
    DeviceTest::TearDown();
  }

  /// The results of a scan, a scan by rows and a reduction, one after the other.
  Words results(const ScanConfig& config, const Words& words, std::size_t offset = 0) {
    const std::size_t length = words.size();
    const WordArray input(device, config.type, words, offset);
    const WordArray outputs(device, config.type, (2 * length) + 1, 2 * offset);
    const ScanPlan plan(device, config, length);
    plan.run(input, outputs.span().slice(0, length));
    plan.run_rows(input, {.count = 5, .length = length / 5, .pitch = length / 5},
                  outputs.span().slice(length, 2 * length));
    ReducePlan(device, {.type = config.type, .op = config.op}, length)
        .run(input, outputs.span().slice(2 * length, (2 * length) + 1));
    return outputs.words();
  }

 private:
  int threads_ = max_threads();
};

TEST_P(ScanBits, RepeatAtAnyAlignmentAndThreadCount) {
  for (const ScanConfig& config :
       {ScanConfig{.type = Type::f32}, {.type = Type::f64, .exclusive = true, .backward = true}}) {
    const Words words = fractions(config.type, 800'005, 1);
    const Words first = results(config, words);
    for (const int variant : {0, 1, 2}) {
      set_max_threads(variant == 2 ? 64 : variant + 1);
      EXPECT_TRUE(same_bits(results(config, words, variant), first)) << describe(config);
    }
  }
}

TEST_P(ScanBits, RepeatAtEveryVectorWidth) {
  for (const Type type : {Type::f32, Type::f64, Type::i8, Type::u16, Type::i64}) {
    for (const ScanConfig& config : configs_of(type)) {
      if (device.is_gpu() && config.op != Op::sum) continue;
      const bool rounds = is_float(type) && config.op == Op::sum;
      const Words words = rounds ? fractions(type, 17'005, 2) : exact_input(config, 1005, 2);
      hwy::SetSupportedTargetsForTest(0);
      const Words first = results(config, words);
      for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target | HWY_STATIC_TARGET);
        EXPECT_TRUE(same_bits(results(config, words), first))
            << describe(config) << " on " << hwy::TargetName(target);
      }
    }
  }
}

TEST_P(ScanBits, ShortSegmentsAreRightAtEveryVectorWidth) {
  constexpr std::size_t kLength = 3001;
  const Words offsets = random_offsets(kLength, 9, 1);
  for (const Type type : {Type::f32, Type::i8, Type::i64}) {
    for (const ScanConfig& config : configs_of(type)) {
      const Words words = exact_input(config, kLength, 3);
      const Words expected = serial_scan(config, words, offsets);
      for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target | HWY_STATIC_TARGET);
        const WordArray data(device, type, words);
        ScanPlan(device, config, kLength)
            .run_by_offsets(data, WordArray(device, Type::i32, offsets), data);
        EXPECT_TRUE(same_bits(data.words(), expected))
            << describe(config) << " on " << hwy::TargetName(target);
      }
      hwy::SetSupportedTargetsForTest(0);
    }
  }
}

TEST_P(ScanBits, TenthsRepeatPlainAndAsOneSegment) {
  constexpr std::size_t kLength = 250'000;
  const Array input = device.copy_of(std::vector(kLength, 0.1));
  const Array offsets = device.copy_of(Words{0, kLength});
  const ScanPlan plan(device, {.type = Type::f64}, kLength);
  const auto run = [&](bool segmented) {
    const WordArray output(device, Type::f64, kLength);
    segmented ? plan.run_by_offsets(input, offsets, output) : plan.run(input, output);
    return output.words();
  };
  const Words first = run(false);
  for (const bool segmented : {false, true, true}) EXPECT_TRUE(same_bits(run(segmented), first));
}

TEST_P(ScanBits, LargeHostArraysMatchDeviceArrays) {
  set_max_threads(1);  // for several windows
  std::vector<double> numbers(2'200'001);
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = 1.0 / static_cast<double>(1 + i);
  for (const bool backward : {false, true}) {
    const ScanPlan plan(device, {.type = Type::f64, .backward = backward}, numbers.size());
    const MovingArray host(numbers);
    const Guarded array(device, numbers);
    plan.run(host);
    plan.run(array, array);
    EXPECT_TRUE(same_bits(host.read<double>(), array.read<double>()));
  }
}

TEST_P(ScanBits, LargeSumsRepeatAndKeepTheDocumentedErrorBound) {
  constexpr std::size_t kLength = 9'000'001;
  const Words words = fractions(Type::f32, kLength, 3);
  const WordArray input(device, Type::f32, words);
  const Guarded output(device, Type::f32, kLength);
  const ScanPlan plan(device, {.type = Type::f32}, kLength);
  plan.run(input, output);
  const std::vector<float> sums = output.read<float>();
  plan.run(input, output);
  EXPECT_TRUE(same_bits(output.read<float>(), sums));

  const double bound = ((kLength / 4096.0) + 3200) * 0x1p-24;
  double exact = 0;
  std::size_t outside = 0;
  for (std::size_t i = 0; i < kLength; ++i) {
    exact += number_of(Type::f32, words[i]);
    outside += std::abs(sums[i] - exact) <= bound * exact ? 0 : 1;
  }
  EXPECT_EQ(outside, 0);
}

UPSWEEP_RUN_ON_EVERY_BACKEND(ScanBits);

}  // namespace
}  // namespace upsweep::testing
