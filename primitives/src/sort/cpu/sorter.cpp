#include "sort/cpu/sorter.hpp"

namespace upsweep::detail {

void CpuSorter::sort(const SortArrays& arrays) {
  const std::size_t length = arrays.length;
  const bool pairs = spec_.value_bytes != 0;
  const Type value_type = spec_.value_bytes == 4 ? Type::u32 : Type::u64;
  const HostView keys(arrays.keys, length, spec_.key_type);
  const HostView values(arrays.values, length, value_type);
  const HostView sorted_keys(arrays.sorted_keys, length, spec_.key_type);
  const HostView sorted_values(arrays.sorted_values, length, value_type);
  sort_columns({&keys, pairs ? &values : nullptr, 0, length},
               {&sorted_keys, pairs ? &sorted_values : nullptr, 0, length});
}

bool CpuSorter::sort_on_host(const HostArray& keys, const HostArray* values) {
  const Columns columns{&keys, values, 0, keys.length()};
  sort_columns(columns, columns);
  return true;
}

std::unique_ptr<SortBackend> SortBackend::cpu(Queue& queue, const SortSpec& spec) {
  const bool countable = size_of(spec.key_type) <= 2 && spec.value_bytes == 0 && spec.whole_keys();
  return countable ? make_counting_sort(queue, spec) : make_sample_sort(queue, spec);
}

}  // namespace upsweep::detail
