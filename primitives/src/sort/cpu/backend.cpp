#include "sort/backend.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/dispatch.hpp"
#include "runtime/scratch.hpp"
#include "sort/key_order.hpp"

namespace upsweep::detail {
namespace {

template <class Key>
class CpuSort final : public SortBackend {
 public:
  CpuSort(Queue& queue, const SortSpec& spec) : spec_(spec), scratch_(queue) {}

  void reserve(std::size_t capacity) override { scratch_.reserve(capacity * sizeof(Pair)); }

  void sort(const SortArrays& arrays) override {
    const auto order = KeyOrder<Key>::of(spec_.key_type, spec_.descending);
    const std::uint64_t mask = ~std::uint64_t{0} >> (64 - spec_.key_bits);
    const std::size_t width = spec_.value_bytes;
    Pair* pairs = scratch_.data<Pair>();
    for (std::size_t i = 0; i < arrays.length; ++i) {
      pairs[i].code = order.encode(static_cast<const Key*>(arrays.keys)[i]);
      if (width == 0) continue;
      std::memcpy(&pairs[i].value, static_cast<const char*>(arrays.values) + (i * width), width);
    }
    std::stable_sort(pairs, pairs + arrays.length, [&](const Pair& a, const Pair& b) {
      return (a.code & mask) < (b.code & mask);
    });
    for (std::size_t i = 0; i < arrays.length; ++i) {
      static_cast<Key*>(arrays.sorted_keys)[i] = order.decode(pairs[i].code);
      if (width == 0) continue;
      std::memcpy(static_cast<char*>(arrays.sorted_values) + (i * width), &pairs[i].value, width);
    }
  }

 private:
  struct Pair {
    Key code;
    std::uint64_t value;
  };

  SortSpec spec_;
  Scratch scratch_;
};

}  // namespace

std::unique_ptr<SortBackend> SortBackend::cpu(Queue& queue, const SortSpec& spec) {
  return with_bits(spec.key_type, [&]<class Key>() -> std::unique_ptr<SortBackend> {
    return std::make_unique<CpuSort<Key>>(queue, spec);
  });
}

}  // namespace upsweep::detail
