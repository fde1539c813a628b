// CUDPP's calls as runs of plans.
#include <algorithm>
#include <initializer_list>

#include "cudpp/operand.hpp"
#include "cudpp/planned.hpp"
#include "runtime/checks.hpp"
#include "runtime/portable.hpp"

namespace upsweep::cudpp {

using namespace detail;

namespace {

/// Cuts `output` off where another argument begins, which is as far as its own memory can go.
Span up_to_any(Span output, std::initializer_list<ConstSpan> others) {
  for (const ConstSpan& other : others) {
    if (other.data <= output.data) continue;
    const std::size_t gap = other.as<std::byte>() - output.as<std::byte>();
    output.length = std::min(output.length, gap / size_of(output.type));
  }
  return output;
}

const SortPlan& plan_for(const PlanCall<Sorter>& sorter, const SortConfig& wanted) {
  std::optional<SortPlan>& plan = sorter->latest;
  if (!plan || plan->config().value_bytes != wanted.value_bytes ||
      plan->config().descending != wanted.descending ||
      plan->config().key_bits != wanted.key_bits) {
    plan.emplace(sorter.device(), wanted, sorter->capacity);
  }
  return *plan;
}

void run_sort(const PlanCall<Sorter>& sorter, SortConfig config, const Pointer& keys,
              const Pointer& values, std::size_t n) {
  if (sorter->values_are_optional && values.address == nullptr && values.array == nullptr) {
    config.value_bytes = 0;
  }
  const bool pairs = config.value_bytes != 0;
  const Operand sorted(sorter.device(), "keys", keys, config.key_type, n, Use::update);
  const Operand moved(sorter.device(), "values", values, Type::u32, pairs ? n : 0, Use::update);
  if (pairs) {
    // Host arrays are staged apart, so the plan cannot see that they overlap.
    require(keys.array == nullptr || values.array == nullptr || keys.origin != values.origin ||
                keys.offset + sorted.span().bytes() <= values.offset ||
                values.offset + moved.span().bytes() <= keys.offset,
            "values: overlap the keys");
    plan_for(sorter, config).run(sorted.span(), moved.span(), sorted.span(), moved.span());
  } else {
    plan_for(sorter, config).run(sorted.span(), sorted.span());
  }
  sorted.deliver();
  moved.deliver();
}

/// The low bits that CUDPP 1.1.1 compared, if not all. Keys of no bits are in order at any length.
std::optional<int> compared_bits(Type type, int key_bits, std::size_t n) {
  require(key_bits >= 0, "keyBits: is negative");
  const std::size_t bits = round_up(key_bits, 4);
  if (is_float(type) || bits >= 8 * size_of(type) || (n <= 1024 && bits > 0)) return std::nullopt;
  return static_cast<int>(bits);
}

}  // namespace

void scan(Handle plan, const Pointer& out, const Pointer& in, std::size_t n, std::size_t rows) {
  const PlanCall<Scanner> scanner(plan, CUDPP_SCAN);
  const std::size_t pitch = rows > 1 ? scanner->row_pitch : n;
  require(pitch >= n, "the plan's rowPitch of ", pitch, " elements is less than a row's ", n);
  const std::size_t length = cudart::pitched_length(n, rows, pitch);
  const Type type = scanner->plan.config().type;
  const Operand input(scanner.device(), "in", in, type, length, Use::read);
  const Operand output(scanner.device(), "out", out, type, length,
                       pitch == n ? Use::overwrite : Use::update);
  scanner->plan.run_rows(input.span(), {rows, n, pitch}, output.span());
  output.deliver();
}

void segmented_scan(Handle plan, const Pointer& out, const Pointer& in, const Pointer& flags,
                    std::size_t n) {
  const PlanCall<Scanner> scanner(plan, CUDPP_SEGMENTED_SCAN);
  const Type type = scanner->plan.config().type;
  const Operand input(scanner.device(), "in", in, type, n, Use::read);
  const Operand heads(scanner.device(), "flags", flags, Type::u32, n, Use::read);
  const Operand output(scanner.device(), "out", out, type, n, Use::overwrite);
  scanner->plan.run_by_flags(input.span(), heads.span(), output.span());
  output.deliver();
}

void compact(Handle plan, const Pointer& out, const Pointer& count, const Pointer& in,
             const Pointer& flags, std::size_t n) {
  const PlanCall<CompactPlan> compactor(plan, CUDPP_COMPACT);
  const Device& device = compactor.device();
  const Type type = compactor->config().type;
  const Operand input(device, "in", in, type, n, Use::read);
  const Operand keep(device, "isValid", flags, Type::u32, n, Use::read);
  // Many programs allocate four bytes for this size_t, which CUDPP overran unnoticed.
  const Operand kept(device, "numValid", count, Type::u32, 2, Use::update_prefix);
  const bool narrow = kept.span().length == 1 && n <= UINT32_MAX;
  require(narrow || kept.span().length == 2, "numValid: its memory is too short for the count");
  const Operand output(device, "out", out, type, n, Use::update_prefix);
  const Span room = up_to_any(output.span(), {input.span(), keep.span(), kept.span()});
  if (narrow) {
    Array wide = device.allocate(Type::u64, 1);
    compactor->run(input.span(), keep.span(), room, wide);
    device.copy({wide.span().data, 1, Type::u32}, kept.span());
  } else {
    compactor->run(input.span(), keep.span(), room, {kept.span().data, 1, Type::u64});
  }
  // Only the GPU knows whether a short output sufficed, and no later call would ask it.
  if (room.length < n) device.synchronize();
  output.deliver();
  kept.deliver();
}

void reduce(Handle plan, const Pointer& out, const Pointer& in, std::size_t n) {
  const PlanCall<ReducePlan> reducer(plan, CUDPP_REDUCE);
  const Device& device = reducer.device();
  const Type type = reducer->config().type;
  const Operand input(device, "in", in, type, n, Use::read);
  const Operand output(device, "out", out, type, 1, Use::overwrite);
  const auto* first = input.span().as<std::byte>();
  const auto* result = output.span().as<std::byte>();
  if (result >= first && result < first + input.span().bytes()) {  // CUDPP allowed this
    Array apart = device.allocate(type, 1);
    reducer->run(input.span(), apart);
    device.copy(apart, output.span());
  } else {
    reducer->run(input.span(), output.span());
  }
  output.deliver();
}

void sort(Handle plan, CUDPPAlgorithm algorithm, const Pointer& keys, const Pointer& values,
          std::size_t n) {
  const PlanCall<Sorter> sorter(plan, algorithm);
  run_sort(sorter, sorter->configured, keys, values, n);
}

void sort_by_bits(Handle plan, const Pointer& keys, const Pointer& values, int key_bits,
                  std::size_t n) {
  const PlanCall<Sorter> sorter(plan, CUDPP_SORT_RADIX);
  SortConfig config = sorter->configured;
  config.descending = false;
  config.key_bits = compared_bits(config.key_type, key_bits, n);
  run_sort(sorter, config, keys, values, n);
}

void multiply(Handle matrix, const Pointer& y, const Pointer& x) {
  const PlanCall<SparseMatrix> a(matrix, CUDPP_SPMVMULT);
  const Operand input(a.device(), "x", x, a->type(), a->columns(), Use::read);
  const Operand output(a.device(), "y", y, a->type(), a->rows(), Use::overwrite);
  a->multiply(input.span(), output.span());
  output.deliver();
}

void random(Handle plan, const Pointer& out, std::size_t n) {
  const PlanCall<Generator> generator(plan, CUDPP_RAND_MD5);
  const Operand output(generator.device(), "out", out, Type::u32, n, Use::overwrite);
  random_md5(generator.device(), generator->seed, output.span());
  output.deliver();
}

void seed_random(Handle plan, unsigned seed) {
  PlanCall<Generator>(plan, CUDPP_RAND_MD5)->seed = seed;
}

}  // namespace upsweep::cudpp
