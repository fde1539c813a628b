#include <algorithm>

#include "runtime/dispatch.hpp"
#include "runtime/scratch.hpp"
#include "select/backend.hpp"
#include "select/cuda/sampled_select.cuh"

namespace upsweep::detail {
namespace selection {
namespace {

constexpr std::size_t kMinKeysPerBlock = 128;

template <class Key>
class CudaSelect final : public SelectBackend {
 public:
  CudaSelect(CudaQueue& queue, const TopKConfig& config)
      : queue_(queue),
        k_(config.k),
        order_(KeyOrder<Key>::of(config.key_type, !config.smallest)),
        most_blocks_(std::min(resident_blocks(queue, select_by_sample<Key>, kThreads),
                              resident_blocks(queue, select_by_radix<Key>, kThreads))),
        scratch_(queue) {}

  void reserve(std::size_t capacity) override {
    if (capacity <= std::max(capacity_, kMaxDirectLength)) return;
    capacity_ = 0;  // until the scratch is there
    // The bound on scratch leaves short inputs too little room for the buckets of a large k.
    const std::size_t room = ((capacity * sizeof(Key)) + (12 * kMiB)) / sizeof(Entry<Key>);
    entries_ = k_ > kMaxSampledK ? 0 : std::min(Geometry::most_entries(capacity, k_), room);
    scratch_.reserve(carve(nullptr));
    carve(scratch_.data());
    capacity_ = capacity;
  }

  Arrangement select(ConstSpan keys, Span top_keys, Span indices) override {
    const Problem<Key> problem{.keys = keys.as<Key>(),
                               .length = keys.length,
                               .k = k_,
                               .order = order_,
                               .top_keys = top_keys.as<Key>(),
                               .indices = IndexWriter(indices)};
    if (keys.length <= kMaxDirectLength) {
      launch(queue_, select_directly<Key>,
             {.blocks = ceil_div(keys.length, kRankedTogether), .threads = kThreads}, problem);
      return Arrangement::sorted;
    }
    const Shape shape{.blocks = std::min(most_blocks_, ceil_div(keys.length, kMinKeysPerBlock)),
                      .threads = kThreads,
                      .cooperative = true};
    if (k_ <= kMaxSampledK) {
      const Geometry geometry = Geometry::of(keys.length, k_, runs_++);
      if (geometry.entries() <= entries_) {
        launch(queue_, select_by_sample<Key>, shape, problem, geometry, sampled_, radix_);
        return Arrangement::sorted;
      }
    }
    launch(queue_, select_by_radix<Key>, shape, problem, radix_);
    return Arrangement::input_order;
  }

 private:
  /// Lays out the scratch, and returns its size. No kernel expects anything of its contents.
  std::size_t carve(void* block) {
    Carver carver(block);
    radix_ = {.histograms = carver.take<Count>(kMaxPasses<Key> * kBins),
              .tallies = carver.take<Tally>(most_blocks_)};
    sampled_ = {.group_bests = carver.take<Entry<Key>>(kMaxGroups),
                .splitters = carver.take<Entry<Key>>(kMaxBuckets),
                .counts = carver.take<BucketCount>(kMaxBuckets),
                .entries = carver.take<Entry<Key>>(entries_)};
    return carver.bytes();
  }

  CudaQueue& queue_;
  std::size_t k_;
  KeyOrder<Key> order_;
  std::size_t most_blocks_;
  std::uint64_t runs_ = 0;

  Scratch scratch_;
  std::size_t capacity_ = 0;
  std::size_t entries_ = 0;
  RadixScratch radix_{};
  SampledScratch<Key> sampled_{};
};

constexpr unsigned kIndicesPerBlock = 4 * kThreads;

template <class Index>
__global__ void enumerate(Index* indices, std::size_t length) {
  const std::size_t first = std::size_t{blockIdx.x} * kIndicesPerBlock;
#pragma unroll
  for (unsigned i = 0; i < kIndicesPerBlock; i += kThreads) {
    const std::size_t index = first + i + threadIdx.x;
    if (index < length) indices[index] = static_cast<Index>(index);
  }
}

}  // namespace
}  // namespace selection

std::unique_ptr<SelectBackend> SelectBackend::cuda(CudaQueue& queue, const TopKConfig& config) {
  return with_bits(config.key_type, [&]<class Key>() -> std::unique_ptr<SelectBackend> {
    return std::make_unique<selection::CudaSelect<Key>>(queue, config);
  });
}

void Enumerate::cuda(CudaQueue& queue, Span indices) {
  using namespace selection;
  const Shape shape{.blocks = ceil_div(indices.length, kIndicesPerBlock), .threads = kThreads};
  with_index_bits(indices.type, [&]<class Index>() {
    launch(queue, enumerate<Index>, shape, indices.as<Index>(), indices.length);
  });
}

}  // namespace upsweep::detail
