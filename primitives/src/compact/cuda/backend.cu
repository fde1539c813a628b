#include "compact/backend.hpp"
#include "compact/cuda/kernels.cuh"

namespace upsweep::detail {
namespace {

/// Its tiles are only marks.
__global__ void __launch_bounds__(kTileThreads, kTilesPerMultiprocessor)
    list_flagged_tiles(Tiling tiling, Flags flags, Numbers indices, Tally tally, Board board) {
  const Counting counting(board, tiling.tiles, Closing::by_last_tile);
  const TileRange range(tiling);
  const Marks marks(dynamic_shared_memory(), tiling);
  flags.mark_flags(marks, tiling, range.begin, range.count);
  __syncthreads();
  Ranks ranks = rank_marks(marks, tiling, counting);
  if (!ranks.fit(tally)) return;
  ranks.for_each_marked([&](const Ranked& at) { indices.set(at.rank, range.begin + at.element); });
}

class CudaCompact final : public CompactBackend {
 public:
  CudaCompact(CudaQueue& queue, const CompactConfig& config)
      : queue_(queue), config_(config), memory_(queue) {}

  void reserve(std::size_t capacity) override {
    memory_.reserve(Tiling::most_tiles(queue_.gpu(), capacity, {size_of(config_.type)}));
  }

  void keep_flagged(ConstSpan input, ConstSpan flags, const std::int64_t* limit,
                    const Destination& to) override {
    with_bits(config_.type, [&]<class T>() {
      run(keep_flagged_tiles<T>, tiling_of(input, flags), input, to, Flags::of({.values = flags}),
          limit);
    });
  }

  void keep_if(ConstSpan input, Comparison comparison, const void* value,
               const Destination& to) override {
    with_bits(config_.type, [&]<class T>() {
      run(keep_if_tiles<T>, tiling_of(input), input, to,
          Condition<T>::of(config_.type, comparison, value));
    });
  }

  void list_indices(ConstSpan flags, const Destination& to) override {
    const Tiling tiling = tiling_of(flags);
    launch(queue_, list_flagged_tiles,
           {.blocks = tiling.tiles, .threads = kTileThreads, .shared_bytes = tiling.mark_bytes()},
           tiling, Flags::of({.values = flags}), Numbers::of(to.output), tally_of(to),
           memory_.board());
  }

  void partition(ConstSpan input, ConstSpan flags, const Destination& to, Span rest) override {
    with_bits(config_.type, [&]<class T>() {
      run(partition_tiles<T>, tiling_of(input, flags), input, to, Flags::of({.values = flags}),
          rest.as<T>(), rest.length);
    });
  }

  void encode_runs(ConstSpan input, const Destination& to, std::optional<Span> lengths) override {
    with_bits(config_.type, [&]<class T>() {
      run(encode_run_tiles<T>, tiling_of(input), input, to, Numbers::of(lengths.value_or(Span())),
          memory_.second_board());
    });
  }

 private:
  template <class T, class... Extras>
  void run(void (*kernel)(Compaction<T>, Extras...), const Tiling& tiling, ConstSpan input,
           const Destination& to, Extras... extras) {
    const Compaction<T> job{tiling, input.as<T>(), to.output.as<T>(), tally_of(to),
                            memory_.board()};
    launch(queue_, kernel, marked_shape(tiling, tiling.tiles), job, extras...);
  }

  [[nodiscard]] Tiling tiling_of(ConstSpan array, std::optional<ConstSpan> flags = {}) const {
    const std::size_t bytes = size_of(array.type);
    return Tiling::of(queue_.gpu(), array.length,
                      {.element = bytes, .read = bytes + (flags ? size_of(flags->type) : 0)},
                      config_.backward);
  }

  [[nodiscard]] Tally tally_of(const Destination& to) const {
    return {to.count.as<std::uint64_t>(), to.output.length, queue_.fault(to.too_short)};
  }

  CudaQueue& queue_;
  CompactConfig config_;
  BoardMemory memory_;
};

}  // namespace

std::unique_ptr<CompactBackend> CompactBackend::cuda(CudaQueue& queue,
                                                     const CompactConfig& config) {
  return std::make_unique<CudaCompact>(queue, config);
}

}  // namespace upsweep::detail
