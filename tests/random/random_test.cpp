#include "upsweep/random.hpp"

#include <algorithm>

#include "support/arrays.hpp"
#include "support/device_test.hpp"

namespace upsweep::testing {
namespace {

using Words = std::vector<std::uint32_t>;

Words oracle(std::uint32_t seed, std::size_t length) {
  const int rotations[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
  const std::array<std::uint32_t, 4> initial{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
  const std::uint32_t blocks = (length + 3) / 4;
  const std::uint32_t width = std::min(blocks, 128U);
  Words words;
  for (std::uint32_t j = 0; j < blocks; ++j) {
    std::array<std::uint32_t, 16> message{j % width, 0, 0, 0x80000000, j / width, 0, 0, width};
    message[15] = 128;
    std::array state = initial;
    for (int i = 0; i < 64; ++i) {
      const auto [a, b, c, d] = state;
      const std::uint32_t mixed[] = {(b & c) | (~b & d), (b & d) | (c & ~d), b ^ c ^ d,
                                     (b & d) | (c & ~d)};
      const int word[] = {i, (5 * i) + 1, (3 * i) + 5, 7 * i};
      const std::uint32_t sum = a + mixed[i / 16] + (message[word[i / 16] % 16] ^ seed);
      state = {b, c, d, b + std::rotl(sum, rotations[i / 16][i % 4])};
    }
    for (int i = 0; i < 4; ++i) words.push_back(state[i] + initial[i]);
  }
  words.resize(length);
  return words;
}

class Random : public DeviceTest {
 protected:
  Words generate(std::uint32_t seed, std::size_t length, std::size_t offset = 0) {
    const Guarded output(device, Type::u32, length, offset);
    random_md5(device, seed, output);
    return output.read<std::uint32_t>();
  }
};
UPSWEEP_RUN_ON_EVERY_BACKEND(Random);

TEST_P(Random, GivesTheWordsThatCudppGave) {
  const auto ends = [](const Words& all) {
    return Words{all[0], all[1], all[2], all[3], all.back()};
  };
  EXPECT_EQ(ends(generate(9999, 39)),
            (Words{0x1615c225, 0x3aa0dad3, 0x3fe96b4b, 0x871b2ca8, 0xb14a9644}));
  EXPECT_EQ(ends(generate(9999, 1025)),
            (Words{0xb19519ed, 0x1bd6ba6a, 0x77e114e8, 0x6075213c, 0xff02b6ce}));
}

TEST_P(Random, MatchesTheOracleAroundEveryBoundaryAndAtEveryAlignment) {
  for (const std::size_t boundary : {2, 5, 64, 508, 512, 1024, 32'768, 200'000}) {
    for (std::size_t step = 0; step < 4; ++step) {
      const std::size_t length = boundary - 2 + step;
      const auto seed = static_cast<std::uint32_t>(length * 2654435761U);
      const Words expected = oracle(seed, length);
      EXPECT_TRUE(same_bits(generate(seed, length), expected));
      EXPECT_TRUE(same_bits(generate(seed, length, step), expected));
    }
  }
}

TEST_P(Random, TakesOnlyFourByteIntegers) {
  Array floats = device.allocate(Type::f32, 4);
  EXPECT_THAT([&] { random_md5(device, 0, floats); }, throws("output: holds f32"));
}

}  // namespace
}  // namespace upsweep::testing
