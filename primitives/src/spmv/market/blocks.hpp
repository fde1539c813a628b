// A file's text in blocks. A long gzipped file is decompressed on a thread that keeps ahead.
#pragma once

#include <array>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string_view>
#include <thread>

#include "spmv/market/source.hpp"

namespace upsweep::detail::market {

/// Throws Unreadable.
class Blocks {
 public:
  explicit Blocks(const std::filesystem::path& path) : source_(path) {}

  [[nodiscard]] bool is_gzipped() const { return source_.is_gzipped(); }

  /// The next block, which lasts until the next call. Empty at the end, and after a failure.
  std::string_view next();

 private:
  struct Slot {
    std::unique_ptr<char[]> memory;
    std::string_view text;
    std::exception_ptr failure;
  };

  /// Reads the block with this number into its slot, and returns whether more may follow.
  bool fill(std::size_t block);
  void run_ahead(const std::stop_token& stop);

  Source source_;
  std::array<Slot, 4> ring_;
  bool ended_ = false;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::size_t asked_for_ = 0;
  std::size_t filled_ = 0;
  /// Last, since its destructor waits.
  std::jthread ahead_;
};

}  // namespace upsweep::detail::market
