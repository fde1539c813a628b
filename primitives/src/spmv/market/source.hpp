// The bytes of a file, decompressed if it is gzipped.
#pragma once

#include <isa-l/igzip_lib.h>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <stdexcept>
#include <vector>

namespace upsweep::detail::market {

/// Says why a file cannot be read, but not which.
struct Unreadable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws Unreadable.
class Source {
 public:
  explicit Source(const std::filesystem::path& path);

  [[nodiscard]] bool is_gzipped() const { return gzipped_; }

  /// Returns how much of `output` it has filled: all, unless the file has ended.
  std::size_t read(std::span<char> output);

 private:
  struct Close {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
  };

  std::size_t read_file(void* output, std::size_t bytes);
  /// Adds to the inflater's input. False at the end of the file.
  bool top_up();
  bool at_member();
  /// Reads the header of the next of the gzip members that the file joins, if there is one.
  bool start_member();
  std::size_t inflate(std::span<char> output);

  std::unique_ptr<std::FILE, Close> file_;
  std::vector<std::uint8_t> input_;
  std::unique_ptr<inflate_state> inflater_;
  bool gzipped_ = false;
  bool in_member_ = false;
};

}  // namespace upsweep::detail::market
