// An interpreter whose registers are blocks of elements that stay in the first-level cache, so that
// an instruction is a short vector loop and each array is read once.
#include <algorithm>
#include <atomic>
#include <cstring>
#include <numeric>
#include <vector>

#include "expr/arithmetic.hpp"
#include "expr/program.hpp"
#include "runtime/atomics.hpp"
#include "runtime/threads.hpp"

namespace upsweep::detail {
namespace {

constexpr std::size_t kBlockLength = 256;
constexpr std::size_t kTaskLength = 128 * kBlockLength;

/// Room for a block of any type.
struct alignas(64) Block {
  std::byte bytes[kBlockLength * sizeof(std::uint64_t)];
};

/// Runs a program over one range of indices.
class Task {
 public:
  explicit Task(const ExprProgram& program) : program_(program), results_(program.code.size()) {
    thread_local std::vector<Block> blocks;
    blocks.resize(std::max(blocks.size(), program.code.size()));
    blocks_ = blocks.data();
    for (std::size_t slot = 0; slot < results_.size(); ++slot) results_[slot] = &blocks_[slot];
  }

  /// Returns the bits of the range's total, if the program reduces.
  std::uint64_t run(std::size_t begin, std::size_t end) {
    const Instruction& last = program_.last();
    if (last.opcode == Opcode::tally) tally_.resize(argument(last, 1));
    const std::size_t width = std::min(kBlockLength, end - begin);
    count_ = width;
    if (last.opcode == Opcode::reduce) fill(last, argument(last, 1));
    execute_all(true);
    for (first_ = begin; first_ < end; first_ += kBlockLength) {
      count_ = std::min(kBlockLength, end - first_);
      execute_all(false);
    }
    if (last.opcode == Opcode::tally) hand_in_tally(last);
    return last.opcode == Opcode::reduce ? fold(last, width) : 0;
  }

 private:
  [[nodiscard]] std::uint64_t argument(const Instruction& step, int which = 0) const {
    return program_.arguments[step.argument + which];
  }

  template <class T>
  [[nodiscard]] T* memory(const Instruction& step) const {
    return reinterpret_cast<T*>(argument(step));
  }

  template <class T>
  [[nodiscard]] const T* operand(Slot slot) const {
    return slot == kNoSlot ? nullptr : static_cast<const T*>(results_[slot]);
  }

  [[nodiscard]] std::size_t slot_of(const Instruction& step) const {
    return &step - program_.code.data();
  }

  template <class T>
  [[nodiscard]] T* result(const Instruction& step) const {
    return reinterpret_cast<T*>(&blocks_[slot_of(step)]);
  }

  /// Sets element `i` of the step's result to `value(i)`.
  template <class Value>
  void tabulate(const Instruction& step, Value value) const {
    auto* __restrict output = result<decltype(value(0))>(step);
    for (std::size_t i = 0, count = count_; i < count; ++i) output[i] = value(i);
  }

  void fill(const Instruction& step, std::uint64_t bits) const {
    with_register_type(
        step.type, [&]<class T>() { std::fill_n(result<T>(step), count_, from_bits<T>(bits)); });
  }

  [[noreturn]] void fail(Operation::Fault fault) const {
    throw BadIndex(program_.operation->messages[fault]);
  }

  void execute_all(bool uniform) {
    for (const Instruction& step : program_.code) {
      if (step.uniform == uniform) execute(step);
    }
  }

  void execute(const Instruction& step) {
    switch (step.opcode) {
      case Opcode::constant:
        return fill(step, argument(step));
      case Opcode::index:
        return tabulate(step, [first = first_](std::size_t i) { return first + i; });
      case Opcode::reinterpret:
        std::memcpy(result<void>(step), results_[step.a], count_ * size_of(step.type));
        return;
      case Opcode::check_divisor:
        if (std::count(operand<int>(step.a), operand<int>(step.a) + count_, 1) > 0) {
          fail(Operation::zero_divisor);
        }
        return;
      case Opcode::tally:
        return for_each_target(step, step.b, [&](std::size_t i, std::size_t index) {
          tally_[index] += operand<std::int32_t>(step.a)[i];
        });
      case Opcode::load:
      case Opcode::load_scalar:
      case Opcode::gather:
      case Opcode::store:
      case Opcode::scatter:
      case Opcode::combine:
      case Opcode::lower:
        return with_type(step.other, [&]<class Stored>() { access<Stored>(step); });
      default:
        return with_register_type(step.type, [&]<class T>() { compute<T>(step); });
    }
  }

  template <class T>
  void compute(const Instruction& step) const {
    const T* a = operand<T>(step.a);
    const T* b = step.b == kNoSlot ? a : operand<T>(step.b);
    if (step.opcode == Opcode::convert) {
      with_register_type(step.other, [&]<class To>() {
        tabulate(step, [=](std::size_t i) { return java_cast<To>(a[i]); });
      });
    } else if (step.opcode == Opcode::choose) {
      const int* condition = operand<int>(step.c);
      tabulate(step, [=](std::size_t i) { return std::array{b[i], a[i]}[condition[i]]; });
    } else if (step.opcode == Opcode::reduce) {
      // Each place in the block has a running total of its own.
      with_reducer<T>(step.op, [&](auto function) {
        std::transform(a, a + count_, result<T>(step), result<T>(step), function);
      });
    } else {
      with_function<T>(step.opcode, [&](auto function) {
        tabulate(step, [=](std::size_t i) { return function(a[i], b[i]); });
      });
    }
  }

  /// Calls `visit(i, index)` where the step's guard allows, after checking the index.
  template <class Visit>
  void for_each_target(const Instruction& step, Slot index_slot, Visit visit) const {
    const auto* indices = operand<std::uint64_t>(index_slot);
    const int* guard = operand<int>(step.c);
    const std::uint64_t length = argument(step, 1);
    for (std::size_t i = 0, count = count_; i < count; ++i) {
      if (guard != nullptr && guard[i] == 0) continue;
      if (indices[i] >= length) fail(Operation::bad_index);
      visit(i, indices[i]);
    }
  }

  template <class Stored, class T = Register<Stored>>
  void access(const Instruction& step) {
    Stored* array = memory<Stored>(step);
    const T* values = operand<T>(step.a);
    T* output = result<T>(step);
    if (step.opcode == Opcode::load && std::is_same_v<Stored, T>) {
      results_[slot_of(step)] = array + first_;
    } else if (step.opcode == Opcode::load) {
      std::copy_n(array + first_, count_, output);
    } else if (step.opcode == Opcode::load_scalar) {
      std::fill_n(output, count_, *array);
    } else if (step.opcode == Opcode::store) {
      std::transform(values, values + count_, array + first_,
                     [](T value) { return static_cast<Stored>(value); });
    } else if (step.opcode == Opcode::gather) {
      for_each_target(step, step.a, [=](std::size_t i, std::size_t index) {
        // A combining scatter looks first at what other threads are changing.
        output[i] = java_cast<T>(std::atomic_ref(array[index]).load(std::memory_order_relaxed));
      });
    } else if (step.opcode == Opcode::scatter) {
      for_each_target(step, step.b, [=](std::size_t i, std::size_t index) {
        std::atomic_ref(array[index])
            .store(static_cast<Stored>(values[i]), std::memory_order_relaxed);
      });
    } else if constexpr (std::is_same_v<Stored, T> && std::is_integral_v<T>) {
      std::fill_n(result<int>(step), count_, 0);
      for_each_target(step, step.b, [&](std::size_t i, std::size_t index) {
        result<int>(step)[i] = combine_atomically(array[index], values[i], step.op);
      });
    }
  }

  void hand_in_tally(const Instruction& step) const {
    for (std::size_t i = 0; i < tally_.size(); ++i) {
      if (tally_[i] == 0) continue;
      if (step.other == Type::i32) {
        combine_atomically(memory<std::uint32_t>(step)[i], tally_[i], Op::sum);
      } else {
        combine_atomically<std::uint64_t>(memory<std::uint64_t>(step)[i], tally_[i], Op::sum);
      }
    }
  }

  [[nodiscard]] std::uint64_t fold(const Instruction& step, std::size_t width) const {
    std::uint64_t bits = 0;
    with_register_type(step.type, [&]<class T>() {
      with_reducer<T>(step.op, [&](auto function) {
        const T* totals = result<T>(step);
        const T total = std::accumulate(totals + 1, totals + width, totals[0], function);
        bits = std::bit_cast<Bits<sizeof(T)>>(total);
      });
    });
    return bits;
  }

  const ExprProgram& program_;
  Block* blocks_;
  /// Where each instruction's current values are: in its block, or in the array that it loads.
  std::vector<const void*> results_;
  std::vector<std::uint32_t> tally_;
  std::size_t first_ = 0;
  std::size_t count_ = 0;
};

/// Joins the tasks' totals from left to right, whatever the number of threads.
void write_total(const ExprProgram& program, const std::vector<std::uint64_t>& totals) {
  const Instruction& step = program.last();
  with_register_type(step.type, [&]<class T>() {
    T total = from_bits<T>(program.arguments[step.argument + 1]);
    with_reducer<T>(step.op, [&](auto function) {
      for (const std::uint64_t bits : totals) total = function(total, from_bits<T>(bits));
    });
    if (step.variant == Variant::root) total = static_cast<T>(std::sqrt(total));
    with_type(step.other, [&]<class Stored>() {
      *reinterpret_cast<Stored*>(program.arguments[step.argument]) = static_cast<Stored>(total);
    });
  });
}

}  // namespace

void ProgramBackend::cpu(Queue& /*queue*/, const ExprProgram& program) {
  const std::size_t length = program.count != nullptr ? *program.count : program.length;
  if (length > program.length) throw BadIndex(program.operation->messages[Operation::bad_count]);
  std::vector<std::uint64_t> totals(ceil_div(length, kTaskLength));
  parallel_ranges(length, kTaskLength, [&](std::size_t begin, std::size_t end) {
    totals[begin / kTaskLength] = Task(program).run(begin, end);
  });
  if (program.last().opcode == Opcode::reduce) write_total(program, totals);
}

}  // namespace upsweep::detail
