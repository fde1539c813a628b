#include "spmv/market/lines.hpp"

#include <algorithm>
#include <system_error>

#include "runtime/portable.hpp"

namespace upsweep::detail::market {
namespace {

constexpr std::size_t kMaxLineBytes = kMiB;
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

Blocks open(const std::filesystem::path& path) try {
  if (path.native().find('\0') != std::string::npos) {
    throw Unreadable("the path goes on after a NUL character");
  }
  return Blocks(path);
} catch (const Unreadable& cause) {
  throw FileError(message(path.c_str(), ": ", cause.what()));
}

}  // namespace

Lines::Lines(const std::filesystem::path& path) : path_(path), blocks_(open(path)) {
  refill();
  if (unread_.starts_with(kByteOrderMark)) unread_.remove_prefix(kByteOrderMark.size());
}

bool Lines::next() {
  do {
    if (unread_.empty() && !refill()) return false;
    ++number_;
    std::size_t end = unread_.find('\n');
    while (end == std::string_view::npos && unread_.size() <= kMaxLineBytes && refill()) {
      end = unread_.find('\n');
    }
    rest_ = unread_.substr(0, end);
    if (rest_.size() > kMaxLineBytes) fail("the line is longer than ", kMaxLineBytes, " bytes");
    unread_.remove_prefix(std::min(rest_.size() + 1, unread_.size()));
    skip_blanks();
  } while (rest_.empty());
  return true;
}

bool Lines::next_data() {
  while (next()) {
    if (rest_.front() != '%') return true;
  }
  return false;
}

void Lines::verify_rest() {
  if (!blocks_.is_gzipped()) return;
  do {
    unread_ = {};
  } while (refill());
}

std::optional<std::size_t> Lines::max_bytes() const {
  constexpr std::size_t kBestDeflateRatio = 1032;
  std::error_code error;
  const std::size_t size = std::filesystem::file_size(path_, error);
  if (error) return std::nullopt;
  return blocks_.is_gzipped() ? size * kBestDeflateRatio : size;
}

bool Lines::refill() try {
  const std::string_view block = blocks_.next();
  buffer_.erase(buffer_.begin(), buffer_.end() - std::ssize(unread_));
  buffer_.insert(buffer_.end(), block.begin(), block.end());
  unread_ = {buffer_.data(), buffer_.size()};
  return !block.empty();
} catch (const Unreadable& cause) {
  fail(cause.what());
}

std::string Lines::place() const {
  return number_ == 0 ? path_.string() : message(path_.string(), ", line ", number_);
}

std::string quote(std::string_view word) {
  constexpr std::size_t kShown = 40;
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text = "'";
  for (const unsigned char c : word.substr(0, kShown)) {
    if (c >= ' ' && c <= '~') {
      text += static_cast<char>(c);
    } else {
      text += {'\\', 'x', kDigits[c / 16], kDigits[c % 16]};
    }
  }
  return text + (word.size() > kShown ? "...'" : "'");
}

}  // namespace upsweep::detail::market
