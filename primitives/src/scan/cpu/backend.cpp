// Serial back ends for the scan family, until the vector ones replace them.
#include "scan/backend.hpp"

#include <cmath>
#include <limits>

#include "compact/backend.hpp"
#include "reduce/backend.hpp"
#include "runtime/dispatch.hpp"

namespace upsweep::detail {
namespace {

template <class T>
T apply(Op op, T a, T b) {
  using Wide = std::conditional_t<std::is_integral_v<T>, std::uint64_t, T>;
  if (op == Op::sum) return static_cast<T>(static_cast<Wide>(a) + static_cast<Wide>(b));
  if (op == Op::product) return static_cast<T>(static_cast<Wide>(a) * static_cast<Wide>(b));
  if (std::isnan(a) || std::isnan(b)) return std::isnan(a) ? a : b;
  return (a == b ? std::signbit(a) : a < b) == (op == Op::min) ? a : b;
}

template <class T>
T identity(Op op, bool finite) {
  using Limits = std::numeric_limits<T>;
  if (op <= Op::product) return op == Op::sum ? 0 : 1;
  if (finite || !Limits::has_infinity) return op == Op::min ? Limits::max() : Limits::lowest();
  return static_cast<T>(op == Op::min ? Limits::infinity() : -Limits::infinity());
}

std::uint64_t integer_at(ConstSpan span, std::size_t i) {
  return with_bits(span.type, [&]<class T>() -> std::uint64_t { return span.as<T>()[i]; });
}

struct SerialScan final : ScanBackend {
  explicit SerialScan(const ScanConfig& given) : config(given) {}
  void reserve(std::size_t /*capacity*/) override {}
  void part(ConstSpan input, Span output, std::size_t from, std::size_t to) const {
    with_type(config.type, [&]<class T>() {
      T total = identity<T>(config.op, config.exclusive && config.finite_identity);
      for (std::size_t k = from; k < to; ++k) {
        const std::size_t i = config.backward ? from + to - 1 - k : k;
        const T next = apply(config.op, total, input.as<T>()[i]);
        output.as<T>()[i] = config.exclusive ? total : next;
        total = next;
      }
    });
  }
  void scan(ConstSpan input, Span output) override { part(input, output, 0, input.length); }
  void scan_rows(ConstSpan input, const Rows& rows, Span output) override {
    for (std::size_t r = 0; r < rows.count; ++r) {
      part(input, output, r * rows.pitch, (r * rows.pitch) + rows.length);
    }
  }
  void scan_by_flags(ConstSpan input, ConstSpan flags, Span output) override {
    for (std::size_t from = 0, to = 1; to <= input.length; ++to) {
      if (to == input.length || integer_at(flags, to) != 0) {
        part(input, output, std::exchange(from, to), to);
      }
    }
  }
  void scan_by_offsets(ConstSpan input, ConstSpan offsets, Span output) override {
    if (integer_at(offsets, 0) != 0 || integer_at(offsets, offsets.length - 1) != input.length) {
      throw BadIndex(kBadOffsets);
    }
    for (std::size_t s = 1; s < offsets.length; ++s) {
      const std::size_t from = integer_at(offsets, s - 1);
      const std::size_t to = integer_at(offsets, s);
      if (from > to || to > input.length) throw BadIndex(kBadOffsets);
      part(input, output, from, to);
    }
  }
  ScanConfig config;
};

struct SerialReduce final : ReduceBackend {
  explicit SerialReduce(const ReduceConfig& given) : config(given) {}
  void reserve(std::size_t /*capacity*/) override {}
  void reduce(ConstSpan input, Span result) override {
    with_type(config.type, [&]<class T>() {
      T total = identity<T>(config.op, false);
      for (std::size_t i = 0; i < input.length; ++i) {
        total = apply(config.op, total, input.as<T>()[i]);
      }
      *result.as<T>() = total;
    });
  }
  ReduceConfig config;
};

struct SerialCompact final : CompactBackend {
  explicit SerialCompact(const CompactConfig& given) : config(given) {}
  void reserve(std::size_t /*capacity*/) override {}
  void compact(ConstSpan input, ConstSpan flags, Span output, std::uint64_t* count) override {
    with_bits(config.type, [&]<class T>() {
      *count = 0;
      for (std::size_t k = 0; k < input.length; ++k) {
        const std::size_t i = config.backward ? input.length - 1 - k : k;
        if (integer_at(flags, i) == 0) continue;
        if (*count == output.length) throw BadIndex(kOutputTooShort);
        output.as<T>()[(*count)++] = input.as<T>()[i];
      }
    });
  }
  CompactConfig config;
};

}  // namespace

std::unique_ptr<ScanBackend> ScanBackend::cpu(Queue& /*queue*/, const ScanConfig& config) {
  return std::make_unique<SerialScan>(config);
}
std::unique_ptr<ReduceBackend> ReduceBackend::cpu(Queue& /*queue*/, const ReduceConfig& config) {
  return std::make_unique<SerialReduce>(config);
}
std::unique_ptr<CompactBackend> CompactBackend::cpu(Queue& /*queue*/, const CompactConfig& config) {
  return std::make_unique<SerialCompact>(config);
}

}  // namespace upsweep::detail
