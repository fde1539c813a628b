#include <algorithm>
#include <cmath>
#include <mutex>
#include <new>
#include <shared_mutex>
#include <utility>

#include "runtime/call.hpp"
#include "runtime/checks.hpp"
#include "runtime/index_checks.hpp"
#include "spmv/assembly/assembler.hpp"
#include "spmv/backend.hpp"
#include "spmv/market/reader.hpp"
#include "upsweep/sparse_matrix.hpp"

namespace upsweep {

using namespace detail;

namespace {

void check_matrix_type(std::string_view name, Type type) {
  check_valid(type);
  require(is_float(type) || size_of(type) == 4, name,
          ": a matrix holds floats, doubles or 4-byte integers, not ", type);
}

void check_dimension(std::string_view name, std::size_t size) {
  require(size <= kMaxDimension, name, ": ", size, " is more than the limit of ", kMaxDimension);
}

void check_factor(std::string_view name, double factor, Type type) {
  require(is_float(type) || (factor == std::trunc(factor) && factor >= -0x1p31 && factor < 0x1p32),
          name, ": must be a whole number of 32 bits for a matrix of integers");
}

/// The type and length of an array on either side, which can be checked before it is copied.
struct Extent {
  template <class Void>
  Extent(BasicSpan<Void> span) : type(span.type), length(span.length) {}
  Extent(const HostArray& array) : type(array.type()), length(array.length()) {}

  Type type;
  std::size_t length;
};

void check_entries(std::size_t rows, std::size_t columns, Extent column_indices, Extent values) {
  check_dimension("rows", rows);
  check_dimension("columns", columns);
  check_index_type("column indices", column_indices.type);
  check_matrix_type("values", values.type);
  check_length("values", values.length, column_indices.length);
}

void check_indices(std::string_view name, Extent indices, std::size_t length) {
  check_index_type(name, indices.type);
  check_length(name, indices.length, length);
}

const Assembler& assembler(Queue& queue) { return *on_backend<Assembler>(queue); }

template <class Build>
auto reporting_lack_of_memory(const Build& build) {
  try {
    return build();
  } catch (const std::bad_alloc&) {
    throw OutOfMemory("not enough host memory to plan the matrix");
  }
}

}  // namespace

struct SparseMatrix::State {
  /// Calls `work(queue)` in a Call on the device that owns `output`, while the values stay put.
  template <class Again, class Work>
  void write(std::string_view name, Span output, const Again& again, const Work& work,
             Call::Where where = Call::Where::current()) {
    Queue& queue = output.owner != nullptr ? *output.owner : device.queue();
    // It outlasts the Call, whose end is what makes the owner's later calls wait for a fork.
    std::shared_lock reading(values_mutex, std::defer_lock);
    Call call(queue, again, where);
    {
      const std::scoped_lock turn(turnstile);
      reading.lock();
    }
    // If the output's device may not read the matrix, it is the output that came from elsewhere.
    call.reads(name, device.queue());
    call.writes(name, output);
    work(call, queue);
  }

  /// As `write`, for a call that allocates, and therefore cannot be recorded.
  template <class Work>
  void write_once(Span output, const Work& work, Call::Where where = Call::Where::current()) {
    refuse_while_recording("reading a matrix's entries");
    write("output", output, [] {}, [&](Call& /*call*/, Queue& queue) { work(queue); }, where);
  }

  /// Calls `use` with a value for each entry, in the order of CSR.
  template <class Use>
  void with_entry_values(ConstSpan given, const Use& use) const {
    if (sources.order.length() == 0) {
      use(given);
      return;
    }
    Array sums = device.allocate(type, outline.entries);
    assembler(device.queue()).gather(device.queue(), sources, given, sums);
    use(ConstSpan(sums));
  }

  [[nodiscard]] Array get_columns(Queue& queue) const {
    Array columns(queue, Type::u32, outline.entries);
    if (outline.entries > 0) backend->get_columns(queue, columns.span().as<std::uint32_t>());
    return columns;
  }

  [[nodiscard]] Array get_values(Queue& queue) const {
    Array values(queue, type, outline.entries);
    if (outline.entries > 0) backend->get_values(queue, values.span().data);
    return values;
  }

  /// For a matrix whose source the caller never saw.
  void forget_sources() { sources = {.given = outline.entries, .order = {}, .starts = {}}; }

  Device device;
  Type type;
  Outline outline;
  Array offsets;
  Sources sources;
  std::unique_ptr<SpmvBackend> backend = nullptr;
  /// Keeps `set_values` apart from forks' calls. It is taken after a queue's lock.
  std::shared_mutex values_mutex = {};
  /// `set_values` holds it while it waits, or forks that overlap could keep it waiting for ever.
  std::mutex turnstile = {};
};

SparseMatrix::SparseMatrix(const Device& device, Assembly assembly, ConstSpan values)
    : state_(new State{device, values.type, assembly.outline, std::move(assembly.offsets),
                       std::move(assembly.sources)}) {
  state_->with_entry_values(values, [&](ConstSpan entry_values) {
    const Csr matrix{assembly.outline, device, assembly.column_indices, entry_values};
    state_->backend = on_backend<SpmvBackend>(device.queue(), matrix);
  });
}

SparseMatrix SparseMatrix::from_csr(const Device& device, std::size_t rows, std::size_t columns,
                                    ConstSpan row_offsets, ConstSpan column_indices,
                                    ConstSpan values) {
  Call call(device);
  call.reads("row offsets", row_offsets);
  call.reads("column indices", column_indices);
  call.reads("values", values);
  check_entries(rows, columns, column_indices, values);
  check_indices("row offsets", row_offsets, rows + 1);
  return reporting_lack_of_memory([&] {
    const Assembler& steps = assembler(device.queue());
    return SparseMatrix(device, steps.from_csr(device, rows, columns, row_offsets, column_indices),
                        values);
  });
}

SparseMatrix SparseMatrix::from_csr(const Device& device, std::size_t rows, std::size_t columns,
                                    const HostArray& row_offsets, const HostArray& column_indices,
                                    const HostArray& values) {
  check_entries(rows, columns, column_indices, values);
  check_indices("row offsets", row_offsets, rows + 1);
  return from_csr(device, rows, columns, device.copy_of(row_offsets),
                  device.copy_of(column_indices), device.copy_of(values));
}

SparseMatrix SparseMatrix::from_coordinates(const Device& device, std::size_t rows,
                                            std::size_t columns, ConstSpan row_indices,
                                            ConstSpan column_indices, ConstSpan values) {
  Call call(device);
  call.reads("row indices", row_indices);
  call.reads("column indices", column_indices);
  call.reads("values", values);
  check_entries(rows, columns, column_indices, values);
  check_indices("row indices", row_indices, values.length);
  return reporting_lack_of_memory([&] {
    const Assembler& steps = assembler(device.queue());
    return SparseMatrix(
        device, steps.from_coordinates(device, rows, columns, row_indices, column_indices), values);
  });
}

SparseMatrix SparseMatrix::from_coordinates(const Device& device, std::size_t rows,
                                            std::size_t columns, const HostArray& row_indices,
                                            const HostArray& column_indices,
                                            const HostArray& values) {
  check_entries(rows, columns, column_indices, values);
  check_indices("row indices", row_indices, values.length());
  return from_coordinates(device, rows, columns, device.copy_of(row_indices),
                          device.copy_of(column_indices), device.copy_of(values));
}

SparseMatrix SparseMatrix::read_matrix_market(const Device& device,
                                              const std::filesystem::path& path, Type type) {
  check_matrix_type("type", type);
  const market::Coordinates file =
      reporting_lack_of_memory([&] { return market::read(path, type); });
  const auto build = [&](const auto& view) {
    return from_coordinates(device, file.rows, file.columns, view(file.row_indices),
                            view(file.column_indices), view(file.values));
  };
  const auto on_host = [&](const Array& array) {
    return HostView(array.span().data, file.length, array.type());
  };
  const auto in_place = [&](const Array& array) {
    return ConstSpan(array.span().data, file.length, array.type());
  };
  const SparseMatrix matrix = device.is_gpu() ? build(on_host) : build(in_place);
  matrix.state_->forget_sources();
  return matrix;
}

const Device& SparseMatrix::device() const { return state_->device; }
Type SparseMatrix::type() const { return state_->type; }
std::size_t SparseMatrix::rows() const { return state_->outline.rows; }
std::size_t SparseMatrix::columns() const { return state_->outline.columns; }
std::size_t SparseMatrix::entries() const { return state_->outline.entries; }

std::string SparseMatrix::layout() const {
  const std::shared_lock reading(state_->values_mutex);
  return state_->backend->describe();
}

double SparseMatrix::bytes_per_entry() const {
  const std::shared_lock reading(state_->values_mutex);
  return static_cast<double>(state_->backend->bytes()) /
         static_cast<double>(std::max<std::size_t>(entries(), 1));
}

void SparseMatrix::multiply(ConstSpan x, Span y, double alpha, double beta) const {
  const auto again = [=, *this] { multiply(x, y, alpha, beta); };
  state_->write("y", y, again, [&](Call& call, Queue& queue) {
    call.reads("x", x);
    check_shape("x", x, type(), columns());
    check_shape("y", y, type(), rows());
    check_disjoint("y", y, "x", x);
    check_factor("alpha", alpha, type());
    check_factor("beta", beta, type());
    if (rows() > 0) state_->backend->multiply(queue, {x.data, y.data, alpha, beta});
  });
}

SparseMatrix SparseMatrix::transpose() const {
  refuse_while_recording("transposing");
  const Call call(device());
  Queue& queue = device().queue();
  Array row_indices(queue, Type::u32, entries());
  assembler(queue).row_indices(queue, state_->outline, row_indices.span().as<std::uint32_t>());
  const SparseMatrix matrix =
      from_coordinates(device(), columns(), rows(), state_->get_columns(queue), row_indices,
                       state_->get_values(queue));
  matrix.state_->forget_sources();
  return matrix;
}

void SparseMatrix::diagonal(Span output) const {
  state_->write_once(output, [&](Queue& queue) {
    check_shape("output", output, type(), std::min(rows(), columns()));
    const Array indices = state_->get_columns(queue);
    const Array elements = state_->get_values(queue);
    assembler(queue).diagonal(queue, state_->outline, indices.span().as<std::uint32_t>(),
                              elements.span().data, output);
  });
}

void SparseMatrix::row_offsets(Span output) const {
  state_->write_once(output, [&](Queue& queue) {
    check_indices("output", output, rows() + 1);
    require(size_of(output.type) == 8 || entries() >> (is_unsigned(output.type) ? 32 : 31) == 0,
            "output: holds ", output.type, ", which cannot count ", entries(), " entries");
    assembler(queue).convert(queue, state_->offsets, output);
  });
}

void SparseMatrix::column_indices(Span output) const {
  state_->write_once(output, [&](Queue& queue) {
    check_indices("output", output, entries());
    if (size_of(output.type) == 8) {
      assembler(queue).convert(queue, state_->get_columns(queue), output);
    } else if (entries() > 0) {
      state_->backend->get_columns(queue, output.as<std::uint32_t>());
    }
  });
}

void SparseMatrix::values(Span output) const {
  state_->write_once(output, [&](Queue& queue) {
    check_shape("output", output, type(), entries());
    if (entries() > 0) state_->backend->get_values(queue, output.data);
  });
}

void SparseMatrix::set_values(ConstSpan values) const {
  const Call queue_lock(device());
  const std::scoped_lock turn(state_->turnstile);
  const std::scoped_lock writing(state_->values_mutex);
  // Only a Call that starts now is sure to come after every fork's multiply.
  Call call(device());
  refuse_while_recording("setting a matrix's values");
  call.reads("values", values);
  check_shape("values", values, type(), state_->sources.given);
  if (entries() == 0) return;
  state_->with_entry_values(values, [&](ConstSpan entry_values) {
    state_->backend->set_values(device().queue(), entry_values.data);
  });
}

void SparseMatrix::set_values(const HostArray& values) const {
  check_type("values", values.type(), type());
  check_length("values", values.length(), state_->sources.given);
  set_values(device().copy_of(values));
}

}  // namespace upsweep
