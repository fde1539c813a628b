#include "spmv/market/source.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <string>
#include <system_error>

#include "runtime/portable.hpp"

namespace upsweep::detail::market {
namespace {

constexpr std::size_t kInputBytes = 128 * kKiB;
constexpr const char* kTruncated = "the gzip data is truncated";
constexpr const char* kCorrupt = "the gzip data is corrupt";

[[noreturn]] void fail_by_errno(const char* what) {
  const int error = errno;
  throw Unreadable(what + std::generic_category().message(error));
}

}  // namespace

Source::Source(const std::filesystem::path& path)
    : input_(kInputBytes), inflater_(std::make_unique<inflate_state>()) {
  file_.reset(std::fopen(path.c_str(), "rbe"));
  if (!file_) fail_by_errno("cannot be opened: ");
  isal_inflate_init(inflater_.get());
  inflater_->next_in = input_.data();
  gzipped_ = at_member();
}

std::size_t Source::read(std::span<char> output) {
  if (gzipped_) return inflate(output);
  // First what was read to tell the kind of file.
  const std::size_t held = std::min<std::size_t>(inflater_->avail_in, output.size());
  std::memcpy(output.data(), inflater_->next_in, held);
  inflater_->next_in += held;
  inflater_->avail_in -= held;
  return held + read_file(output.data() + held, output.size() - held);
}

std::size_t Source::read_file(void* output, std::size_t bytes) {
  std::size_t count = 0;
  do {
    if (std::ferror(file_.get()) != 0) std::clearerr(file_.get());
    count += std::fread(static_cast<char*>(output) + count, 1, bytes - count, file_.get());
  } while (std::ferror(file_.get()) != 0 && errno == EINTR);
  if (std::ferror(file_.get()) != 0) fail_by_errno("cannot be read: ");
  return count;
}

bool Source::top_up() {
  const std::size_t held = inflater_->avail_in;
  std::memmove(input_.data(), inflater_->next_in, held);
  inflater_->next_in = input_.data();
  inflater_->avail_in += read_file(input_.data() + held, input_.size() - held);
  return inflater_->avail_in > held;
}

bool Source::at_member() {
  if (inflater_->avail_in < 2) top_up();
  return inflater_->avail_in >= 2 && inflater_->next_in[0] == 0x1f && inflater_->next_in[1] == 0x8b;
}

bool Source::start_member() {
  // As gzip does, this passes over what follows the last member, such as a tape's padding.
  if (!at_member()) return false;
  isal_inflate_reset(inflater_.get());
  isal_gzip_header header;
  isal_gzip_header_init(&header);
  int status = ISAL_DECOMP_OK;
  while ((status = isal_read_gzip_header(inflater_.get(), &header)) == ISAL_END_INPUT) {
    if (!top_up()) throw Unreadable(kTruncated);
  }
  if (status != ISAL_DECOMP_OK) throw Unreadable(kCorrupt);
  inflater_->crc_flag = ISAL_GZIP_NO_HDR_VER;
  return true;
}

std::size_t Source::inflate(std::span<char> output) {
  inflate_state& state = *inflater_;
  state.next_out = reinterpret_cast<std::uint8_t*>(output.data());
  state.avail_out = static_cast<std::uint32_t>(output.size());
  while (state.avail_out > 0 && (in_member_ || start_member())) {
    if (isal_inflate(&state) != ISAL_DECOMP_OK) throw Unreadable(kCorrupt);
    in_member_ = state.block_state != ISAL_BLOCK_FINISH;
    // With room to spare, it has stopped for want of input.
    if (in_member_ && state.avail_out > 0 && !top_up()) throw Unreadable(kTruncated);
  }
  return output.size() - state.avail_out;
}

}  // namespace upsweep::detail::market
