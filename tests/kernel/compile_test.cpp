// What needs NVRTC but no GPU: compiling, and checking arguments, which precedes the launch.
#include <climits>
#include <csignal>
#include <cstdint>
#include <limits>

#include "kernel/image.hpp"
#include "kernel/nvrtc.hpp"
#include "support/device_test.hpp"
#include "upsweep/kernel.hpp"

namespace upsweep::testing {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

Kernel taking(const std::string& parameters) {
  return Kernel::compile(
      "struct Pair { int a; double b; }; enum Mode { kOn };"
      "extern \"C\" __global__ void k(" +
          parameters + ") {}",
      "k");
}

/// Empty if the kernel takes the arguments; the CPU then refuses to launch it.
template <class... Arguments>
std::string refusal(const Kernel& kernel, const Device& cpu, Arguments&&... arguments) {
  try {
    kernel.launch(cpu, Grid(), arguments...);
  } catch (const InvalidArgument& mismatch) {
    return mismatch.what();
  } catch (const DeviceUnavailable& no_gpu) {
    EXPECT_THAT(no_gpu.what(), HasSubstr("a kernel needs a GPU"));
    return "";
  }
  return "the CPU launched it";
}

class KernelArguments : public ::testing::Test {
 protected:
  template <class... Arguments>
  std::string with(const std::string& parameters, Arguments&&... arguments) {
    return refusal(taking(parameters), cpu, arguments...);
  }

  Device cpu = Device::cpu();
  Array floats = cpu.zeros(Type::f32, 16);
  Array ints = cpu.zeros(Type::i32, 16);
};

TEST(KernelSource, ErrorHasTheLogWithTheSourcesLineNumbers) {
  EXPECT_THAT([] { Kernel::compile("\n\n__global__ void k() { oops(); }", "k"); },
              ThrowsMessage<CompileError>(AllOf(HasSubstr("kernel.cu(3)"), HasSubstr("oops"))));
  EXPECT_THAT(
      [] { Kernel::compile("__global__ void k() {}", "other"); },
      ThrowsMessage<CompileError>(AllOf(StartsWith("name: "), EndsWith("\"other\" is undefined"))));
  EXPECT_THAT([] { Kernel::compile("__global__ void k() {}", "k", {"--nonsense"}); },
              throws<CompileError>("--nonsense"));
}

TEST(KernelSource, TextThatWouldBeCutShortIsRefused) {
  using namespace std::string_literals;
  EXPECT_THAT([] { Kernel::compile("__global__ void k() {}\0 lost"s, "k"); }, throws("NUL"));
  EXPECT_THAT([] { Kernel::compile("__global__ void k() {}", "k\n#define X"); }, throws("name:"));
}

TEST(KernelSource, FindsTemplatesAndNamespacesAndResolvesTypedefs) {
  const auto kernels = Kernel::compile_all(R"(
      template <class A, class B> struct Both { A a; B b; };
      namespace my { template <class T> __global__ void fill(T* __restrict__ x, T v, size_t n) {} }
      __global__ void nested(Both<int, Both<char, float>> both, void (*f)(int, int), const int*) {}
      __global__ void none() {})",
                                           {"my::fill<short>", "nested", "none"});
  EXPECT_EQ(kernels[0].signature(), "my::fill<short>(short*, short, unsigned long)");
  EXPECT_EQ(kernels[1].signature(),
            "nested(Both<int, Both<char, float> >, void (*)(int, int), int const*)");
  EXPECT_EQ(kernels[2].signature(), "none()");
}

TEST(KernelSource, TakesAFileAsWrittenForNvccOnWindows) {
  const std::string source =
      "\xef\xbb\xbf#include <stdio.h>\r\n#include <stdint.h>\r\n#include <math.h>\r\n"
      "#include <float.h>\r\n#include <limits.h>\r\n#include <cuda_runtime.h>\r\n"
      "#include <cuda_fp16.h>\r\n#include <cuda/std/cstdint>\r\n"
      "__global__ void k(uint16_t* x, __half h) { printf(\"%f\", FLT_MAX * M_PI + INT_MAX + N); }";
  EXPECT_EQ(Kernel::compile(source, "k", {"-DN=3"}).signature(), "k(unsigned short*, __half)");
}

TEST(KernelSource, StandardHeadersAgreeWithTheHostsAndHaveTheirStdNames) {
  std::string source =
      "#include <cstdint>\n#include <climits>\n#include <cmath>\n#include <cstddef>\n";
  const auto same = [&](const std::string& name, unsigned long long value) {
    source += "static_assert(" + name + " == " + std::to_string(value) + "ULL);\n";
  };
  same("CHAR_BIT", CHAR_BIT);
  same("SCHAR_MIN", SCHAR_MIN);
  same("SHRT_MIN", SHRT_MIN);
  same("LONG_MIN", LONG_MIN);
  same("ULONG_MAX", ULONG_MAX);
  same("INT8_MIN", INT8_MIN);
  same("UINT16_MAX", UINT16_MAX);
  same("SIZE_MAX", SIZE_MAX);
  source += R"(__global__ void k(std::uint32_t* x, std::size_t n) {
    static_assert(sizeof(std::sqrt(2.f)) == 4 && M_SQRT2 * M_SQRT1_2 > 0.999999999);
    *x = std::abs(std::pow(*x, M_PI_2)) + std::isnan(M_LN2) + UINT64_C(1);
  })";
  EXPECT_EQ(Kernel::compile(source, "k").signature(), "k(unsigned int*, unsigned long)");
}

TEST(KernelSource, DeepNestingDoesNotOverflowTheStack) {
  const std::string sum = std::string(5000, '(') + "1" + std::string(5000, ')');
  EXPECT_EQ(Kernel::compile("__global__ void k(int* x) { *x = " + sum + "; }", "k").signature(),
            "k(int*)");
}

// In a new process, since only NVRTC's first compilation touches them.
TEST(KernelSourceDeathTest, SignalHandlersStayAsTheyWere) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto flags_after_compiling = [] {
    struct sigaction action{};
    action.sa_sigaction = [](int, siginfo_t*, void*) {};
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGTERM, &action, nullptr);
    std::ignore = detail::Nvrtc::get().compile({"__global__ void k() {}", "k.cu", {}, {}, {}});
    sigaction(SIGTERM, nullptr, &action);
    return action.sa_flags & (SA_SIGINFO | SA_RESTART);
  };
  EXPECT_EXIT(_exit(flags_after_compiling()), ::testing::ExitedWithCode(SA_SIGINFO), "");
}

TEST(KernelPtx, ParametersAreReadPastCommentsAndOtherKernels) {
  const std::string ptx = R"(// .entry k(.param .u8 wrong)
      .file 1 "/src/.entry k().cu"
      .visible .entry first() { ret; }
      .visible .entry k(.param .u64 .ptr.global.align 16 p0, /* .param .u8 x, */ .param.f32 p1,
                        .param .align 8 .b8 p2[24]) .maxntid 256, 1, 1 { ret; }
      .entry bare { ret; })";
  EXPECT_EQ(Kernel::from_ptx(ptx, "k").signature(), "k(.u64, .f32, .b8[24])");
  EXPECT_EQ(Kernel::from_ptx(ptx, "bare").signature(), "bare()");
  EXPECT_THAT([&] { Kernel::from_ptx(ptx, "x"); }, throws("the PTX has first, k, bare"));
  for (std::size_t length = 0; length < ptx.find(".visible .entry k"); ++length) {
    EXPECT_THAT([&] { Kernel::from_ptx(ptx.substr(0, length), "k"); }, throws("no kernel k"));
  }
}

TEST(KernelImage, EveryPartOfACubinOrFatbinIsKnownToBeCutShort) {
  using namespace std::string_literals;
  const detail::Source source{"__global__ void k() {}", "k.cu", {}, {"-arch=sm_75"}, {}};
  for (const std::string& image : {detail::Nvrtc::get().compile(source).cubin,
                                   "\x50\xed\x55\xba\1\0\x10\0\4\0\0\0\0\0\0\0body"s}) {
    EXPECT_FALSE(detail::is_cut_short(image));
    for (std::size_t length = 4; length < image.size(); ++length) {
      ASSERT_TRUE(detail::is_cut_short(image.substr(0, length))) << length;
    }
  }
}

TEST_F(KernelArguments, MustBeAsManyAsTheParameters) {
  EXPECT_EQ(with("float*, int", floats), "arguments: k(float*, int) takes 2, not 1");
  EXPECT_EQ(with(""), "");
}

TEST_F(KernelArguments, ArraysMustHoldThePointersType) {
  EXPECT_EQ(with("float*, unsigned*, void*, Pair*, int*", floats, ints, ints, floats, nullptr), "");
  EXPECT_EQ(with("int, const float*", 1, ints),
            "argument 2 of k(int, float const*): float const* cannot take an array of " +
                std::string(name_of(Type::i32)));
  EXPECT_THAT(with("long", ints), HasSubstr("long cannot take an array"));
  EXPECT_THAT(with("int*", std::int64_t{4096}), HasSubstr("cannot take an integer"));
  EXPECT_EQ(with("int*", Argument::Address{4096}), "");
}

TEST_F(KernelArguments, VectorsMustBeAligned) {
  EXPECT_EQ(with("float4*", floats.span().slice(4, 8)), "");
  EXPECT_THAT(with("float4*", floats.span().slice(2, 6)), HasSubstr("not aligned to 16 bytes"));
  EXPECT_THAT(with("float4*", ints), HasSubstr("cannot take an array of"));
}

TEST_F(KernelArguments, OnlyConstPointersTakeWhatMayNotBeWritten) {
  const Device fork = cpu.fork();
  EXPECT_EQ(refusal(taking("const float*"), fork, floats), "");
  EXPECT_THAT(refusal(taking("float*"), fork, floats),
              HasSubstr("argument 1 of k(float*): a fork"));
  EXPECT_THAT(refusal(taking("const float*"), Device::cpu(), floats), HasSubstr("another device"));
  EXPECT_THAT(with("float*", std::as_const(floats)), HasSubstr("a read-only array"));
}

TEST_F(KernelArguments, IntegersNeedTheSameWidthOrAValueThatFits) {
  constexpr std::int64_t kMax = std::numeric_limits<int>::max();
  EXPECT_EQ(with("int, int, unsigned, unsigned", kMax, -kMax - 1, -1, (2 * kMax) + 1), "");
  EXPECT_EQ(with("size_t, long, bool, Mode", 1, -1, true, 0), "");
  EXPECT_THAT(with("int", kMax + 1), HasSubstr("int cannot take 2147483648"));
  EXPECT_THAT(with("int", -kMax - 2), HasSubstr("int cannot take -2147483649"));
  EXPECT_THAT(with("unsigned", 2 * (kMax + 1)), HasSubstr("cannot take 4294967296"));
  EXPECT_THAT(with("size_t", -1), HasSubstr("cannot take -1"));
  EXPECT_THAT(with("int", 1.0F), HasSubstr("int cannot take a float"));
}

TEST_F(KernelArguments, FloatsOnlyWiden) {
  EXPECT_EQ(with("float, double, double", 1.0F, 1.0F, 1.0), "");
  EXPECT_THAT(with("float", 1.0), HasSubstr("float cannot take a double"));
  EXPECT_THAT(with("float", 1), HasSubstr("float cannot take an integer"));
}

TEST_F(KernelArguments, StructsTakeExactlyTheirBytes) {
  EXPECT_EQ(with("Pair", Argument::Bytes(16)), "");
  EXPECT_THAT(with("Pair", Argument::Bytes(12)), HasSubstr("12 bytes for 16"));
  EXPECT_THAT(with("long", Argument::Bytes(8)), HasSubstr("bytes of a struct"));
}

TEST_F(KernelArguments, PtxIsCheckedAsFarAsItTells) {
  const Kernel kernel =
      Kernel::from_ptx(".entry k(.param .u64 a, .param .u32 b, .param .f64 c) {}", "k");
  EXPECT_EQ(refusal(kernel, cpu, floats, std::int64_t{-1}, 1.0F), "");
  EXPECT_EQ(refusal(kernel, cpu, 1, 2, 1.0), "");
  EXPECT_THAT(refusal(kernel, cpu, 1, floats, 1.0), HasSubstr(".u32 cannot take an array"));
  EXPECT_THAT(refusal(kernel, cpu, 1.0, 2, 1.0), HasSubstr(".u64 cannot take a double"));
}

}  // namespace
}  // namespace upsweep::testing
