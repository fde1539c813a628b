#include "sort/cpu/presorted.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <iterator>

#include "runtime/dispatch.hpp"
#include "sort/cpu/geometry.hpp"

namespace upsweep::detail {
namespace {

template <class Key>
bool ascends(const KeyCodec<Key>& codec, const Columns& keys, bool strictly) {
  // Most input that is out of order shows it at once, before any thread is woken.
  const std::size_t glimpse = std::min(keys.length, 16 * kKiB / sizeof(Key));
  if (!codec.ascends(ColumnWindow(keys, Access::read).keys<Key>(), glimpse, strictly)) return false;
  std::atomic<bool> in_order = true;
  for_ranges_in_windows(
      keys, Access::read, keys.length - glimpse, Geometry::piece_length(keys), pool_threads(),
      [&](const ColumnWindow& window, std::size_t begin, std::size_t end, int /*thread*/) {
        const Key* from_previous = window.keys<Key>(glimpse + begin - 1);
        if (in_order && !codec.ascends(from_previous, end - begin + 1, strictly)) in_order = false;
      });
  return in_order;
}

/// The columns of `columns`, each as if it were keys alone.
Columns keys_of(const Columns& columns) {
  return {columns.keys, nullptr, columns.begin, columns.length};
}
Columns values_of(const Columns& columns) {
  return {columns.values, nullptr, columns.begin, columns.length};
}

template <class T>
void copy_column(const Columns& source, const Columns& target) {
  // Only device memory is sorted out of place, and it may stay in a window for any time.
  const ColumnWindow from(source, Access::read);
  const ColumnWindow to(target, Access::write);
  if (from.keys<T>() == to.keys<T>()) return;
  parallel_copy(from.keys<T>(), to.keys<T>(), source.length * sizeof(T));
}

template <class T>
void reverse_column(const Columns& column) {
  for_ranges_in_windows(
      column, Access::write, column.length / 2, Geometry::piece_length(column) / 2, pool_threads(),
      [&](const ColumnWindow& window, std::size_t begin, std::size_t end, int /*thread*/) {
        std::swap_ranges(window.keys<T>(begin), window.keys<T>(end),
                         std::reverse_iterator(window.keys<T>(column.length - begin)));
      });
}

void place_column(const Columns& source, const Columns& target, bool reverse) {
  with_bits(source.keys->type(), [&]<class T>() {
    if (source != target) copy_column<T>(source, target);
    if (reverse) reverse_column<T>(target);
  });
}

}  // namespace

template <class Key>
bool finish_if_presorted(const KeyCodec<Key>& codec, const Columns& source, const Columns& target) {
  const bool ties_differ = source.values != nullptr || !codec.whole_keys();
  const bool reverse = !ascends(codec, keys_of(source), false);
  if (reverse && !ascends(codec.opposite(), keys_of(source), ties_differ)) return false;
  place_column(keys_of(source), keys_of(target), reverse);
  if (source.values != nullptr) place_column(values_of(source), values_of(target), reverse);
  return true;
}

template bool finish_if_presorted(const KeyCodec<std::uint8_t>&, const Columns&, const Columns&);
template bool finish_if_presorted(const KeyCodec<std::uint16_t>&, const Columns&, const Columns&);
template bool finish_if_presorted(const KeyCodec<std::uint32_t>&, const Columns&, const Columns&);
template bool finish_if_presorted(const KeyCodec<std::uint64_t>&, const Columns&, const Columns&);

}  // namespace upsweep::detail
