// Each block is compacted into its thread's buffer, and copied out once its place is known. So a
// block has been read before any later one can write over it, as compacting in place needs.
#include "compact/backend.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/dispatch.hpp"
#include "scan/cpu/chain.hpp"
#include "scan/cpu/targets.hpp"
#include "scan/operators.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compact/cpu/backend.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h
#include <hwy/highway.h>

#include "scan/cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace upsweep::detail::HWY_NAMESPACE {
namespace {

/// Writes up to a vector past the kept elements.
template <class T, class Flag>
std::size_t keep(const T* input, const Flag* flags, std::size_t length, bool backward, T* kept) {
  const hn::ScalableTag<Widened<T>> d;
  std::size_t count = 0;
  std::size_t i = 0;
  for (; i + hn::Lanes(d) <= length; i += hn::Lanes(d)) {
    const auto is_kept = hn::Ne(load_widened(d, flags + i), hn::Zero(d));
    store_narrowed(hn::Compress(load_widened(d, input + i), is_kept), d, kept + count);
    count += hn::CountTrue(d, is_kept);
  }
  for (; i < length; ++i) {
    if (flags[i] != 0) kept[count++] = input[i];
  }
  if (backward) std::reverse(kept, kept + count);
  return count;
}

std::size_t keep_flagged(ConstSpan input, ConstSpan flags, bool backward, void* buffer) {
  return with_bits(input.type, [&]<class T>() {
    T* kept = static_cast<T*>(buffer);
    return size_of(flags.type) == 1
               ? keep(input.as<T>(), flags.as<std::uint8_t>(), input.length, backward, kept)
               : keep(input.as<T>(), flags.as<std::uint32_t>(), input.length, backward, kept);
  });
}

}  // namespace
}  // namespace upsweep::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace upsweep::detail {
namespace {

HWY_EXPORT(keep_flagged);

class CpuCompact final : public CompactBackend {
 public:
  CpuCompact(Queue& queue, const CompactConfig& config)
      : backward_(config.backward),
        chain_(queue, size_of(config.type), backward_, Sum<Carry>::apply) {}

  void reserve(std::size_t capacity) override { chain_.reserve(capacity); }

  void compact(ConstSpan input, ConstSpan flags, Span output, std::uint64_t* count) override {
    *count = chain_.run(input.length, 0, [&](const Block& block, Chain::Link& link) {
      const std::size_t end = block.begin + block.length;
      const std::size_t kept = HWY_DYNAMIC_DISPATCH(keep_flagged)(
          input.slice(block.begin, end), flags.slice(block.begin, end), backward_, link.buffer);
      link.post(kept, false);
      const std::size_t before = link.before();
      if (kept == 0 || before + kept > output.length) return;
      const Span place = output.slice(before, before + kept);
      std::memcpy(place.data, link.buffer, place.bytes());
    });
    if (*count > output.length) throw BadIndex(kOutputTooShort);
  }

 private:
  bool backward_;
  Chain chain_;
};

}  // namespace

std::unique_ptr<CompactBackend> CompactBackend::cpu(Queue& queue, const CompactConfig& config) {
  return std::make_unique<CpuCompact>(queue, config);
}

}  // namespace upsweep::detail
#endif
