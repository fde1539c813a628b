#include "spmv/market/lines.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "runtime/portable.hpp"
#include "upsweep/device.hpp"

namespace upsweep::detail::market {
namespace {

constexpr std::size_t kMaxLineBytes = kMiB;
constexpr std::size_t kReadBytes = 256 * kKiB;
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

std::string cause_of(int error) { return std::generic_category().message(error); }

}  // namespace

Lines::Lines(const std::filesystem::path& path) : path_(path) {
  if (path.native().find('\0') != std::string::npos) {
    throw FileError(message(path.c_str(), ": the path goes on after a NUL character"));
  }
  file_.reset(gzopen(path.c_str(), "rbe"));
  if (!file_) fail("cannot be opened: ", cause_of(errno));
  ahead_.resize(kReadBytes);
  read_ahead(false);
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
  if (!gzipped_ || !next_block_.valid()) return;
  do {
    unread_ = {};
  } while (refill());
}

std::optional<std::size_t> Lines::max_bytes() const {
  constexpr std::size_t kBestDeflateRatio = 1032;
  std::error_code error;
  const std::size_t size = std::filesystem::file_size(path_, error);
  if (error) return std::nullopt;
  return gzipped_ ? size * kBestDeflateRatio : size;
}

bool Lines::refill() {
  const auto [count, status, system_error] = next_block_.get();
  if (status == Z_ERRNO) fail("cannot be read: ", cause_of(system_error));
  if (status == Z_MEM_ERROR) fail<OutOfMemory>("not enough memory to decompress it");
  if (status == Z_BUF_ERROR) fail("the gzip data is truncated");
  if (status != Z_OK || count < 0) fail("the gzip data is corrupt");
  buffer_.erase(buffer_.begin(), buffer_.end() - std::ssize(unread_));
  buffer_.insert(buffer_.end(), ahead_.begin(), ahead_.begin() + count);
  unread_ = {buffer_.data(), buffer_.size()};
  gzipped_ = gzdirect(file_.get()) == 0;
  // Decompressing takes longer than parsing does.
  read_ahead(gzipped_ && std::cmp_equal(count, kReadBytes) && max_threads() > 1);
  return count > 0;
}

void Lines::read_ahead(bool pays) {
  const auto policy = pays ? std::launch::async | std::launch::deferred : std::launch::deferred;
  next_block_ = std::async(policy, [this] {
    Outcome outcome{.count = gzread(file_.get(), ahead_.data(), kReadBytes),
                    .status = Z_OK,
                    .system_error = errno};
    gzerror(file_.get(), &outcome.status);
    return outcome;
  });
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
