// The random stream on the CPU: a column in each vector lane, and rows shared among threads.
#include <algorithm>
#include <array>

#include "random/backend.hpp"
#include "runtime/threads.hpp"
#include "scan/cpu/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "random/cpu.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h
//
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace upsweep::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Writes the words of kMaxColumns blocks.
void fill_random_row(Md5Stream stream, std::uint32_t row, std::uint32_t* output) {
  constexpr hn::CappedTag<std::uint32_t, 16> kTag;
  constexpr std::size_t kLanes = hn::MaxLanes(kTag);
  // Each step waits for the one before, so several vectors go through them side by side.
  constexpr std::size_t kColumns = 4 * kLanes;
  // The compiler's own vectors have the operators that the shared definition is written with.
  using Word [[gnu::vector_size(kColumns * sizeof(std::uint32_t))]] = std::uint32_t;

  for (std::size_t first = 0; first < Md5Stream::kMaxColumns; first += kColumns) {
    Word column{};
    for (std::size_t i = 0; i < kColumns; ++i) column[i] = first + i;
    Md5Stream::Block<Word> block{};
    stream.compute(row, column, block);
    for (std::size_t i = 0; i < kColumns; i += kLanes) {
      const auto part = [&](const Word& word) HWY_ATTR {
        return hn::LoadU(kTag, reinterpret_cast<const std::uint32_t*>(&word) + i);
      };
      hn::StoreInterleaved4(part(block.a), part(block.b), part(block.c), part(block.d), kTag,
                            output + ((first + i) * Md5Stream::kBlockWords));
    }
  }
}

}  // namespace upsweep::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace upsweep::detail {

HWY_EXPORT(fill_random_row);

void RandomBackend::cpu(Queue& /*queue*/, Md5Stream stream, std::uint32_t* output,
                        std::size_t length) {
  constexpr std::size_t kRowWords = Md5Stream::kMaxColumns * Md5Stream::kBlockWords;
  constexpr std::size_t kRowsPerTask = 64;
  const auto fill_row = HWY_DYNAMIC_POINTER(fill_random_row);

  const std::size_t whole_rows = length / kRowWords;
  parallel_ranges(whole_rows, kRowsPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      fill_row(stream, static_cast<std::uint32_t>(row), output + (row * kRowWords));
    }
  });
  if (const std::size_t rest = length % kRowWords; rest > 0) {
    std::array<std::uint32_t, kRowWords> last{};
    fill_row(stream, static_cast<std::uint32_t>(whole_rows), last.data());
    std::copy_n(last.begin(), rest, output + (length - rest));
  }
}

}  // namespace upsweep::detail
#endif
