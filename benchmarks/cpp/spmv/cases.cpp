// y = A x beside cuSPARSE.
#include <algorithm>
#include <format>
#include <optional>
#include <random>
#include <unordered_set>

#include "harness/arrays.hpp"
#include "harness/bench.hpp"
#include "runtime/threads.hpp"
#include "spmv/patterns.hpp"
#include "spmv/peer.hpp"
#include "upsweep/sparse_matrix.hpp"

namespace upsweep::bench {
namespace {

constexpr std::size_t kFew = 256;

struct ValueKind {
  const char* group;
  const char* suffix;
  /// How many distinct values a matrix may have.
  std::size_t fewest;
  std::size_t most;
};

constexpr ValueKind kArbitrary{"spmv", "", kFew + 1, std::size_t{1} << 53};
constexpr ValueKind kFewValues{"spmv-few-values", " few values", 2, kFew};
constexpr ValueKind kPatternOnly{"spmv-few-values", " pattern", 1, 1};

/// A matrix's cases follow one another, so only the latest pattern is kept.
const Pattern& pattern_of(const NamedPattern& named) {
  static std::string name;
  static Pattern pattern;
  if (name != named.name) {
    pattern = named.make();
    name = named.name;
  }
  return pattern;
}

/// A file's own values if they are of this kind, else random ones in (0, 1].
template <class T>
Array host_values(const Pattern& pattern, const ValueKind& kind) {
  const std::size_t own = std::unordered_set(pattern.values.begin(), pattern.values.end()).size();
  const bool use_own = own >= kind.fewest && own <= kind.most;
  Array array = Device::cpu().allocate(type_of<T>, pattern.entries());
  T* values = array.span().as<T>();
  detail::parallel_ranges(array.length(), two_to(18), [&](std::size_t begin, std::size_t end) {
    std::mt19937_64 random(begin);
    const double step = 1 / static_cast<double>(kind.most);
    for (std::size_t i = begin; i < end; ++i) {
      values[i] = use_own ? pattern.values[i] : 1 - ((random() & (kind.most - 1)) * step);
    }
  });
  return array;
}

HostView view(const Array& array) { return {array.span().data, array.length(), array.type()}; }

Result run(const Pattern& pattern, Type type, const ValueKind& kind) {
  const Array values =
      type == Type::f32 ? host_values<float>(pattern, kind) : host_values<double>(pattern, kind);
  const std::size_t bytes_before = gpu().counters().bytes_live;
  std::optional<SparseMatrix> matrix;
  const double planning_us = time_once([&] {
    matrix = SparseMatrix::from_csr(gpu(), pattern.rows(), pattern.columns, view(pattern.offsets),
                                    view(pattern.indices), view(values));
  });
  const std::size_t bytes = gpu().counters().bytes_live - bytes_before;

  Array csr_offsets = gpu().copy_of(view(pattern.offsets));
  Array csr_indices = gpu().copy_of(view(pattern.indices));
  Array csr_values = gpu().copy_of(view(values));
  Array x = generate(type, pattern.columns, Input::normal);
  Array ours = poisoned(type, pattern.rows(), 0x7e);
  Array theirs = poisoned(type, pattern.rows(), 0xfe);
  return measure({
      .ours = [&] { matrix->multiply(x, ours); },
      .peers = cusparse_peers({csr_offsets, csr_indices, csr_values, x, theirs}),
      .check = [&] { return close(ours, theirs, type == Type::f32 ? 1e-4 : 1e-12); },
      .bytes_moved = bytes + x.span().bytes() + ours.span().bytes(),
      .note = std::format("planned in {:.1f} ms, {:.1f} bytes per entry", planning_us / 1000,
                          static_cast<double>(bytes) / static_cast<double>(pattern.entries())),
  });
}

void add_cases() {
  for (const NamedPattern& named : patterns()) {
    for (const ValueKind& kind : {kArbitrary, kFewValues, kPatternOnly}) {
      for (const Type type : {Type::f32, Type::f64}) {
        add(kind.group, std::format("spmv {} {}{}", type_label(type), named.name, kind.suffix),
            [=] { return run(pattern_of(named), type, kind); });
      }
    }
  }
}

const Suite kSuite(add_cases);

}  // namespace
}  // namespace upsweep::bench
