// The gzip files that zlib, bgzip and others write, wherever the reader's buffers cut them.
#include <string>

#include "spmv/market/blocks.hpp"
#include "spmv/temporary_file.hpp"
#include "support/device_test.hpp"

namespace upsweep::testing {
namespace {

using namespace std::string_literals;

constexpr std::size_t kBufferBytes = 128 << 10;

/// A member that stores or compresses the text, with every optional part of a header.
std::string member(std::string text, int level, std::string comment = "a comment") {
  std::string name = "matrix.mtx";
  std::string extra = "BC\x02\0\0\0"s;
  const auto bytes = [](std::string& string) { return reinterpret_cast<Bytef*>(string.data()); };
  gz_header header{};
  header.extra = bytes(extra);
  header.extra_len = extra.size();
  header.name = bytes(name);
  header.comment = bytes(comment);
  header.hcrc = 1;
  z_stream stream{};
  deflateInit2(&stream, level, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
  deflateSetHeader(&stream, &header);
  std::string result(deflateBound(&stream, text.size()), '\0');
  stream.next_in = bytes(text);
  stream.avail_in = text.size();
  stream.next_out = bytes(result);
  stream.avail_out = result.size();
  EXPECT_EQ(deflate(&stream, Z_FINISH), Z_STREAM_END);
  result.resize(stream.total_out);
  deflateEnd(&stream);
  return result;
}

std::string counting(std::size_t length) {
  std::string text;
  for (std::size_t i = 0; text.size() < length; ++i) text += std::to_string(i * i) + "\n";
  return text.substr(0, length);
}

class Gzip : public ::testing::Test {
 protected:
  std::string read(const std::string& bytes) {
    scratch.write(bytes);
    detail::market::Blocks blocks(scratch.path());
    std::string text;
    for (auto block = blocks.next(); !block.empty(); block = blocks.next()) text += block;
    return text;
  }

  TemporaryFile scratch;
};

TEST_F(Gzip, GivesTheTextAtEveryLevelAndLength) {
  for (const std::size_t blocks : {0, 1, 2, 9}) {
    for (const std::size_t more : {std::size_t{0}, std::size_t{1}, kBufferBytes - 1}) {
      const std::string text = counting((blocks * kBufferBytes) + more);
      EXPECT_TRUE(read(text) == text) << text.size();
      for (const int level : {0, 1, 4})
        EXPECT_TRUE(read(member(text, level)) == text) << text.size();
    }
  }
}

TEST_F(Gzip, JoinsMembersWhereverTheInputIsCut) {
  const std::string text = counting(100);
  const std::string rest = member("", 6) + member(text, 0) + gzipped(text) + std::string(9, '\0');
  const std::string thrice = text + text + text;
  const std::size_t first = member(text, 6, "").size();
  for (std::size_t before_cut = 0; before_cut < first + rest.size(); ++before_cut) {
    const std::string padding(kBufferBytes - before_cut, '#');
    ASSERT_EQ(read(member(text, 6, padding) + rest), thrice) << before_cut;
  }
}

TEST_F(Gzip, RefusesEveryTruncationAndEveryDamagedByte) {
  using detail::market::Unreadable;
  const std::string whole = member(counting(200), 6);
  for (std::size_t at = 2; at < whole.size(); ++at) {
    SCOPED_TRACE(at);
    for (const std::string& before : {""s, whole}) {
      EXPECT_THAT([&] { read(before + whole.substr(0, at)); }, throws<Unreadable>("is truncated"));
    }
    std::string damaged = whole;
    damaged[at] ^= 1;
    EXPECT_THAT([&] { read(damaged); }, throws<Unreadable>("the gzip data is"));
  }
}

TEST_F(Gzip, CanBeLeftUnfinished) {
  const std::string text = counting(20 * kBufferBytes);
  scratch.write(gzipped(text));
  detail::market::Blocks blocks(scratch.path());
  EXPECT_TRUE(blocks.next() == text.substr(0, kBufferBytes));
}

}  // namespace
}  // namespace upsweep::testing
