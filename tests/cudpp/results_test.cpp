// What CUDPP's calls compute. The primitives' own suites cover sizes; these cover the translation.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstring>

#include "cudpp/cudpp_test.hpp"
#include "support/arrays.hpp"

namespace upsweep::testing {
namespace {

using Ints = std::vector<int>;
using Words = std::vector<unsigned>;

constexpr unsigned kBackward = CUDPP_OPTION_BACKWARD;
constexpr unsigned kExclusive = CUDPP_OPTION_EXCLUSIVE;

class Cudpp : public CudppTest {
 protected:
  template <class T>
  std::vector<T> scanned(const CUDPPConfiguration& what, const std::vector<T>& input) {
    T* data = put(input);
    EXPECT_EQ(cudppScan(plan(what), data, data, input.size()), CUDPP_SUCCESS);
    return get(data, input.size());
  }

  /// Shows a type's width, and whether it is signed or a float.
  template <class T>
  void expect_datatype(CUDPPDatatype type) {
    const auto minus_two = static_cast<T>(-2);
    EXPECT_EQ(
        scanned<T>(config(CUDPP_SCAN, type, 0, CUDPP_MAX), {static_cast<T>(-3), minus_two, 1}),
        (std::vector<T>{static_cast<T>(-3), minus_two, std::max<T>(minus_two, 1)}));
  }
};
UPSWEEP_RUN_ON_EVERY_BACKEND(Cudpp);

TEST_P(Cudpp, ScansFollowTheirOptionsAndOutgrowTheirPlans) {
  const Ints input{3, 1, 4, 2};
  const auto scan = [&](unsigned options, CUDPPOperator op) {
    return scanned(config(CUDPP_SCAN, CUDPP_INT, options, op), input);
  };
  EXPECT_EQ(scan(0, CUDPP_ADD), (Ints{3, 4, 8, 10}));
  EXPECT_EQ(scan(kExclusive | CUDPP_OPTION_CTA_LOCAL, CUDPP_MULTIPLY), (Ints{1, 3, 3, 12}));
  EXPECT_EQ(scan(kBackward, CUDPP_MIN), (Ints{1, 1, 2, 2}));
  EXPECT_EQ(scan(kBackward | kExclusive, CUDPP_MAX), (Ints{4, 4, 2, INT32_MIN}));
}

TEST_P(Cudpp, EachDatatypeIsItsCType) {
  expect_datatype<std::int8_t>(CUDPP_CHAR);
  expect_datatype<std::uint8_t>(CUDPP_UCHAR);
  expect_datatype<std::int16_t>(CUDPP_SHORT);
  expect_datatype<std::uint16_t>(CUDPP_USHORT);
  expect_datatype<int>(CUDPP_INT);
  expect_datatype<unsigned>(CUDPP_UINT);
  expect_datatype<float>(CUDPP_FLOAT);
  expect_datatype<double>(CUDPP_DOUBLE);
  expect_datatype<std::int64_t>(CUDPP_LONGLONG);
  expect_datatype<std::uint64_t>(CUDPP_ULONGLONG);
}

TEST_P(Cudpp, OnlyExclusiveFloatScansStartFromFiniteLimits) {
  const std::vector<float> input{INFINITY, 1};
  EXPECT_EQ(scanned(config(CUDPP_SCAN, CUDPP_FLOAT, kExclusive, CUDPP_MIN), input),
            (std::vector{FLT_MAX, FLT_MAX}));
  EXPECT_EQ(scanned(config(CUDPP_SCAN, CUDPP_FLOAT, 0, CUDPP_MIN), input), input);
}

TEST_P(Cudpp, MultiScanTakesAnyPitchAndLeavesTheGaps) {
  const int* in = put(Ints{1, 2, 0, 3, 4, 0, 5, 6});
  int* out = put(Ints(8, -1));
  EXPECT_EQ(cudppMultiScan(plan(config(CUDPP_SCAN), 3, 3), out, in, 2, 3), CUDPP_SUCCESS);
  EXPECT_EQ(get(out, 8), (Ints{1, 3, -1, 3, 7, -1, 5, 11}));
  EXPECT_EQ(cudppMultiScan(plan(config(CUDPP_SCAN), 1, 99), out, in, 4, 1), CUDPP_SUCCESS);
  EXPECT_EQ(get(out, 4), (Ints{1, 3, 3, 6}));
}

TEST_P(Cudpp, SegmentFlagsMarkTheLowestIndexGoingBackward) {
  int* data = put(Ints{1, 2, 3, 4, 5});
  const CUDPPHandle scan = plan(config(CUDPP_SEGMENTED_SCAN, CUDPP_INT, kBackward | kExclusive));
  EXPECT_EQ(cudppSegmentedScan(scan, data, data, put(Words{1, 0, 1, 0, 0}), 5), CUDPP_SUCCESS);
  EXPECT_EQ(get(data, 5), (Ints{2, 0, 9, 5, 0}));
}

TEST_P(Cudpp, CompactNeedsRoomOnlyForWhatItKeeps) {
  const CUDPPHandle compact = plan(config(CUDPP_COMPACT, CUDPP_INT, kBackward));
  int* memory = put(Ints{-1, -1, -1, 1, 2, 3, 4, 5});
  const unsigned* flags = put(Words{0, 2, 0, 1, 0});
  std::size_t* count = put(std::vector{SIZE_MAX});
  for (int* out : {put(Ints(3, -1)), memory}) {
    EXPECT_EQ(cudppCompact(compact, out, count, memory + 3, flags, 5), CUDPP_SUCCESS);
    EXPECT_EQ(get(out, 3), (Ints{4, 2, -1}));
    EXPECT_EQ(get(count, 1)[0], 2);
  }
  EXPECT_THAT(cudppCompact(compact, put(Ints(1)), count, memory + 3, flags, 5), illegal("output"));
}

TEST_P(Cudpp, CompactFillsTheCountThatWasAllocated) {
  const CUDPPHandle compact = plan(config(CUDPP_COMPACT));
  const int* in = put(Ints{1, 2, 3});
  const unsigned* flags = put(Words{1, 0, 1});
  const auto count_into = [&](void* count) {
    return cudppCompact(compact, put(Ints(3)), static_cast<std::size_t*>(count), in, flags, 3);
  };
  unsigned* words = put(Words(3, 9));
  EXPECT_EQ(count_into(words + 2), CUDPP_SUCCESS);
  EXPECT_EQ(get(words, 3), (Words{9, 9, 2}));
  EXPECT_EQ(count_into(words), CUDPP_SUCCESS);
  EXPECT_EQ(get(words, 3), (Words{2, 0, 2}));
  EXPECT_THAT(count_into(put(std::vector<std::int16_t>(1))), illegal("numValid"));
}

TEST_P(Cudpp, ReduceMayWriteIntoItsInput) {
  int* data = put(Ints{1, 2, 3, -1});
  EXPECT_EQ(cudppReduce(plan(config(CUDPP_REDUCE)), data + 3, data, 3), CUDPP_SUCCESS);
  EXPECT_EQ(cudppReduce(plan(config(CUDPP_REDUCE)), data, data, 4), CUDPP_SUCCESS);
  EXPECT_EQ(get(data, 4), (Ints{12, 2, 3, 6}));
}

TEST_P(Cudpp, BackwardDescendsStablyExceptInTheSortOfVersionOne) {
  const CUDPPHandle radix = plan(config(CUDPP_SORT_RADIX, CUDPP_INT, kBackward));
  const CUDPPHandle merge = plan(config(CUDPP_SORT_MERGE, CUDPP_INT, kBackward));
  const auto order = [&](const auto& sort) {
    int* values = put(Ints{0, 1, 2, 3});
    EXPECT_EQ(sort(put(Ints{5, -1, 5, 7}), values), CUDPP_SUCCESS);
    return get(values, 4);
  };
  const Ints descending{3, 0, 2, 1};
  EXPECT_EQ(order([&](int* k, int* v) { return cudppRadixSort(radix, k, v, 4); }), descending);
  EXPECT_EQ(order([&](int* k, int* v) { return cudppSort(radix, k, v, 32, 4); }),
            (Ints{1, 0, 2, 3}));
  EXPECT_EQ(order([&](int* k, int* v) { return cudppSort(radix, k, v, 4); }), descending);
  EXPECT_EQ(order([&](int* k, int* v) { return cudppMergeSort(merge, k, v, 4); }), descending);

  int* keys = put(Ints{1, 3, 2});
  EXPECT_EQ(cudppMergeSort(merge, keys, nullptr, 3), CUDPP_SUCCESS);
  EXPECT_EQ(get(keys, 3), (Ints{3, 2, 1}));
}

TEST_P(Cudpp, KeyBitsRoundUpToFourAndAreIgnoredInShortSorts) {
  const CUDPPHandle sort =
      plan(config(CUDPP_SORT_RADIX, CUDPP_UINT, CUDPP_OPTION_KEYS_ONLY | CUDPP_OPTION_FORWARD));
  struct Case {
    std::size_t length;
    int key_bits;
    unsigned mask;
  };
  for (const Case& c : {Case{1025, 9, 0xfff}, Case{1024, 9, ~0U}, Case{1025, 29, ~0U},
                        Case{1025, 64, ~0U}, Case{10, 0, 0}, Case{5000, 0, 0}}) {
    Words expected = random_bits<unsigned>(c.length, c.key_bits);
    unsigned* keys = put(expected);
    std::ranges::stable_sort(expected, {}, [&](unsigned key) { return key & c.mask; });
    EXPECT_EQ(cudppSort(sort, keys, nullptr, c.key_bits, c.length), CUDPP_SUCCESS);
    EXPECT_TRUE(same_bits(get(keys, c.length), expected)) << c.key_bits << " bits";
  }
}

TEST_P(Cudpp, MultiplyOverwritesYAndGivesEmptyRowsZero) {
  const Ints values{2, 3, -4};
  const Words row_starts{0, 0, 2, 2, 3};
  const Words columns{2, 0, 1};
  CUDPPHandle matrix = 0;
  ASSERT_EQ(cudppSparseMatrix(&matrix, config(CUDPP_SPMVMULT), 3, 5, values.data(),
                              row_starts.data(), columns.data()),
            CUDPP_SUCCESS);
  int* y = put(Ints(5, 99));
  EXPECT_EQ(cudppSparseMatrixVectorMultiply(matrix, y, put(Ints{1, 10, 100})), CUDPP_SUCCESS);
  EXPECT_EQ(get(y, 5), (Ints{0, 203, 0, -40, 0}));
  EXPECT_THAT(cudppSparseMatrixVectorMultiply(matrix, y, put(Ints(2))), illegal("x: 12 bytes"));
  EXPECT_EQ(cudppDestroyPlan(matrix), CUDPP_ERROR_INVALID_PLAN);
  EXPECT_EQ(cudppDestroySparseMatrix(matrix), CUDPP_SUCCESS);
}

TEST_P(Cudpp, RandRepeatsItselfAndIgnoresTheOtherFields) {
  CUDPPConfiguration uninitialised;
  std::memset(&uninitialised, 0xff, sizeof(uninitialised));
  uninitialised.algorithm = CUDPP_RAND_MD5;
  const CUDPPHandle random = plan(uninitialised);
  EXPECT_EQ(cudppRandSeed(random, 9999), CUDPP_SUCCESS);
  for (unsigned* out : {put(Words(39)), put(Words(39))}) {
    EXPECT_EQ(cudppRand(random, out, 39), CUDPP_SUCCESS);
    EXPECT_EQ(get(out, 39).back(), 0xb14a9644);
  }
}

}  // namespace
}  // namespace upsweep::testing
