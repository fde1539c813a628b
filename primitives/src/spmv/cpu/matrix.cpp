#include "spmv/cpu/matrix.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include "runtime/scratch.hpp"
#include "runtime/threads.hpp"
#include "spmv/cpu/cutter.hpp"

namespace upsweep::detail::sliced {
namespace {

constexpr std::size_t kPiecesPerTask = 8;
constexpr std::size_t kSlicesPerTask = 256;
constexpr std::size_t kCacheLine = 64;

/// A place in the layout's arrays, or the distance between two.
struct Cursor {
  std::size_t slice = 0;
  std::size_t step = 0;
  std::size_t byte = 0;

  /// Moves past a slice, and returns the position of its payload.
  std::size_t pass(const Slice& passed, unsigned value_bytes) {
    // A load that straddles two cache lines costs two. Where steps are many, the gap costs less.
    const std::size_t position = passed.width >= 8 ? round_up(byte, kCacheLine) : byte;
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
  std::ranges::copy(std::as_bytes(std::span(draft.steps).first(slice.width)),
                    payload + slice.steps_at(value_bytes));
}

/// The layout is read-only to all but its encoder.
template <class T>
T* writable(const T* address) {
  return const_cast<T*>(address);
}

bool all_equal(ConstSpan values) {
  const auto* bytes = values.as<std::byte>();
  const std::size_t size = size_of(values.type);
  return values.length < 2 || std::memcmp(bytes, bytes + size, values.bytes() - size) == 0;
}

/// As `with_bits`, for the two sizes that a matrix's values have.
template <class Visitor>
void with_word(Type type, const Visitor& visitor) {
  if (size_of(type) == 4) {
    visitor.template operator()<std::uint32_t>();
  } else {
    visitor.template operator()<std::uint64_t>();
  }
}

}  // namespace

Matrix::Matrix(Queue& queue, const Csr& source)
    : type_(source.values.type), outline_(source.outline()) {
  const unsigned value_bytes = layout_.value_bytes = all_equal(source.values) ? 0 : size_of(type_);
  if (source.entries > 0) std::memcpy(&layout_.constant, source.values.data, size_of(type_));

  const Cutter cutter(source);
  const std::vector<SplitRow>& split_rows = cutter.split_rows();
  const std::vector<Cursor> starts = measure(cutter, value_bytes);
  layout_.slice_count = round_up(starts.back().slice, kBundleSlices);
  layout_.step_count = starts.back().step;
  layout_.payload_bytes = starts.back().byte;
  layout_.bundle_count = static_cast<std::uint32_t>(cutter.bundles());
  layout_.split_bundle_count = split_rows.empty() ? 0 : split_rows.back().end_bundle;
  layout_.split_row_count = static_cast<std::uint32_t>(split_rows.size());
  block_ = Array(queue, Type::u8, place(nullptr));
  place(block_.span().data);
  payload_ = Array(queue, Type::u8, layout_.payload_bytes);
  layout_.payload = payload_.span().as<std::byte>();

  Slice* slices = writable(layout_.slices);
  std::fill(slices + starts.back().slice, slices + layout_.slice_count, Slice{});
  std::ranges::copy(split_rows, writable(layout_.split_rows));
  for_each_piece(cutter, [&](std::size_t piece) {
    Cursor at = starts[piece];
    cutter.cut(piece, [&](const Draft& draft) {
      if (piece < cutter.bundles()) bundled_entries_[at.slice] = draft.first_entry[0];
      Slice& slice = slices[at.slice];
      slice = draft.slice;
      slice.position = at.pass(slice, value_bytes);
      std::byte* payload = writable(layout_.payload) + slice.position;
      write_pattern(draft, source.column_indices, value_bytes, payload);
      if (value_bytes == 0) return;
      with_word(type_, [&]<class Word>() {
        const Word* values = source.values.as<Word>();
        write_steps<Word>(draft, payload, [values](std::size_t i, Step) { return values[i]; });
      });
    });
  });
}

void* Matrix::bundle_sums(Queue& queue) const {
  if (&queue == block_.span().owner) return own_bundle_sums_;
  return queue.shared_scratch(layout_.split_bundle_count * size_of(type_));
}

template <class Visit>
void Matrix::for_each_entry(const Visit& visit) const {
  const auto visit_slice = [&](std::size_t index) {
    const Slice& slice = layout_.slices[index];
    const std::byte* payload = layout_.payload + slice.position;
    const std::byte* table = payload + slice.row_table_at(layout_.value_bytes);
    const bool bundled = index < std::size_t{layout_.bundle_count} * kBundleSlices;
    const unsigned lanes = 1U << slice.lane_shift;
    std::array<std::uint64_t, kLanes> next{};
    for (unsigned lane = 0; lane < slice.rows * lanes; ++lane) {
      const unsigned i = lane / lanes;
      const unsigned row =
          slice.first_row + (slice.scattered ? std::to_integer<unsigned>(table[i]) : i);
      next[lane] = (bundled ? bundled_entries_[index] : outline_.offsets[row]) + (lane % lanes);
    }
    const auto* steps =
        reinterpret_cast<const Step*>(payload + slice.steps_at(layout_.value_bytes));
    for (unsigned k = 0; k < slice.width; ++k) {
      for (std::uint32_t active = steps[k].active; active != 0; active &= active - 1) {
        const unsigned lane = std::countr_zero(active);
        visit(next[lane], slice, steps[k], (k * kLanes) + lane);
        next[lane] += lanes;
      }
    }
  };
  parallel_ranges(layout_.slice_count, kSlicesPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) visit_slice(index);
  });
}

void Matrix::get_columns(std::uint32_t* columns) const {
  for_each_entry([&](std::uint64_t entry, const Slice& slice, Step step, unsigned place) {
    const void* offsets = layout_.payload + slice.position + slice.offsets_at(layout_.value_bytes);
    std::uint32_t offset = place % kLanes;
    if (slice.offset_bytes == 1) offset = static_cast<const std::uint8_t*>(offsets)[place];
    if (slice.offset_bytes == 2) offset = static_cast<const std::uint16_t*>(offsets)[place];
    if (slice.offset_bytes == 4) offset = static_cast<const std::uint32_t*>(offsets)[place];
    columns[entry] = step.base + offset;
  });
}

void Matrix::get_values(void* values) const {
  with_word(type_, [&]<class Word>() {
    for_each_entry([&](std::uint64_t entry, const Slice& slice, Step /*step*/, unsigned place) {
      const auto* stored = reinterpret_cast<const Word*>(layout_.payload + slice.position);
      static_cast<Word*>(values)[entry] =
          layout_.value_bytes == 0 ? static_cast<Word>(layout_.constant) : stored[place];
    });
  });
}

void Matrix::set_values(Queue& queue, const void* values) {
  if (layout_.value_bytes == 0) {
    if (all_equal({values, outline_.entries, type_})) {
      std::memcpy(&layout_.constant, values, size_of(type_));
      return;
    }
    widen(queue);
  }
  with_word(type_, [&]<class Word>() {
    for_each_entry([&](std::uint64_t entry, const Slice& slice, Step /*step*/, unsigned place) {
      auto* stored = reinterpret_cast<Word*>(writable(layout_.payload) + slice.position);
      stored[place] = static_cast<const Word*>(values)[entry];
    });
  });
}

std::size_t Matrix::place(void* block) {
  Carver carver(block);
  layout_.slices = carver.take<Slice>(layout_.slice_count);
  layout_.split_rows = carver.take<SplitRow>(layout_.split_row_count);
  bundled_entries_ = carver.take<std::uint64_t>(std::size_t{layout_.bundle_count} * kBundleSlices);
  own_bundle_sums_ = carver.take<std::byte>(layout_.split_bundle_count * size_of(type_));
  return carver.bytes();
}

void Matrix::widen(Queue& queue) {
  const unsigned value_bytes = size_of(type_);
  const std::span slices(writable(layout_.slices), layout_.slice_count);
  Cursor end;
  for (const Slice& slice : slices) end.pass(slice, value_bytes);
  Array wider(queue, Type::u8, end.byte);
  auto* payload = wider.span().as<std::byte>();
  queue.fill(payload, 0, end.byte);
  Cursor at;
  for (Slice& slice : slices) {
    const std::byte* pattern = layout_.payload + slice.position;
    slice.position = at.pass(slice, value_bytes);
    std::copy_n(pattern, slice.bytes(0), payload + slice.position + slice.offsets_at(value_bytes));
  }
  payload_ = std::move(wider);
  layout_.payload = payload;
  layout_.payload_bytes = end.byte;
  layout_.value_bytes = value_bytes;
}

}  // namespace upsweep::detail::sliced
