#include <algorithm>

#include "runtime/message.hpp"
#include "runtime/scratch.hpp"
#include "spmv/cuda/layouts.hpp"
#include "spmv/cuda/tiles/pattern.cuh"
#include "spmv/cuda/tiles/product.cuh"

namespace upsweep::detail {
namespace tiles {
namespace {

template <class T>
__global__ void gather_hot(const std::uint32_t* columns, unsigned count, const T* x, T* hot_x) {
  let_next_kernel_start();
  stride_over(count, [&](std::size_t i) { hot_x[i] = x[columns[i]]; });
}

/// Warps take the words of the bitmap in turn. Each reads 32 at once, since most are often 0.
template <class T>
__device__ void finish_empty_rows(const Format& format, const Operands<T>& operands) {
  const unsigned warps = gridDim.x * (kLoopThreads / kWarpSize);
  const unsigned words = ceil_div(format.rows, 32);
  for (unsigned first = ((blockIdx.x * kLoopThreads) + threadIdx.x) / kWarpSize; first < words;
       first += warps * kWarpSize) {
    const unsigned word = first + (lane_id() * warps);
    const std::uint32_t bits = word < words ? __ldg(format.empty_rows + word) : 0;
    for (unsigned left = __ballot_sync(kFullWarp, bits != 0); left != 0; left &= left - 1) {
      const int from = __ffs(static_cast<int>(left)) - 1;
      if ((__shfl_sync(kFullWarp, bits, from) >> lane_id() & 1) != 0) {
        operands.store(((first + (from * warps)) * 32) + lane_id(), T{});
      }
    }
  }
}

/// A warp finishes the first row of a strip, with the tails of the strips before it, back to the
/// first that ends a row.
template <class T>
__device__ void finish_strips(const Edges<T>* edges, unsigned strips, const Operands<T>& operands) {
  stride_over(std::size_t{strips} * kWarpSize, [&](std::size_t i) {
    const int strip = static_cast<int>(i / kWarpSize);
    const Edges<T> own = edges[strip];
    T sum{};
    for (int from = strip - 1 - static_cast<int>(lane_id());; from -= kWarpSize) {
      const Edges<T> earlier = from >= 0 ? edges[from] : Edges<T>{};
      if (own.row == kNoRow) return;
      const unsigned ending = __ballot_sync(kFullWarp, earlier.row != kNoRow);
      if ((ending & ((1U << lane_id()) - 1)) == 0) sum += earlier.tail;
      if (ending != 0) break;
    }
    sum = sum_groups(sum, kWarpSize);
    if (lane_id() == 0) operands.store(own.row, sum + own.head);
  });
}

/// Writes the rows that no block can.
template <class T>
__global__ void finish_rows(const Format format, const Edges<T>* edges, unsigned strips,
                            const Operands<T> operands) {
  if (format.empty_rows != nullptr) finish_empty_rows(format, operands);
  await_previous_kernel();
  finish_strips(edges, strips, operands);
}

template <class T>
class Backend final : public SpmvBackend {
 public:
  Backend(CudaQueue& queue, const Csr& matrix, const ValueChoice& choice)
      : outline_(matrix.outline()),
        pattern_(queue, matrix, choice.coding),
        scratch_(queue, Type::u8, Room(pattern_, nullptr).bytes) {
    store_anew(queue, matrix.values.data, choice);
  }

  void multiply(Queue& any_queue, const AnyOperands& any_operands) const override {
    CudaQueue& queue = as_cuda(any_queue);
    const WindowView& windows = pattern_.windows().view;
    const Operands<T> operands = any_operands.as<T>();
    // Forks multiply at the same time, so only the matrix's own queue may use its scratch.
    const ConstSpan own = scratch_.span();
    const Room room(pattern_, own.owner == &queue ? const_cast<void*>(own.data)
                                                  : queue.shared_scratch(own.length));
    if (windows.hot > 0) {
      launch(queue, gather_hot<T>, loop_shape(queue, windows.hot), windows.hot_columns, windows.hot,
             operands.x, room.hot_x);
    }
    if (pattern_.panels() > 0) {
      launch(queue, kernel_, shape_,
             Product<T>{pattern_.format(), windows, shared_, source_, values_.word<T>(0), operands,
                        static_cast<unsigned>(outline_.columns), room.hot_x, room.strip_edges});
    }
    Shape last = loop_shape(
        queue, std::max<std::size_t>(std::size_t{room.strips} * kWarpSize,
                                     pattern_.format().empty_rows != nullptr ? outline_.rows : 0));
    last.early = pattern_.panels() > 0;
    launch(queue, finish_rows<T>, last, pattern_.format(), room.strip_edges, room.strips, operands);
  }

  void get_columns(Queue& queue, std::uint32_t* columns) const override {
    pattern_.get_columns(queue, columns);
  }

  void get_values(Queue& queue, void* values) const override {
    values_.get_by_lane(queue, values, outline_.entries, pattern_.order());
  }

  void set_values(Queue& queue, const void* values) override {
    if (values_.coding() == ValueCoding::plain) {
      values_.put_by_lane(queue, values, outline_.entries, pattern_.order());
    } else {
      store_anew(as_cuda(queue), values,
                 ValueChoice::of(queue, {values, outline_.entries, type_of<T>}));
    }
  }

  [[nodiscard]] std::string describe() const override {
    return message(pattern_.describe(), ", ", values_.describe());
  }

  [[nodiscard]] std::size_t bytes() const override { return pattern_.bytes() + values_.bytes(); }

 private:
  /// What one multiply writes besides y.
  struct Room {
    Room(const Pattern& pattern, void* block)
        : strips(pattern.panels() * strips_in(pattern.windows().view.panel_tiles)) {
      Carver carver(block);
      hot_x = carver.take<T>(pattern.windows().view.hot);
      strip_edges = carver.take<Edges<T>>(strips);
      bytes = carver.bytes();
    }

    unsigned strips;
    T* hot_x;
    Edges<T>* strip_edges;
    std::size_t bytes;
  };

  /// Lays out the shared memory of a block.
  void fit() {
    const Windows& windows = pattern_.windows();
    shared_.edges = windows.shared_bytes;
    shared_.workspaces = shared_.edges + (windows.view.panel_tiles * sizeof(Edges<T>));
    const Blocks& blocks = pattern_.blocks();
    shared_.workspace_bytes = blocks.workspace_bytes;
    shared_.dictionary =
        round_up(shared_.workspaces + (blocks.warps * blocks.workspace_bytes), kBankRowBytes);
    source_ = values_.source(blocks.dictionary_bytes);
    shape_ = {.blocks = pattern_.panels(),
              .threads = blocks.warps * kWarpSize,
              .shared_bytes = shared_.dictionary + values_.shared_bytes(source_),
              .early = windows.view.hot > 0};
  }

  void store_anew(CudaQueue& queue, const void* values, const ValueChoice& choice) {
    const Kernel<T> kernel = kernel_for<T>(choice.coding, pattern_.windows().owners > 0);
    // All matrices share the limit, so each asks for the most.
    allow_shared_memory(kernel, Gpu::of(queue.gpu().ordinal).shared_bytes_per_block);
    values_ = ValueStore(queue, type_of<T>, choice, kLaneEntries, pattern_.format().count,
                         outline_.entries / kTileEntries);
    kernel_ = kernel;
    fit();
    values_.put_by_lane(queue, values, outline_.entries, pattern_.order());
  }

  Outline outline_;
  Pattern pattern_;
  Array scratch_;
  ValueStore values_;
  ValueSource source_{};
  SharedPlaces shared_{};
  Shape shape_;
  Kernel<T> kernel_ = nullptr;
};

}  // namespace
}  // namespace tiles

std::unique_ptr<SpmvBackend> plan_tiles(CudaQueue& queue, const Csr& matrix) {
  return with_matrix_type(matrix.values.type, [&]<class T>() -> std::unique_ptr<SpmvBackend> {
    return std::make_unique<tiles::Backend<T>>(queue, matrix,
                                               ValueChoice::of(queue, matrix.values));
  });
}

}  // namespace upsweep::detail
