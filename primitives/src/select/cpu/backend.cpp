// A cutoff from a sample leaves few candidates after one pass over the input, and the exact cutoff
// is sought among those. It is sought in the whole input if k is large, or the sample misled.
#include "select/backend.hpp"

#include <numeric>

#include "runtime/checks.hpp"
#include "runtime/dispatch.hpp"
#include "select/cpu/cutoff_search.hpp"
#include "select/cpu/geometry.hpp"
#include "select/cpu/sieve.hpp"

namespace upsweep::detail {
namespace selection {
namespace {

template <class Key>
class CpuSelect final : public SelectBackend {
 public:
  CpuSelect(Queue& queue, const TopKConfig& config)
      : k_(config.k),
        search_(KeyOrder<Key>::of(config.key_type, !config.smallest)),
        sieve_(KeyOrder<Key>::of(config.key_type, !config.smallest)),
        scratch_(queue) {}

  void reserve(std::size_t capacity) override {
    if (capacity <= capacity_) return;
    capacity_ = 0;  // until the scratch is there
    scratch_.reserve(carve(nullptr, capacity));
    carve(scratch_.data(), capacity);
    capacity_ = capacity;
  }

  Arrangement select(ConstSpan keys, Span top_keys, Span indices) override {
    select_on_host(HostView(keys.data, keys.length, keys.type), top_keys, indices);
    return Arrangement::input_order;
  }

  bool select_on_host(const HostArray& keys, Span top_keys, Span indices) override {
    const std::size_t candidates = suits_cpu_sample(keys.length(), k_) ? shortlist(keys) : 0;
    if (candidates > 0) {
      select_exactly(listed(candidates), listed_indices_, top_keys, indices);
    } else {
      select_exactly(keys, nullptr, top_keys, indices);
    }
    return true;
  }

 private:
  /// Lays out the scratch, and returns its size.
  std::size_t carve(void* block, std::size_t capacity) {
    const std::size_t room =
        suits_cpu_sample(capacity, k_)
            ? std::max(max_cpu_sample_size(capacity), max_cpu_candidates(capacity, k_))
            : 0;
    Carver carver(block);
    search_.carve(carver, capacity);
    sieve_.carve(carver, capacity);
    listed_keys_ = carver.take<Key>(room);
    listed_indices_ = carver.take<std::size_t>(room);
    return carver.bytes();
  }

  [[nodiscard]] HostView listed(std::size_t length) const {
    return {listed_keys_, length, type_of<Key>};
  }

  Cutoff<Key> sampled_cutoff(const HostArray& keys) {
    const Sample sample = cpu_sample(keys.length(), runs_++);
    const std::size_t size = sample.size();
    for (std::size_t i = 0; i < size; ++i) listed_indices_[i] = sample.position(i);
    {
      // A loop of its own keeps many reads from memory in flight.
      const Window window(keys, Access::read);
      for (std::size_t i = 0; i < size; ++i)
        listed_keys_[i] = window.data<Key>()[listed_indices_[i]];
    }
    Cutoff<Key> cutoff = search_.find(listed(size), sample.safe_rank(k_));
    if (cutoff.index != kAnyIndex) cutoff.index = listed_indices_[cutoff.index];
    return cutoff;
  }

  /// Lists candidates that include the k best keys, and returns their number; or returns 0.
  std::size_t shortlist(const HostArray& keys) {
    const std::size_t count = sieve_.mark(keys, sampled_cutoff(keys));
    if (count < k_ || count > max_cpu_candidates(keys.length(), k_)) return 0;
    sieve_.gather(keys, [&](std::size_t place, Key key, std::size_t index) {
      listed_keys_[place] = key;
      listed_indices_[place] = index;
    });
    return count;
  }

  /// `origins` has the keys' indices in the input, or is null if they are the input.
  void select_exactly(const HostArray& keys, const std::size_t* origins, Span top_keys,
                      Span indices) {
    require(sieve_.mark(keys, search_.find(keys, k_)) == k_,
            "keys: another thread changed them during the call");
    with_index_bits(indices.type, [&]<class Index>() {
      sieve_.gather(keys, [=](std::size_t place, Key key, std::size_t index) {
        top_keys.as<Key>()[place] = key;
        indices.as<Index>()[place] =
            static_cast<Index>(origins != nullptr ? origins[index] : index);
      });
    });
  }

  std::size_t k_;
  CutoffSearch<Key> search_;
  Sieve<Key> sieve_;
  std::uint64_t runs_ = 0;

  Scratch scratch_;
  std::size_t capacity_ = 0;
  // First the sample, then the candidates.
  Key* listed_keys_ = nullptr;
  std::size_t* listed_indices_ = nullptr;
};

}  // namespace
}  // namespace selection

std::unique_ptr<SelectBackend> SelectBackend::cpu(Queue& queue, const TopKConfig& config) {
  return with_bits(config.key_type, [&]<class Key>() -> std::unique_ptr<SelectBackend> {
    return std::make_unique<selection::CpuSelect<Key>>(queue, config);
  });
}

void Enumerate::cpu(Queue& /*queue*/, Span indices) {
  constexpr std::size_t kGrain = std::size_t{1} << 17;
  with_index_bits(indices.type, [&]<class Index>() {
    auto* out = indices.as<Index>();
    parallel_ranges(indices.length, kGrain, [=](std::size_t begin, std::size_t end) {
      std::iota(out + begin, out + end, static_cast<Index>(begin));
    });
  });
}

}  // namespace upsweep::detail
