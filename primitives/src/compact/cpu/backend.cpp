// Each block is compacted into its thread's buffer, and copied out once its place is known. So a
// block has been read before any later one can write over it, as compacting in place needs.
#include "compact/backend.hpp"

#include <algorithm>

#include "compact/condition.hpp"
#include "runtime/dispatch.hpp"
#include "scan/cpu/chain.hpp"
#include "scan/cpu/marks.hpp"
#include "scan/operators.hpp"

namespace upsweep::detail {
namespace {

/// Sets `output[first + k]` to `number(k)` for each `k` < `count`, in 4 or 8 bytes.
template <class Number>
void write_numbers(Span output, std::size_t first, std::size_t count, const Number& number) {
  const auto write = [&]<class T>(T* target) {
    for (std::size_t k = 0; k < count; ++k) target[k] = static_cast<T>(number(k));
  };
  if (size_of(output.type) == 4) {
    write(output.as<std::uint32_t>() + first);
  } else {
    write(output.as<std::uint64_t>() + first);
  }
}

class CpuCompact final : public CompactBackend {
 public:
  CpuCompact(Queue& queue, const CompactConfig& config)
      : type_(config.type),
        backward_(config.backward),
        chain_(queue, size_of(config.type), backward_, Sum<Carry>::apply),
        last_ends_(queue) {}

  void reserve(std::size_t capacity) override {
    chain_.reserve(capacity);
    last_ends_.reserve(ceil_div(capacity, kBlockLength) * sizeof(std::size_t));
  }

  void keep_flagged(ConstSpan input, ConstSpan flags, const std::int64_t* limit,
                    const Destination& to) override {
    run(limited(input.length, limit), to, [&](const Block& block, Chain::Link& link) {
      deliver(pick(block.of(input), block.of(flags), link), link, to.output);
    });
  }

  void keep_if(ConstSpan input, Comparison comparison, const void* value,
               const Destination& to) override {
    with_bits(type_, [&]<class T>() {
      const auto condition = Condition<T>::of(type_, comparison, value);
      run(input.length, to, [&](const Block& block, Chain::Link& link) {
        const T* const elements = input.as<T>() + block.begin;
        std::transform(elements, elements + block.length, link.marks, condition);
        deliver(pick(block.of(input), {link.marks, block.length}, link), link, to.output);
      });
    });
  }

  void list_indices(ConstSpan flags, const Destination& to) override {
    run(flags.length, to, [&](const Block& block, Chain::Link& link) {
      const std::size_t kept = list(block.of(flags), link);
      link.post(kept, false);
      if (link.before() + kept > to.output.length) return;
      write_numbers(to.output, link.before(), kept,
                    [begin = block.begin, positions = link.positions](std::size_t k) {
                      return begin + positions[k];
                    });
    });
  }

  void partition(ConstSpan input, ConstSpan flags, const Destination& to, Span rest) override {
    const std::size_t count = run(input.length, to, [&](const Block& block, Chain::Link& link) {
      const ConstSpan kept = pick(block.of(input), block.of(flags), link);
      const Span others(link.buffer + kept.bytes(), block.length - kept.length, type_);
      keep(Keep::others, block.of(input), block.of(flags), others.data);
      deliver(kept, link, to.output);
      copy_out(others, rest, walked_before(block, input) - link.before());
    });
    if (input.length - count > rest.length) throw BadIndex(to.too_short);
  }

  void encode_runs(ConstSpan input, const Destination& to, std::optional<Span> lengths) override {
    run(input.length, to, [&](const Block& block, Chain::Link& link) {
      // Of each run, the element that is walked last is kept. So a block in place reads nothing
      // that an earlier one may have replaced.
      mark_flags({.values = input, .are_keys = true}, block.begin + (backward_ ? 0 : 1),
                 block.length, link.marks);
      const ConstSpan kept = pick(block.of(input), {link.marks, block.length}, link);
      if (lengths) {
        deliver_runs(kept, block.length, walked_before(block, input), link, to.output, *lengths);
      } else {
        deliver(kept, link, to.output);
      }
    });
  }

 private:
  template <class Body>
  std::size_t run(std::size_t length, const Destination& to, const Body& body) {
    const std::size_t count = chain_.run(length, 0, body);
    *to.count.as<std::uint64_t>() = count;
    if (count > to.output.length) throw BadIndex(to.too_short);
    return count;
  }

  [[nodiscard]] std::size_t walked_before(const Block& block, ConstSpan input) const {
    return backward_ ? input.length - block.end() : block.begin;
  }

  /// Returns the flagged elements, in the link's buffer.
  static ConstSpan pick(ConstSpan elements, ConstSpan flags, const Chain::Link& link) {
    return {link.buffer, keep(Keep::flagged, elements, flags, link.buffer), elements.type};
  }

  void deliver(ConstSpan kept, Chain::Link& link, Span output) const {
    link.post(kept.length, false);
    copy_out(kept, output, link.before());
  }

  /// The link's `length` marks are the ends of the runs.
  void deliver_runs(ConstSpan kept, std::size_t length, std::size_t walked, Chain::Link& link,
                    Span values, Span lengths) {
    const std::size_t runs = list({link.marks, length}, link);
    // The number of elements walked up to the end of the block's `k`th run.
    const auto end_of = [=, backward = backward_, positions = link.positions](std::size_t k) {
      return walked + (backward ? length - positions[k] : positions[k] + 1);
    };
    std::size_t* const last_end = last_ends_.data<std::size_t>() + (walked / kBlockLength);
    *last_end = runs == 0 ? 0 : end_of(runs - 1);
    deliver(kept, link, values);
    const std::size_t before = link.before();
    if (runs == 0 || before + runs > values.length) return;

    // All earlier blocks have posted by now.
    std::size_t start = 0;
    for (const std::size_t* earlier = last_end; before > 0 && start == 0;) start = *--earlier;
    write_numbers(lengths, before, 1, [&](std::size_t /*k*/) { return end_of(0) - start; });
    write_numbers(lengths, before + 1, runs - 1,
                  [end_of](std::size_t k) { return end_of(k + 1) - end_of(k); });
  }

  /// Lists the set flags in the link's positions, in the order of the output.
  [[nodiscard]] std::size_t list(ConstSpan flags, const Chain::Link& link) const {
    const std::size_t count = list_flagged(flags, link.positions);
    if (backward_) std::reverse(link.positions, link.positions + count);
    return count;
  }

  /// Copies nothing if they do not fit.
  void copy_out(ConstSpan elements, Span output, std::size_t first) const {
    if (first + elements.length > output.length) return;
    with_bits(output.type, [&]<class T>() {
      const T* const begin = elements.as<T>();
      if (backward_) {
        std::reverse_copy(begin, begin + elements.length, output.as<T>() + first);
      } else {
        std::copy_n(begin, elements.length, output.as<T>() + first);
      }
    });
  }

  Type type_;
  bool backward_;
  Chain chain_;
  /// For each block, how many elements are walked up to the last end of a run in it; or 0.
  Scratch last_ends_;
};

}  // namespace

std::unique_ptr<CompactBackend> CompactBackend::cpu(Queue& queue, const CompactConfig& config) {
  return std::make_unique<CpuCompact>(queue, config);
}

}  // namespace upsweep::detail
