// The caches of compiled code, each test with a folder of its own.
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <thread>

#include "kernel/compiler.hpp"

namespace upsweep::testing {
namespace {

using namespace detail;
namespace fs = std::filesystem;

class KernelCache : public ::testing::Test {
 protected:
  static constexpr std::size_t kRoomy = 1 << 20;

  static fs::path new_folder() {
    std::string name = ::testing::TempDir() + "upsweep-XXXXXX";
    return mkdtemp(name.data());
  }

  static Source storing(const std::string& value, const std::string& preamble = "") {
    return {.text = preamble + "__global__ void k(int* x) { *x = " + value + "; }",
            .file_name = "k.cu",
            .headers = {},
            .options = {"-arch=sm_75"},
            .names = {"k"}};
  }

  void TearDown() override { fs::remove_all(root); }

  [[nodiscard]] std::vector<fs::path> files() const {
    return {fs::directory_iterator(folder), fs::directory_iterator()};
  }

  const fs::path root = new_folder();
  const fs::path folder = root / "not" / "yet there";
};

TEST_F(KernelCache, MemoryServesTheSameSourceAndNoOther) {
  Compiler compiler("", kRoomy, 0);
  const auto first = compiler.compile(storing("N", "#ifndef N\n#define N 7\n#endif\n"));
  Source source = storing("N", "#ifndef N\n#define N 7\n#endif\n");
  EXPECT_EQ(compiler.compile(source), first);
  source.options.emplace_back("-DN=12345");
  EXPECT_TRUE(compiler.compile(source)->ptx.find("12345") != std::string::npos);
  EXPECT_EQ(compiler.compilations(), 2);
}

TEST_F(KernelCache, MemoryForgetsWhatWasUsedLongestAgo) {
  const auto code = Compiler("", 0, 0).compile(storing("1"));
  Compiler compiler("", 5 * (code->ptx.size() + code->cubin.size() + 200) / 2, 0);
  for (const char* value : {"1", "2", "1", "3", "1"})
    std::ignore = compiler.compile(storing(value));
  EXPECT_EQ(compiler.compilations(), 3);
  std::ignore = compiler.compile(storing("2"));
  EXPECT_EQ(compiler.compilations(), 4);
}

TEST_F(KernelCache, TheFolderServesTheNextProcess) {
  const auto first = Compiler(folder, kRoomy, kRoomy).compile(storing("1"));
  Compiler next(folder, kRoomy, kRoomy);
  const auto second = next.compile(storing("1"));
  EXPECT_EQ(next.compilations(), 0);
  EXPECT_FALSE(first->cubin.empty());
  EXPECT_EQ(std::tie(second->cubin, second->ptx, second->log, second->symbols),
            std::tie(first->cubin, first->ptx, first->log, first->symbols));
  EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
  EXPECT_EQ(fs::status(files().at(0)).permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(KernelCache, AnEditedHeaderTakesEffect) {
  Compiler compiler(folder, kRoomy, kRoomy);
  Source quoted = storing("N", "#include \"n.h\"\n");
  quoted.file_name = root / "k.cu";
  Source searched = storing("N", "#include <n.h>\n");
  searched.options.push_back("-I" + root.string());
  const Source absolute = storing("N", "# include <" + (root / "n.h").string() + ">\n");
  for (const char* value : {"11111", "22222"}) {
    std::ofstream(root / "n.h") << "#define N " << value << "\n";
    for (const Source& source : {quoted, searched, absolute}) {
      EXPECT_NE(compiler.compile(source)->ptx.find(value), std::string::npos) << source.text;
    }
  }
}

TEST_F(KernelCache, ADamagedEntryIsAMiss) {
  const DiskCache cache(folder, kRoomy);
  cache.put("key", "value");
  const fs::path file = files().at(0);
  std::ifstream stream(file);
  const std::string whole(std::istreambuf_iterator<char>{stream}, {});
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string flipped = whole;
    flipped[at] ^= 1;
    for (const std::string& damaged : {flipped, whole.substr(0, at), whole + "x"}) {
      std::ofstream(file, std::ios::in) << damaged;
      fs::resize_file(file, damaged.size());
      EXPECT_EQ(cache.get("key"), std::nullopt) << damaged;
    }
  }
  cache.put("key", "value");
  EXPECT_EQ(cache.get("key"), "value");
}

TEST_F(KernelCache, WhatOthersCouldHaveWrittenIsNotRead) {
  DiskCache(folder, kRoomy).put("key", "value");
  const fs::path file = files().at(0);
  for (const fs::path& opened : {folder, file}) {
    for (const fs::perms right : {fs::perms::group_write, fs::perms::others_write}) {
      fs::permissions(opened, right, fs::perm_options::add);
      EXPECT_EQ(DiskCache(folder, kRoomy).get("key"), std::nullopt);
      fs::permissions(opened, right, fs::perm_options::remove);
      EXPECT_EQ(DiskCache(folder, kRoomy).get("key"), "value");
    }
  }
  fs::rename(file, root / "elsewhere");
  fs::create_symlink(root / "elsewhere", file);
  EXPECT_EQ(DiskCache(folder, kRoomy).get("key"), std::nullopt);
}

TEST_F(KernelCache, AFolderThatCannotBeMadeOnlyCostsTime) {
  std::ofstream(root / "not") << "a file";
  EXPECT_FALSE(Compiler(folder, kRoomy, kRoomy).compile(storing("1"))->cubin.empty());
}

TEST_F(KernelCache, TheFolderStaysWithinItsSizeAndKeepsOtherFiles) {
  const DiskCache cache(folder, 3500);
  std::ofstream(folder / "notes.txt") << std::string(10'000, 'x');
  for (int i = 0; i < 10; ++i) cache.put(std::to_string(i), std::string(1000, 'v'));
  EXPECT_EQ(files().size(), 4);
  EXPECT_TRUE(fs::exists(folder / "notes.txt"));
}

TEST_F(KernelCache, WritersAtOnceLeaveOnlyWholeEntries) {
  std::vector<std::jthread> threads;
  for (const char letter : {'a', 'b', 'c', 'd'}) {
    threads.emplace_back([this, letter] {
      const DiskCache cache(folder, kRoomy);
      for (int i = 0; i < 10; ++i) {
        cache.put("key", std::string(50'000, letter));
        const std::string value = cache.get("key").value_or("missing");
        EXPECT_EQ(value, std::string(50'000, value[0]));
      }
    });
  }
}

}  // namespace
}  // namespace upsweep::testing
