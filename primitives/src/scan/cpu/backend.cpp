#include "scan/backend.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/offsets.hpp"
#include "runtime/window.hpp"
#include "scan/cpu/chain.hpp"
#include "scan/cpu/kernels.hpp"
#include "scan/cpu/marks.hpp"

namespace upsweep::detail {
namespace {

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
        is_signed_(!is_unsigned(config.type)),
        backward_(config.backward),
        rounds_(is_float(config.type) && (config.op == Op::sum || config.op == Op::product)),
        kernels_(BlockKernels::of(config)),
        widening_kernels_(BlockKernels::widening(config)),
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
        scan_marked(input.slice(index, index + block.length), at(output, index), link);
        return;
      }
      for_each_row_part(rows, block, [&](std::size_t index, std::size_t position, std::size_t n) {
        copy_in(input, index, n, link.buffer + (position * size_));
      });
      scan_marked({link.buffer, block.length, output.type}, link.buffer, link);
      for_each_row_part(rows, block, [&](std::size_t index, std::size_t position, std::size_t n) {
        std::memcpy(at(output, index), link.buffer + (position * size_), n * size_);
      });
    };
    chain_.run(rows.count * rows.length, kernels_->start(), scan_part);
  }

  void scan_by_flags(ConstSpan input, const FlagSource& flags, Span output) override {
    scan_segments(input, output, [&](std::size_t origin, std::size_t length, std::uint8_t* marks) {
      mark_flags(flags, origin, length, marks);
    });
  }

  void scan_by_offsets(ConstSpan input, ConstSpan offsets, Span output) override {
    if (!offsets_cover(offsets, input.length)) throw BadIndex(kBadOffsets);
    scan_segments(input, output, [&](std::size_t origin, std::size_t length, std::uint8_t* marks) {
      std::fill_n(marks, length, 0);
      for_each_end(Offsets(offsets), origin, length,
                   [marks](std::size_t i, std::size_t /*segment*/) { marks[i] = 1; });
    });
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

  void copy_in(ConstSpan input, std::size_t index, std::size_t length, std::byte* target) const {
    if (size_of(input.type) == size_) {
      std::memcpy(target, at(input, index), length * size_);
    } else if (is_signed_) {
      std::copy_n(input.as<std::int32_t>() + index, length,
                  reinterpret_cast<std::int64_t*>(target));
    } else {
      std::copy_n(input.as<std::uint32_t>() + index, length,
                  reinterpret_cast<std::int64_t*>(target));
    }
  }

  Carry scan_from(Carry carry, ConstSpan input, Span output) {
    return chain_.run(input.length, carry, [&](const Block& block, Chain::Link& link) {
      scan_block(block.of(input), at(output, block.begin), nullptr, link);
    });
  }

  /// `mark(origin, length, marks)` sets `marks[i]` to 1 if a segment starts at `origin + i`, else
  /// 0.
  template <class Mark>
  void scan_segments(ConstSpan input, Span output, const Mark& mark) {
    chain_.run(input.length, kernels_->start(), [&](const Block& block, Chain::Link& link) {
      mark(block.begin + shift(), block.length, link.marks);
      scan_marked(block.of(input), at(output, block.begin), link);
    });
  }

  void scan_marked(ConstSpan input, std::byte* output, Chain::Link& link) const {
    const std::size_t length = input.length;
    const void* last_restart =
        backward_ ? std::memchr(link.marks, 1, length) : memrchr(link.marks, 1, length);
    scan_block(input, output, static_cast<const std::uint8_t*>(last_restart), link);
  }

  /// `last_restart` is null, or the mark that the scan meets last.
  void scan_block(ConstSpan input, std::byte* output, const std::uint8_t* last_restart,
                  Chain::Link& link) const {
    const BlockKernels& kernels = size_of(input.type) == size_ ? *kernels_ : *widening_kernels_;
    const std::size_t length = input.length;
    const bool restarts = last_restart != nullptr;
    const auto scan = [&] {
      const Carry before = kernels.join()(kernels.start(), link.before());
      const std::ptrdiff_t ahead = input.data == link.buffer ? 0 : link.claim_next();
      return kernels.scan({input.data, output, restarts ? link.marks : nullptr, length, ahead},
                          before);
    };
    // With nobody waiting for the total, one pass will do, unless that would round differently.
    if (link.alone && !rounds_) {
      link.post(scan(), true);
      return;
    }
    const std::size_t from = restarts && !backward_ ? last_restart - link.marks : 0;
    const std::size_t to = restarts && backward_ ? last_restart - link.marks + 1 : length;
    link.post(kernels.total(input.slice(from, to).data, to - from), restarts);
    scan();
  }

  std::size_t size_;
  bool is_signed_;
  bool backward_;
  bool rounds_;
  std::unique_ptr<BlockKernels> kernels_;
  std::unique_ptr<BlockKernels> widening_kernels_;
  Chain chain_;
};

}  // namespace

std::unique_ptr<ScanBackend> ScanBackend::cpu(Queue& queue, const ScanConfig& config) {
  return std::make_unique<CpuScan>(queue, config);
}

}  // namespace upsweep::detail
