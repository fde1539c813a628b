#include "upsweep/top_k.hpp"

#include "runtime/call.hpp"
#include "runtime/offsets.hpp"
#include "runtime/scratch.hpp"
#include "select/backend.hpp"
#include "select/indices.hpp"
#include "select/segments.hpp"
#include "upsweep/expr.hpp"

namespace upsweep {
namespace detail {

/// A selection, and the sort of what it selected.
class TopK {
 public:
  TopK(Queue& queue, const TopKConfig& config)
      : config_(config),
        select_(on_backend<SelectBackend>(queue, config)),
        sort_(make_index_sort(queue, config.key_type, config.index_type, !config.smallest)),
        staged_keys_(queue),
        staged_indices_(queue) {}

  void reserve(std::size_t capacity) {
    if (capacity < config_.k) return;  // no run is that short
    select_->reserve(capacity);
    sort_->reserve(config_.k);
  }

  void run(ConstSpan keys, Span top_keys, Span indices) {
    if (select_->select(keys, top_keys, indices) == Arrangement::input_order) {
      sort(top_keys, indices);
    }
  }

  void run_on_host(const Device& device, const HostArray& keys, const HostArray& indices) {
    staged_keys_.reserve(config_.k * size_of(keys.type()));
    staged_indices_.reserve(indices.bytes());
    const Span top_keys(staged_keys_.data(), config_.k, keys.type());
    const Span staged(staged_indices_.data(), config_.k, indices.type());
    if (select_->select_on_host(keys, top_keys, staged)) {
      sort(top_keys, staged);
    } else {
      run(device.copy_of(keys), top_keys, staged);
    }
    device.download(staged, indices);
  }

  void run_by_offsets(const Device& device, ConstSpan keys, ConstSpan offsets, Span top_keys,
                      Span indices) {
    keys.type = config_.key_type;  // the plan, not the array, says whether they are signed
    if (config_.k > SegmentTopK::kMaxK || keys.length > SegmentTopK::kMaxKeys) {
      return sort_segments(device, keys, offsets, top_keys, indices);
    }
    on_backend<SegmentTopK>(device.queue(), SegmentTopK{.keys = keys,
                                                        .offsets = offsets,
                                                        .k = static_cast<unsigned>(config_.k),
                                                        .smallest = config_.smallest,
                                                        .top_keys = top_keys.data,
                                                        .indices = IndexWriter(indices)});
  }

 private:
  /// Expressions take no `u64`, and here only move bits.
  template <class AnySpan>
  static AnySpan movable(AnySpan span) {
    if (span.type == Type::u64) span.type = Type::i64;
    return span;
  }

  void sort_segments(const Device& device, ConstSpan keys, ConstSpan offsets, Span top_keys,
                     Span indices) {
    staged_keys_.reserve(keys.bytes());
    staged_indices_.reserve(keys.length * size_of(indices.type));
    sort_->reserve(keys.length);
    const Span sorted(staged_keys_.data(), keys.length, keys.type);
    const Span order(staged_indices_.data(), keys.length, indices.type);
    if (keys.length > 0) on_backend<Enumerate>(device.queue(), order);
    sort_->sort_segments({keys.data, order.data, sorted.data, order.data, keys.length}, offsets);

    const auto k = static_cast<std::int64_t>(config_.k);
    const Expr segment = Expr::index() / k;
    const Expr place = Expr::at(movable(offsets), segment) + (Expr::index() % k);
    const Expr filled = (place >= 0) & (place < Expr::at(movable(offsets), segment + 1)) &
                        (place < static_cast<std::int64_t>(keys.length));
    assign(device, Expr::where(filled, Expr::at(movable(sorted), place), movable(top_keys)),
           movable(top_keys));
    assign(device, Expr::where(filled, Expr::at(movable(order), place), -1), movable(indices));
  }

  void sort(Span keys, Span indices) {
    if (config_.k > 1) sort_->sort({keys.data, indices.data, keys.data, indices.data, config_.k});
  }

  TopKConfig config_;
  std::unique_ptr<SelectBackend> select_;
  std::unique_ptr<SortBackend> sort_;
  Scratch staged_keys_;
  Scratch staged_indices_;
};

}  // namespace detail

using namespace detail;

namespace {

void check_arrays(const TopKConfig& config, Type key_type, std::size_t length, Type index_type,
                  std::size_t index_count) {
  check_type("keys", key_type, config.key_type);
  require(config.k <= length, "k: is ", config.k, ", but there are only ", length, " keys");
  check_type("indices", index_type, config.index_type);
  check_length("indices", index_count, config.k);
  check_index_range("indices", config.index_type, length);
}

void check_spans(Call& call, ConstSpan keys, Span top_keys, Span indices) {
  call.reads("keys", keys);
  call.writes("top keys", top_keys);
  call.writes("indices", indices);
  check_disjoint("top keys", top_keys, "keys", keys);
  check_disjoint("indices", indices, "keys", keys);
  check_disjoint("indices", indices, "top keys", top_keys);
}

}  // namespace

TopKPlan::TopKPlan(const Device& device, const TopKConfig& config, std::size_t capacity)
    : Plan(device, config) {
  check_index_plan(config.key_type, config.index_type, capacity);
  if (config.k == 0) return;
  const Call call(device);
  backend_ = std::make_shared<TopK>(device.queue(), config);
  backend_->reserve(capacity);
}

void TopKPlan::run(ConstSpan keys, Span top_keys, Span indices) const {
  Call call(device_, [=, *this] { run(keys, top_keys, indices); });
  check_spans(call, keys, top_keys, indices);
  check_arrays(config_, keys.type, keys.length, indices.type, indices.length);
  check_shape("top keys", top_keys, keys.type, config_.k);
  if (config_.k == 0) return;
  backend_->reserve(keys.length);
  backend_->run(keys, top_keys, indices);
}

void TopKPlan::run_by_offsets(ConstSpan keys, ConstSpan offsets, Span top_keys,
                              Span indices) const {
  Call call(device_, [=, *this] { run_by_offsets(keys, offsets, top_keys, indices); });
  check_spans(call, keys, top_keys, indices);
  check_offsets(call, offsets);
  check_type("keys", keys.type, config_.key_type);
  check_index_range("indices", config_.index_type, keys.length);
  const std::size_t segments = offsets.length - 1;
  require(segments == 0 || config_.k <= kMaxLength / segments, "k: no array has ", config_.k,
          " elements for each of ", segments, " segments");
  check_shape("top keys", top_keys, keys.type, segments * config_.k);
  check_shape("indices", indices, config_.index_type, segments * config_.k);
  check_disjoint("top keys", top_keys, "offsets", offsets);
  check_disjoint("indices", indices, "offsets", offsets);
  if (config_.k > 0) backend_->run_by_offsets(device_, keys, offsets, top_keys, indices);
}

void TopKPlan::run(const HostArray& keys, const HostArray& indices) const {
  refuse_while_recording("a call on host data");
  check_arrays(config_, keys.type(), keys.length(), indices.type(), indices.length());
  if (config_.k == 0) return;
  const Call call(device_);
  backend_->reserve(keys.length());
  backend_->run_on_host(device_, keys, indices);
}

}  // namespace upsweep
