// From CUDPP's configurations to plans, and the handles that name them.
#include <algorithm>
#include <array>
#include <vector>

#include "cudpp/operand.hpp"
#include "cudpp/planned.hpp"
#include "runtime/checks.hpp"
#include "runtime/window.hpp"

namespace upsweep::cudpp {

using namespace detail;
using cudart::CodedError;
using cudart::HandleTable;
using cudart::HostElements;

namespace {

// Neither table is ever destroyed: a program may release handles from its own static destructors.
HandleTable<void>& libraries() {
  static auto& table = *new HandleTable<void>("library", CUDPP_ERROR_INVALID_HANDLE);
  return table;
}

HandleTable<Planned>& plans() {
  static auto& table = *new HandleTable<Planned>("plan", CUDPP_ERROR_INVALID_HANDLE);
  return table;
}

std::string_view name_of(CUDPPAlgorithm algorithm) {
  constexpr std::array<std::string_view, CUDPP_ALGORITHM_INVALID> kNames{
      "SCAN",       "SEGMENTED_SCAN", "COMPACT",  "REDUCE",   "SORT_RADIX",
      "SORT_MERGE", "SORT_STRING",    "SPMVMULT", "RAND_MD5", "TRIDIAGONAL",
      "COMPRESS",   "LISTRANK",       "BWT",      "MTF",      "SA",
      "MULTISPLIT"};
  return kNames.at(algorithm);
}

Type type_in(const Config& config) {
  using enum Type;
  constexpr std::array kTypes{i8, u8, i16, u16, i32, u32, f32, f64, i64, u64};
  require(config.datatype >= 0 && config.datatype < CUDPP_DATATYPE_INVALID,
          "config.datatype: is not a CUDPPDatatype");
  return kTypes.at(config.datatype);
}

Op op_in(const Config& config) {
  constexpr std::array kOps{Op::sum, Op::product, Op::min, Op::max};
  require(config.op >= 0 && config.op < CUDPP_OPERATOR_INVALID,
          "config.op: is not a CUDPPOperator");
  return kOps.at(config.op);
}

class Options {
 public:
  explicit Options(const Config& config) : bits_(config.options) {
    require(!has(CUDPP_OPTION_FORWARD) || !has(CUDPP_OPTION_BACKWARD),
            "config.options: has both FORWARD and BACKWARD");
    require(!has(CUDPP_OPTION_EXCLUSIVE) || !has(CUDPP_OPTION_INCLUSIVE),
            "config.options: has both EXCLUSIVE and INCLUSIVE");
  }

  [[nodiscard]] bool has(CUDPPOption option) const { return (bits_ & option) != 0; }

 private:
  unsigned bits_;
};

Scanner make_scanner(const Device& device, const Config& config, std::size_t capacity,
                     std::size_t row_pitch) {
  const Options options(config);
  const ScanConfig scan{.type = type_in(config),
                        .op = op_in(config),
                        .exclusive = options.has(CUDPP_OPTION_EXCLUSIVE),
                        .backward = options.has(CUDPP_OPTION_BACKWARD),
                        .finite_identity = true};
  return {ScanPlan(device, scan, capacity), row_pitch};
}

Sorter make_sorter(const Device& device, const Config& config, std::size_t capacity) {
  const Options options(config);
  // CUDPP 1.1.1 then moved the values, and 2.x left them.
  require(!options.has(CUDPP_OPTION_KEYS_ONLY) || !options.has(CUDPP_OPTION_KEY_VALUE_PAIRS),
          "config.options: has both KEYS_ONLY and KEY_VALUE_PAIRS");
  const SortConfig sort{.key_type = type_in(config),
                        .value_bytes = options.has(CUDPP_OPTION_KEYS_ONLY) ? 0U : 4U,
                        .descending = options.has(CUDPP_OPTION_BACKWARD)};
  // CUDPP's merge sort ignored its options, so its callers often leave out KEYS_ONLY.
  const bool values_are_optional =
      config.algorithm == CUDPP_SORT_MERGE && !options.has(CUDPP_OPTION_KEY_VALUE_PAIRS);
  return {sort, values_are_optional, capacity, SortPlan(device, sort, capacity)};
}

Work make_work(const Device& device, const Config& config, std::size_t n, std::size_t rows,
               std::size_t row_pitch) {
  switch (config.algorithm) {
    case CUDPP_SCAN:
      return make_scanner(device, config, cudart::pitched_length(n, std::max(rows, 1UL), n),
                          row_pitch);
    case CUDPP_SEGMENTED_SCAN:
      return make_scanner(device, config, n, 0);
    case CUDPP_COMPACT:
      require(rows <= 1, "rows: compact takes only one");
      return CompactPlan(device, {type_in(config), Options(config).has(CUDPP_OPTION_BACKWARD)}, n);
    case CUDPP_REDUCE:
      return ReducePlan(device, {type_in(config), op_in(config)}, n);
    case CUDPP_SORT_RADIX:
    case CUDPP_SORT_MERGE:
      return make_sorter(device, config, n);
    case CUDPP_RAND_MD5:
      return Generator();
    case CUDPP_SPMVMULT:
      throw InvalidArgument("config.algorithm: cudppSparseMatrix plans CUDPP_SPMVMULT");
    default:
      throw InvalidArgument(message("config.algorithm: CUDPP_",
                                    name_of(static_cast<CUDPPAlgorithm>(config.algorithm)),
                                    " is not implemented"));
  }
}

std::vector<std::uint32_t> read_indices(const Device& device, std::string_view name,
                                        const Pointer& pointer, std::size_t length) {
  const cudart::Need need{.bytes = bytes_of(length, Type::u32), .side = cudart::Side::host};
  const cudart::Extent held = locate(name, pointer, need, device.is_gpu());
  std::vector<std::uint32_t> indices(length);
  read_host(HostElements(pointer, Type::u32, length), 0, need.bytes, indices.data());
  return indices;
}

SparseMatrix make_matrix(const Device& device, Type type, std::size_t entries, std::size_t rows,
                         const Pointer& values, const Pointer& row_starts, const Pointer& columns) {
  const Call call(device);
  const cudart::Need need{.bytes = bytes_of(entries, type), .side = cudart::Side::host};
  const cudart::Extent held = locate("A", values, need, device.is_gpu());
  const auto indices = read_indices(device, "indices", columns, entries);
  const auto starts = read_indices(device, "rowIndices", row_starts, rows);
  std::vector<std::uint64_t> offsets(rows + 1, entries);
  std::ranges::copy(starts, offsets.begin());
  return SparseMatrix::from_csr(device, rows, std::size_t{std::ranges::max(indices)} + 1,
                                HostView(offsets), HostView(indices),
                                HostElements(values, type, entries));
}

Handle add_plan(const Config& config, const Device& device, Work work) {
  const auto algorithm = static_cast<CUDPPAlgorithm>(config.algorithm);
  return plans().add(std::make_shared<Planned>(algorithm, device, std::move(work)));
}

}  // namespace

CUDPPResult result_of(const std::exception& error) {
  using cudart::is_one_of;
  if (const auto* coded = dynamic_cast<const CodedError*>(&error)) {
    return static_cast<CUDPPResult>(coded->code);
  }
  if (is_one_of<InvalidArgument, BadIndex>(error)) return CUDPP_ERROR_ILLEGAL_CONFIGURATION;
  if (is_one_of<OutOfMemory, std::bad_alloc>(error)) return CUDPP_ERROR_INSUFFICIENT_RESOURCES;
  return CUDPP_ERROR_UNKNOWN;
}

Handle create_library() { return libraries().add(nullptr); }

void check_library(Handle library) { libraries().get(library); }

void destroy_library(Handle library) { libraries().remove(library); }

std::shared_ptr<Planned> find_plan(Handle handle, CUDPPAlgorithm algorithm) {
  std::shared_ptr<Planned> planned = plans().get(handle);
  if (planned->algorithm != algorithm) {
    throw CodedError(CUDPP_ERROR_INVALID_PLAN,
                     message("the plan is for CUDPP_", name_of(planned->algorithm), ", not CUDPP_",
                             name_of(algorithm)));
  }
  return planned;
}

Handle create_plan(const Config& config, std::size_t n, std::size_t rows, std::size_t row_pitch) {
  require(config.algorithm >= 0 && config.algorithm < CUDPP_ALGORITHM_INVALID,
          "config.algorithm: is not a CUDPPAlgorithm");
  require(static_cast<std::ptrdiff_t>(n) >= 0, "n: is negative");
  check_fits_memory(n);
  const Device device = Device::on_default_stream();
  return add_plan(config, device, make_work(device, config, n, rows, row_pitch));
}

void destroy_plan(Handle plan) {
  if (plans().get(plan)->algorithm == CUDPP_SPMVMULT) {
    throw CodedError(CUDPP_ERROR_INVALID_PLAN, "a sparse matrix goes to cudppDestroySparseMatrix");
  }
  plans().remove(plan);
}

Handle create_matrix(const Config& config, std::size_t entries, std::size_t rows,
                     const Pointer& values, const Pointer& row_starts, const Pointer& columns) {
  require(config.algorithm == CUDPP_SPMVMULT, "config.algorithm: must be CUDPP_SPMVMULT");
  require(entries > 0 && rows > 0, "a sparse matrix needs at least one row and one entry");
  const Device device = Device::on_default_stream();
  return add_plan(config, device,
                  make_matrix(device, type_in(config), entries, rows, values, row_starts, columns));
}

void destroy_matrix(Handle matrix) {
  find_plan(matrix, CUDPP_SPMVMULT);
  plans().remove(matrix);
}

}  // namespace upsweep::cudpp
