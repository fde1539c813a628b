#pragma once

#include <gtest/gtest.h>
#include <unistd.h>
#include <zlib.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>

namespace upsweep::testing {

class TemporaryFile {
 public:
  TemporaryFile() {
    std::string name = ::testing::TempDir() + "upsweep-XXXXXX";
    EXPECT_EQ(close(mkstemp(name.data())), 0);
    path_ = name;
  }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() { unlink(path_.c_str()); }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  void write(const std::string& bytes) const {
    // Not truncated first: that would make ext4 flush every version to the disk.
    std::ofstream(path_, std::ios::binary | std::ios::in) << bytes;
    std::filesystem::resize_file(path_, bytes.size());
  }

  [[nodiscard]] std::string read() const {
    std::ifstream stream(path_, std::ios::binary);
    return {std::istreambuf_iterator(stream), {}};
  }

 private:
  std::filesystem::path path_;
};

inline std::string gzipped(const std::string& text) {
  const TemporaryFile file;
  gzFile stream = gzopen(file.path().c_str(), "wb1");
  gzwrite(stream, text.data(), text.size());
  gzclose(stream);
  return file.read();
}

}  // namespace upsweep::testing
