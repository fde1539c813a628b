#include "sort/cpu/short_sort.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

#include "runtime/checks.hpp"
#include "runtime/window.hpp"
#include "sort/cpu/code_sort.hpp"
#include "sort/cpu/key_codec.hpp"

namespace upsweep::detail {
namespace {

template <class Key>
void sort_keys(Key* keys, std::size_t length, Type type) {
  const KeyCodec<Key> codec{KeyOrder<Key>::of(type, false), std::numeric_limits<Key>::max()};
  if (codec.ascends(keys, length, false)) return;
  if (codec.opposite().ascends(keys, length, false)) {
    std::reverse(keys, keys + length);
    return;
  }
  constexpr std::size_t kMostKeys = kShortSortBytes / sizeof(Key);
  alignas(64) std::array<Key, 2 * kMostKeys> codes;
  codec.encode(keys, length, codes.data());
  codec.decode(sort_codes(codes.data(), length, codes.data() + length), length, keys);
}

}  // namespace

void sort_short(const HostArray& keys) {
  const std::size_t width = size_of(keys.type());
  require(width > 1 && keys.bytes() <= kShortSortBytes, "keys: need a plan");
  const Window window(keys, Access::write);
  if (width == 2) {
    sort_keys(window.data<std::uint16_t>(), keys.length(), keys.type());
  } else if (width == 4) {
    sort_keys(window.data<std::uint32_t>(), keys.length(), keys.type());
  } else {
    sort_keys(window.data<std::uint64_t>(), keys.length(), keys.type());
  }
}

}  // namespace upsweep::detail
