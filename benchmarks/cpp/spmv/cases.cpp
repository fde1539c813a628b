// y = A x beside cuSPARSE.
#include <format>
#include <memory>
#include <unordered_set>

#include "harness/arrays.hpp"
#include "harness/bench.hpp"
#include "spmv/patterns.hpp"
#include "spmv/peer.hpp"
#include "spmv/values.hpp"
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

/// A pattern on the GPU.
struct Resident {
  explicit Resident(const Pattern& pattern)
      : columns(pattern.columns),
        offsets(upload(pattern.offsets)),
        indices(upload(pattern.indices)),
        own_values(pattern.values),
        own_distinct(std::unordered_set(own_values.begin(), own_values.end()).size()) {}

  static Array upload(ConstSpan host) {
    return gpu().copy_of(HostView(host.data, host.length, host.type));
  }

  /// A file's own values if they are of this kind, else random ones.
  [[nodiscard]] Array values(Type type, const ValueKind& kind) const {
    if (own_distinct < kind.fewest || own_distinct > kind.most) {
      return random_values(type, indices.length(), kind.most);
    }
    if (type == Type::f64) return gpu().copy_of(own_values);
    return gpu().copy_of(std::vector<float>(own_values.begin(), own_values.end()));
  }

  std::size_t columns;
  Array offsets;
  Array indices;
  std::vector<double> own_values;
  std::size_t own_distinct;
};

/// A matrix's cases follow one another, so only the latest pattern is kept.
Resident& resident(const NamedPattern& named) {
  static std::string name;
  // Never destroyed: the CUDA runtime shuts down first.
  static auto& latest = *new std::unique_ptr<Resident>();
  if (name != named.name) {
    latest = std::make_unique<Resident>(named.make());
    name = named.name;
  }
  return *latest;
}

Result run(Resident& pattern, Type type, const ValueKind& kind) {
  const std::size_t rows = pattern.offsets.length() - 1;
  Array values = pattern.values(type, kind);
  const auto plan = [&] {
    return SparseMatrix::from_csr(gpu(), rows, pattern.columns, pattern.offsets, pattern.indices,
                                  values);
  };
  plan();  // loads the kernels, and fills the memory pool
  const double planning_us = time_once(plan);
  const SparseMatrix matrix = plan();

  Array x = generate(type, pattern.columns, Input::normal);
  Array ours = poisoned(type, rows, 0x7e);
  Array theirs = poisoned(type, rows, 0xfe);
  const double matrix_bytes = matrix.bytes_per_entry() * static_cast<double>(matrix.entries());
  Result result = measure({
      .ours = [&] { matrix.multiply(x, ours); },
      .peers = cusparse_peers({pattern.offsets, pattern.indices, values, x, theirs}),
      .check = [&] { return close(ours, theirs, type == Type::f32 ? 1e-4 : 1e-12); },
      .bytes_moved =
          static_cast<std::size_t>(matrix_bytes) + x.span().bytes() + ours.span().bytes(),
  });
  result.note = std::format("planned in {:.0f} us ({:.0f} multiplies); {:.1f} bytes per entry: {}",
                            planning_us, planning_us / result.ours_us, matrix.bytes_per_entry(),
                            matrix.layout());
  return result;
}

void add_cases() {
  for (const NamedPattern& named : patterns()) {
    for (const ValueKind& kind : {kArbitrary, kFewValues, kPatternOnly}) {
      for (const Type type : {Type::f32, Type::f64}) {
        add(kind.group, std::format("spmv {} {}{}", type_label(type), named.name, kind.suffix),
            [=] { return run(resident(named), type, kind); });
      }
    }
  }
}

const Suite kSuite(add_cases);

}  // namespace
}  // namespace upsweep::bench
