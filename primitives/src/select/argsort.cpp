#include "upsweep/argsort.hpp"

#include "runtime/call.hpp"
#include "runtime/scratch.hpp"
#include "select/backend.hpp"
#include "select/indices.hpp"

namespace upsweep {
namespace detail {

/// A pair sort whose values are the indices, and whose sorted keys nobody reads.
class Argsort {
 public:
  Argsort(Queue& queue, const ArgsortConfig& config)
      : queue_(queue),
        config_(config),
        sort_(make_index_sort(queue, config.key_type, config.index_type, config.descending)),
        keys_(queue),
        staged_indices_(queue) {}

  void reserve(std::size_t capacity) {
    keys_.reserve(capacity * size_of(config_.key_type));
    sort_->reserve(capacity);
  }

  void run(const void* keys, Span indices) {
    on_backend<Enumerate>(queue_, indices);
    if (indices.length < 2) return;
    sort_->sort({keys, indices.data, keys_.data(), indices.data, indices.length});
  }

  void run_on_host(const Device& device, const HostArray& keys, const HostArray& indices) {
    staged_indices_.reserve(indices.bytes());
    const Span staged(staged_indices_.data(), indices.length(), indices.type());
    device.upload(keys, Span(keys_.data(), keys.length(), keys.type()));
    run(keys_.data(), staged);
    device.download(staged, indices);
  }

 private:
  Queue& queue_;
  ArgsortConfig config_;
  std::unique_ptr<SortBackend> sort_;
  Scratch keys_;
  Scratch staged_indices_;
};

}  // namespace detail

using namespace detail;

namespace {

void check_arrays(const ArgsortConfig& config, Type key_type, std::size_t length, Type index_type,
                  std::size_t index_count) {
  check_type("keys", key_type, config.key_type);
  check_type("indices", index_type, config.index_type);
  check_length("indices", index_count, length);
  check_index_range("indices", config.index_type, length);
}

}  // namespace

ArgsortPlan::ArgsortPlan(const Device& device, const ArgsortConfig& config, std::size_t capacity)
    : Plan(device, config) {
  check_index_plan(config.key_type, config.index_type, capacity);
  const Call call(device);
  backend_ = std::make_shared<Argsort>(device.queue(), config);
  backend_->reserve(capacity);
}

void ArgsortPlan::run(ConstSpan keys, Span indices) const {
  Call call(device_, [=, *this] { run(keys, indices); });
  call.reads("keys", keys);
  call.writes("indices", indices);
  check_arrays(config_, keys.type, keys.length, indices.type, indices.length);
  check_disjoint("indices", indices, "keys", keys);
  if (keys.length == 0) return;
  backend_->reserve(keys.length);
  backend_->run(keys.data, indices);
}

void ArgsortPlan::run(const HostArray& keys, const HostArray& indices) const {
  refuse_while_recording("a call on host data");
  check_arrays(config_, keys.type(), keys.length(), indices.type(), indices.length());
  if (keys.length() == 0) return;
  const Call call(device_);
  backend_->reserve(keys.length());
  backend_->run_on_host(device_, keys, indices);
}

}  // namespace upsweep
