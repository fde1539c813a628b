#include "sort/cpu/short_sort.hpp"

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

#include "runtime/checks.hpp"
#include "runtime/window.hpp"
#include "sort/cpu/code_sort.hpp"
#include "sort/cpu/heavy_keys.hpp"
#include "sort/cpu/key_codec.hpp"

namespace upsweep::detail {
namespace {

/// Beyond this, several threads can be quicker.
constexpr std::size_t kShortSortBytes = 120 * kKiB;
constexpr std::size_t kStackBytes = 32 * kKiB;

template <class Key>
bool sort_keys(Key* keys, std::size_t length, Type type) {
  const KeyCodec<Key> codec{KeyOrder<Key>::of(type, false), std::numeric_limits<Key>::max()};
  if (codec.ascends(keys, length, false)) return true;
  if (codec.opposite().ascends(keys, length, false)) {
    std::reverse(keys, keys + length);
    return true;
  }
  if (length * sizeof(Key) > kShortSortBytes) return false;
  alignas(64) std::array<Key, kStackBytes / sizeof(Key)> on_stack;
  const bool fits = 2 * length <= on_stack.size();
  const auto on_heap = fits ? nullptr : hwy::AllocateAligned<Key>(2 * length);
  Key* const codes = fits ? on_stack.data() : on_heap.get();
  if (codes == nullptr) return false;
  const auto sort = [&](Key* some, std::size_t count) {
    codec.encode(some, count, codes);
    codec.decode(sort_codes(codes, count, codes + count), count, some);
  };
  const HostView view(keys, length, type);
  const Columns all{&view, nullptr, 0, length};
  if (!HeavyKeys<Key>(codec, all).try_sort(all, {codes, length}, [&](const Columns& others) {
        sort(codes, others.length);
      })) {
    sort(keys, length);
  }
  return true;
}

}  // namespace

bool try_short_sort(const HostArray& keys) {
  const std::size_t width = size_of(keys.type());
  require(width > 1 && keys.bytes() <= kWindowBytesPerThread, "keys: need a plan");
  const Window window(keys, Access::write);
  if (width == 2) return sort_keys(window.data<std::uint16_t>(), keys.length(), keys.type());
  if (width == 4) return sort_keys(window.data<std::uint32_t>(), keys.length(), keys.type());
  return sort_keys(window.data<std::uint64_t>(), keys.length(), keys.type());
}

}  // namespace upsweep::detail
