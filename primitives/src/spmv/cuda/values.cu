#include <utility>

#include "runtime/message.hpp"
#include "spmv/cuda/distinct.cuh"
#include "spmv/cuda/values.cuh"

namespace upsweep::detail {
namespace {

bool all_are_floats(Queue& queue, ConstSpan values) {
  const auto* numbers = values.as<double>();
  const auto misfit = [=] __device__(std::size_t i) {
    const double back = static_cast<float>(numbers[i]);
    const bool fits = __double_as_longlong(back) == __double_as_longlong(numbers[i]);
    return fits ? MaybeKey() : MaybeKey(std::uint64_t{KeySet::kFree});
  };
  return distinct_keys(queue, values.length, 1, misfit).has_value();
}

unsigned stored_bytes(ValueCoding coding, Type type) {
  if (coding == ValueCoding::plain) return size_of(type);
  if (coding == ValueCoding::narrowed) return sizeof(float);
  return coding == ValueCoding::coded ? 1 : 0;
}

__device__ std::size_t slot_at(const ValueSlots& slots, std::size_t place) {
  const std::size_t lane = place / LaneOrder::kEntries;
  return slots.slot(lane / kWarpSize, lane % kWarpSize, place % LaneOrder::kEntries);
}

}  // namespace

ValueChoice ValueChoice::of(Queue& queue, ConstSpan values, int most_words) {
  const unsigned bytes = size_of(values.type);
  const auto word_at = [=] __device__(std::size_t i) {
    return MaybeKey(ValueSlots::read(values.data, i, bytes));
  };
  if (auto words = distinct_keys(queue, values.length, most_words, word_at)) {
    return {words->size() > 1 ? ValueCoding::coded : ValueCoding::constant, std::move(*words)};
  }
  const bool narrow = values.type == Type::f64 && all_are_floats(queue, values);
  return {narrow ? ValueCoding::narrowed : ValueCoding::plain};
}

ValueStore::ValueStore(Queue& queue, Type type, ValueChoice choice, unsigned per_lane,
                       std::size_t chunks, std::size_t full_chunks)
    : choice_(std::move(choice)), dictionary_(queue, type, words()) {
  const unsigned element_bytes = stored_bytes(coding(), type);
  const std::size_t chunk_bytes = std::size_t{kWarpSize} * per_lane * element_bytes;
  stored_ = Array(queue, Type::u8, chunks * chunk_bytes);
  const Span rest = stored_.span().slice(full_chunks * chunk_bytes, stored_.length());
  if (rest.length > 0) queue.fill(rest.data, 0, rest.length);
  const std::vector<std::uint32_t> narrow(choice_.words.begin(), choice_.words.end());
  const void* host_words = choice_.words.data();
  if (size_of(type) == 4) host_words = narrow.data();
  queue.upload(HostView(host_words, words(), type), dictionary_.span().data);
  slots_ = {.stored = stored_.span().data,
            .dictionary = dictionary_.span().data,
            .words = static_cast<unsigned>(words()),
            .word_bytes = static_cast<unsigned>(size_of(type)),
            .stored_bytes = element_bytes,
            .per_lane = per_lane};
}

std::string ValueStore::describe() const {
  if (coding() == ValueCoding::plain) return "plain values";
  if (coding() == ValueCoding::narrowed) return "values as floats";
  return coding() == ValueCoding::coded ? message(words(), " distinct values") : "one value";
}

void ValueStore::put_by_lane(Queue& queue, const void* values, std::size_t entries,
                             LaneOrder order) const {
  if (coding() == ValueCoding::constant) return;
  CudaLoops::for_each(queue, entries, [=, slots = slots_] __device__(std::size_t place) {
    slots.put(slot_at(slots, place), values, order.entry_at(place));
  });
}

void ValueStore::get_by_lane(Queue& queue, void* values, std::size_t entries,
                             LaneOrder order) const {
  CudaLoops::for_each(queue, entries, [=, slots = slots_] __device__(std::size_t place) {
    slots.get(slot_at(slots, place), 0, values, order.entry_at(place));
  });
}

ValueSource ValueStore::source(std::size_t shared_bytes) const {
  ValueSource source{slots_.stored, slots_.dictionary, slots_.words, 0};
  if (coding() != ValueCoding::coded || dictionary_.span().bytes() <= kBankRowBytes) return source;
  while (slots_.word_bytes << source.copy_shift < kBankRowBytes &&
         2 * this->shared_bytes(source) <= shared_bytes) {
    ++source.copy_shift;
  }
  if (slots_.word_bytes << source.copy_shift < sizeof(uint4)) source.copy_shift = 0;
  return source;
}

std::size_t ValueStore::shared_bytes(const ValueSource& source) const {
  if (coding() != ValueCoding::coded) return 0;
  return round_up(dictionary_.span().bytes() << source.copy_shift, sizeof(uint4));
}

}  // namespace upsweep::detail
