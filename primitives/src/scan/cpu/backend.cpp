#include "scan/backend.hpp"

#include <algorithm>
#include <cstring>
#include <span>

#include "runtime/offsets.hpp"
#include "runtime/window.hpp"
#include "scan/cpu/chain.hpp"
#include "scan/cpu/kernels.hpp"

namespace upsweep::detail {
namespace {

template <class Flag>
void mark_flags(const Flag* flags, std::size_t count, std::uint8_t* marks) {
  std::transform(flags, flags + count, marks, [](Flag flag) { return flag != 0; });
}

/// Calls `copy(index, position, length)` for each part of a row in a block of the rows' elements:
/// `index` counts the gaps too, and `position` is in the block.
template <class Copy>
void for_each_row_part(const Rows& rows, const Block& block, const Copy& copy) {
  std::size_t row = block.begin / rows.length;
  std::size_t column = block.begin % rows.length;
  for (std::size_t position = 0; position < block.length; ++row, column = 0) {
    const std::size_t length = std::min(rows.length - column, block.length - position);
    copy((row * rows.pitch) + column, position, length);
    position += length;
  }
}

class CpuScan final : public ScanBackend {
 public:
  CpuScan(Queue& queue, const ScanConfig& config)
      : size_(size_of(config.type)),
        backward_(config.backward),
        rounds_(is_float(config.type) && (config.op == Op::sum || config.op == Op::product)),
        kernels_(BlockKernels::of(config)),
        chain_(queue, size_, backward_, kernels_->join()) {}

  void reserve(std::size_t capacity) override { chain_.reserve(capacity); }

  void scan(ConstSpan input, Span output) override { scan_from(kernels_->start(), input, output); }

  bool scan_on_host(const HostArray& data) override {
    // Windows are whole blocks, so the order of operations is that of a single run.
    const std::size_t most = kWindowBytesPerThread / size_ * std::min(max_threads(), 8);
    Carry carry = kernels_->start();
    for (std::size_t done = 0; done < data.length(); done += most) {
      const std::size_t length = std::min(most, data.length() - done);
      const std::size_t begin = backward_ ? data.length() - done - length : done;
      const Window window(data, Access::write);
      const Span part(window.data() + (begin * size_), length, data.type());
      carry = scan_from(carry, part, part);
    }
    return true;
  }

  void scan_rows(ConstSpan input, const Rows& rows, Span output) override {
    const auto scan_part = [&](const Block& block, Chain::Link& link) {
      const std::size_t column = block.begin % rows.length;
      std::fill_n(link.marks, block.length, 0);
      const std::size_t first = (rows.length - ((column + shift()) % rows.length)) % rows.length;
      for (std::size_t i = first; i < block.length; i += rows.length) link.marks[i] = 1;

      if (rows.pitch == rows.length || column + block.length <= rows.length) {
        const std::size_t index = (block.begin / rows.length * rows.pitch) + column;
        scan_marked(at(input, index), at(output, index), block.length, link);
        return;
      }
      for_each_row_part(rows, block, [&](std::size_t index, std::size_t position, std::size_t n) {
        std::memcpy(link.buffer + (position * size_), at(input, index), n * size_);
      });
      scan_marked(link.buffer, link.buffer, block.length, link);
      for_each_row_part(rows, block, [&](std::size_t index, std::size_t position, std::size_t n) {
        std::memcpy(at(output, index), link.buffer + (position * size_), n * size_);
      });
    };
    chain_.run(rows.count * rows.length, kernels_->start(), scan_part);
  }

  void scan_by_flags(ConstSpan input, ConstSpan flags, Span output) override {
    scan_segments(input, output, [&](std::size_t origin, std::size_t length, std::uint8_t* marks) {
      const std::size_t count = std::min(length, flags.length - origin);
      marks[length - 1] = 0;
      if (size_of(flags.type) == 1) {
        mark_flags(flags.as<std::uint8_t>() + origin, count, marks);
      } else {
        mark_flags(flags.as<std::uint32_t>() + origin, count, marks);
      }
    });
  }

  void scan_by_offsets(ConstSpan input, ConstSpan offsets, Span output) override {
    if (!offsets_cover(offsets, input.length)) throw BadIndex(kBadOffsets);
    if (size_of(offsets.type) == 4) {
      scan_by(std::span(offsets.as<std::uint32_t>(), offsets.length), input, output);
    } else {
      scan_by(std::span(offsets.as<std::uint64_t>(), offsets.length), input, output);
    }
  }

 private:
  /// A backward scan restarts at the element below each segment's lowest.
  [[nodiscard]] std::size_t shift() const { return backward_ ? 1 : 0; }

  [[nodiscard]] const std::byte* at(ConstSpan span, std::size_t index) const {
    return span.as<std::byte>() + (index * size_);
  }

  [[nodiscard]] std::byte* at(Span span, std::size_t index) const {
    return span.as<std::byte>() + (index * size_);
  }

  Carry scan_from(Carry carry, ConstSpan input, Span output) {
    return chain_.run(input.length, carry, [&](const Block& block, Chain::Link& link) {
      scan_block(at(input, block.begin), at(output, block.begin), block.length, nullptr, link);
    });
  }

  template <class Offset>
  void scan_by(std::span<const Offset> offsets, ConstSpan input, Span output) {
    scan_segments(input, output, [&](std::size_t origin, std::size_t length, std::uint8_t* marks) {
      std::fill_n(marks, length, 0);
      auto offset = std::ranges::lower_bound(offsets, origin);
      for (; offset != offsets.end() && *offset - origin < length; ++offset) {
        marks[*offset - origin] = 1;
      }
    });
  }

  /// `mark(origin, length, marks)` sets `marks[i]` to 1 if a segment starts at `origin + i`, else
  /// 0.
  template <class Mark>
  void scan_segments(ConstSpan input, Span output, const Mark& mark) {
    chain_.run(input.length, kernels_->start(), [&](const Block& block, Chain::Link& link) {
      mark(block.begin + shift(), block.length, link.marks);
      scan_marked(at(input, block.begin), at(output, block.begin), block.length, link);
    });
  }

  void scan_marked(const std::byte* input, std::byte* output, std::size_t length,
                   Chain::Link& link) const {
    const void* last_restart =
        backward_ ? std::memchr(link.marks, 1, length) : memrchr(link.marks, 1, length);
    scan_block(input, output, length, static_cast<const std::uint8_t*>(last_restart), link);
  }

  /// `last_restart` is null, or the mark that the scan meets last.
  void scan_block(const std::byte* input, std::byte* output, std::size_t length,
                  const std::uint8_t* last_restart, Chain::Link& link) const {
    const bool restarts = last_restart != nullptr;
    const auto scan = [&] {
      const Carry before = kernels_->join()(kernels_->start(), link.before());
      const std::ptrdiff_t ahead = input == link.buffer ? 0 : link.claim_next();
      return kernels_->scan({input, output, restarts ? link.marks : nullptr, length, ahead},
                            before);
    };
    // With nobody waiting for the total, one pass will do, unless that would round differently.
    if (link.alone && !rounds_) {
      link.post(scan(), true);
      return;
    }
    const std::size_t from = restarts && !backward_ ? last_restart - link.marks : 0;
    const std::size_t to = restarts && backward_ ? last_restart - link.marks + 1 : length;
    link.post(kernels_->total(input + (from * size_), to - from), restarts);
    scan();
  }

  std::size_t size_;
  bool backward_;
  bool rounds_;
  std::unique_ptr<BlockKernels> kernels_;
  Chain chain_;
};

}  // namespace

std::unique_ptr<ScanBackend> ScanBackend::cpu(Queue& queue, const ScanConfig& config) {
  return std::make_unique<CpuScan>(queue, config);
}

}  // namespace upsweep::detail
