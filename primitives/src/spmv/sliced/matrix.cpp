#include "spmv/sliced/matrix.hpp"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "runtime/call.hpp"
#include "runtime/scratch.hpp"
#include "runtime/threads.hpp"
#include "spmv/sliced/cutter.hpp"
#include "spmv/sliced/dictionary.hpp"

namespace upsweep::detail::sliced {
namespace {

constexpr std::size_t kPiecesPerTask = 8;
constexpr std::size_t kCacheLine = 128;

/// A place in the layout's arrays, or the distance between two.
struct Cursor {
  std::size_t slice = 0;
  std::size_t step = 0;
  std::size_t byte = 0;

  /// Moves past a slice, and returns the position of its payload.
  std::size_t pass(const Slice& passed, unsigned value_bytes) {
    // A step that straddles two cache lines costs two requests. That matters more than the gap does
    // where steps are many, or where far-flung columns already use up all the requests there are.
    const bool aligned = passed.width >= 8 || passed.offset_bytes == 4;
    const std::size_t position = aligned ? round_up(byte, kCacheLine) : byte;
    ++slice;
    step += passed.width;
    byte = position + passed.bytes(value_bytes);
    return position;
  }
};

template <class Body>
void for_each_piece(const Cutter& cutter, const Body& body) {
  parallel_ranges(cutter.pieces(), kPiecesPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t piece = begin; piece < end; ++piece) body(piece);
  });
}

/// Where each piece starts, and then where the last one ends.
std::vector<Cursor> measure(const Cutter& cutter, unsigned value_bytes) {
  std::vector<Cursor> starts(cutter.pieces() + 1);
  for_each_piece(cutter, [&](std::size_t piece) {
    cutter.cut(piece, [&size = starts[piece + 1], value_bytes](const Draft& draft) {
      size.pass(draft.slice, value_bytes);
    });
  });
  for (std::size_t piece = 1; piece < starts.size(); ++piece) {
    starts[piece].slice += starts[piece - 1].slice;
    starts[piece].step += starts[piece - 1].step;
    starts[piece].byte = starts[piece - 1].byte + round_up(starts[piece].byte, kCacheLine);
  }
  return starts;
}

/// Writes `item(entry, step)` for each step and lane, and zero for idle lanes.
template <class Stored, class Item>
void write_steps(const Draft& draft, std::byte* destination, const Item& item) {
  auto* output = reinterpret_cast<Stored*>(destination);
  auto entries = draft.first_entry;
  const std::size_t stride = std::size_t{1} << draft.slice.lane_shift;
  for (const Step step : std::span(draft.steps).first(draft.slice.width)) {
    for (unsigned lane = 0; lane < kLanes; ++lane, ++output) {
      const bool active = (step.active >> lane & 1) != 0;
      *output = active ? static_cast<Stored>(item(entries[lane], step)) : 0;
      entries[lane] += active ? stride : 0;
    }
  }
}

/// Writes all of a slice's payload but its values.
void write_pattern(const Draft& draft, const std::uint32_t* columns, unsigned value_bytes,
                   std::byte* payload) {
  const Slice& slice = draft.slice;
  const auto offset = [columns](std::size_t entry, Step step) {
    return columns[entry] - step.base;
  };
  std::byte* offsets = payload + slice.offsets_at(value_bytes);
  if (slice.offset_bytes == 1) write_steps<std::uint8_t>(draft, offsets, offset);
  if (slice.offset_bytes == 2) write_steps<std::uint16_t>(draft, offsets, offset);
  if (slice.offset_bytes == 4) write_steps<std::uint32_t>(draft, offsets, offset);
  if (slice.scattered) {
    std::memcpy(payload + slice.row_table_at(value_bytes), draft.row_table.data(), kLanes);
  }
  std::memcpy(payload + slice.steps_at(value_bytes), draft.steps.data(),
              slice.width * sizeof(Step));
}

/// The layout is read-only to all but its encoder.
template <class T>
T* writable(const T* address) {
  return const_cast<T*>(address);
}

}  // namespace

Matrix::Matrix(Queue& queue, const Csr& source, const Options& options)
    : type_(source.values.type) {
  const std::shared_ptr<Queue> host = queue.is_gpu() ? make_cpu_queue() : queue.shared_from_this();
  if (size_of(type_) == 4) {
    encode<std::uint32_t>(*host, source, options);
  } else {
    encode<std::uint64_t>(*host, source, options);
  }
  if (!queue.is_gpu()) return;

  const Array encoded = std::exchange(block_, Array(queue, Type::u8, block_.length()));
  place(block_.span().data);
  const Call call(queue);
  queue.upload(HostView(encoded.span().data, encoded.length(), Type::u8), block_.span().data);
}

void* Matrix::bundle_sums(Queue& queue) const {
  if (&queue == block_.span().owner) return own_bundle_sums_;
  return queue.shared_scratch(layout_.split_bundle_count * size_of(type_));
}

template <class Word>
void Matrix::encode(Queue& host, const Csr& source, const Options& options) {
  const Word* values = source.values.as<Word>();
  const auto dictionary =
      Dictionary<Word>::of({values, source.entries}, options.code_values ? kDictionarySize : 1);
  if (dictionary)
    layout_.values = dictionary->words().size() > 1 ? Values::coded : Values::constant;
  const unsigned value_bytes = stored_bytes(layout_.values, sizeof(Word));

  const Cutter cutter(source, options.max_width);
  const std::vector<SplitRow>& split_rows = cutter.split_rows();
  const std::vector<Cursor> starts = measure(cutter, value_bytes);
  layout_.slice_count = round_up(starts.back().slice, kBundleSlices);
  layout_.step_count = starts.back().step;
  layout_.payload_bytes = starts.back().byte;
  layout_.bundle_count = static_cast<std::uint32_t>(cutter.bundles());
  layout_.split_bundle_count = split_rows.empty() ? 0 : split_rows.back().end_bundle;
  layout_.split_row_count = static_cast<std::uint32_t>(split_rows.size());
  block_ = Array(host, Type::u8, place(nullptr));
  place(block_.span().data);

  Slice* slices = writable(layout_.slices);
  std::fill(slices + starts.back().slice, slices + layout_.slice_count, Slice{});
  std::ranges::copy(split_rows, writable(layout_.split_rows));
  Word* words = writable(static_cast<const Word*>(layout_.dictionary));
  std::fill_n(words, kDictionarySize, 0);
  if (dictionary) std::ranges::copy(dictionary->words(), words);

  for_each_piece(cutter, [&](std::size_t piece) {
    Cursor at = starts[piece];
    cutter.cut(piece, [&](const Draft& draft) {
      Slice& slice = slices[at.slice];
      slice = draft.slice;
      slice.position = at.pass(slice, value_bytes);
      std::byte* payload = writable(layout_.payload) + slice.position;
      write_pattern(draft, source.column_indices, value_bytes, payload);
      if (layout_.values == Values::plain) {
        write_steps<Word>(draft, payload, [values](std::size_t i, Step) { return values[i]; });
      } else if (layout_.values == Values::coded) {
        write_steps<std::uint8_t>(draft, payload,
                                  [&](std::size_t i, Step) { return dictionary->code(values[i]); });
      }
    });
  });
}

std::size_t Matrix::place(void* block) {
  Carver carver(block);
  layout_.slices = carver.take<Slice>(layout_.slice_count);
  layout_.split_rows = carver.take<SplitRow>(layout_.split_row_count);
  layout_.dictionary = carver.take<std::byte>(kDictionarySize * size_of(type_));
  own_bundle_sums_ = carver.take<std::byte>(layout_.split_bundle_count * size_of(type_));
  layout_.payload = carver.take<std::byte>(layout_.payload_bytes);
  return carver.bytes();
}

}  // namespace upsweep::detail::sliced
