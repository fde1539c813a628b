// The lines and words of a text file, plain or gzipped.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/message.hpp"
#include "spmv/market/blocks.hpp"
#include "upsweep/errors.hpp"

namespace upsweep::detail::market {

/// A word from a file, made short and printable for a message.
std::string quote(std::string_view word);

class Lines {
 public:
  explicit Lines(const std::filesystem::path& path);

  /// Moves to the next line that is not blank. False at the end of the file.
  bool next();
  /// As `next`, and passes over comments too.
  bool next_data();

  /// Takes the line's next word, which lasts until the line changes. Empty if there is none.
  std::string_view word() {
    skip_blanks();
    std::size_t length = 0;
    while (length < rest_.size() && !is_blank(rest_[length])) ++length;
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return taken;
  }

  /// The line from its next word on. A number is parsed from this, so that it is scanned once.
  std::string_view rest() {
    skip_blanks();
    return rest_;
  }

  /// Takes the next word if it ends at `stop`, a place in `rest()`. Otherwise returns nothing.
  std::string_view word_ending_at(const char* stop) {
    if (stop != rest_.end() && !is_blank(*stop)) return {};
    const std::string_view taken(rest_.begin(), stop);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  /// Fails unless the line has no more than a comment after `last`.
  void expect_end(std::string_view last) {
    if (!rest().empty() && rest_.front() != '%')
      fail("unexpected ", quote(word()), " after ", last);
  }

  /// Reads a gzipped file to its end, where the checksum is, and fails if it is damaged.
  void verify_rest();

  /// An upper bound on the text's length; a pipe has none.
  [[nodiscard]] std::optional<std::size_t> max_bytes() const;

  /// Throws, with the path and the line before the cause.
  template <class Exception = FileError, class... Parts>
  [[noreturn, gnu::noinline]] void fail(const Parts&... cause) const {
    throw Exception(message(place(), ": ", cause...));
  }

 private:
  static bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
  void skip_blanks() {
    while (!rest_.empty() && is_blank(rest_.front())) rest_.remove_prefix(1);
  }
  /// Appends to the unread text. False at the end of the file.
  bool refill();
  [[nodiscard]] std::string place() const;

  std::filesystem::path path_;
  Blocks blocks_;
  std::vector<char> buffer_;
  std::string_view unread_;
  std::string_view rest_;
  std::size_t number_ = 0;
};

}  // namespace upsweep::detail::market
