// What every kernel shares: running iterations, and telling the host of the first that fails.
constexpr int THREADS = 256;

/// In the host's memory, where the caller reads it after the wait. The class Workspace has its
/// twin.
struct Report {
  jlong site;
  jlong index;
  jlong length;
  Value result;
};

/// In the GPU's memory. The counters are zero between loops.
struct Scratch {
  Bits inverted_order;  // of the first failure so far
  int lock;
  unsigned finished_blocks;
};

#define LOOP_PARAMETERS void *scratch, void *report, jlong from, jlong to
#define LOOP \
  Loop { INPUTS, static_cast<Scratch*>(scratch), static_cast<Report*>(report), from, to }

struct Loop {
  Inputs in;
  Scratch* scratch;
  Report* report;
  jlong from;
  jlong to;

  /// Of all failures, that with the lowest order stays in the report.
  DEVICE void fail(const Iteration& it, Bits order) const {
    if (atomicMax(&scratch->inverted_order, ~order) >= ~order) return;
    const volatile Bits& first = scratch->inverted_order;
    while (first == ~order) {
      if (atomicCAS(&scratch->lock, 0, 1) != 0) continue;
      __threadfence();
      if (first == ~order) {
        report->site = it.site;
        report->index = it.index;
        report->length = it.length;
        __threadfence_system();
      }
      atomicExch(&scratch->lock, 0);
      return;
    }
  }

  DEVICE Value run_one(jlong row, jlong index, Bits order) const {
    Iteration it{in};
    const Value value = term(it, row, index);
    if (it.has_failed) fail(it, order);
    return value;
  }

  /// Runs the WIDTH iterations from `first` on, or, if any would fail, none of them.
  DEVICE bool run_batch(jlong row, jlong first, Pack<Value>& results) const {
    if (WIDTH == 1 || first < from || to - first < WIDTH) return false;
    Batch batch{};
    bool has_failed = !batch.fetch(in, first);
#pragma unroll
    for (int lane = 0; lane < WIDTH; ++lane) {
      Iteration it{in, &batch, lane};
      results.values[lane] = term(it, row, first + lane);
      has_failed |= it.has_failed;
    }
    if (!has_failed) batch.flush(in);
    return !has_failed;
  }

  /// Runs those of the WIDTH iterations from `first` on that belong to the loop.
  DEVICE void run(jlong row, jlong first) const {
    Pack<Value> unused;
    if (run_batch(row, first, unused)) return;
#pragma unroll 1
    for (int lane = 0; lane < WIDTH; ++lane) {
      const jlong index = first + lane;
      if (index >= from && index < to) run_one(row, index, row * (to - from) + (index - from));
    }
  }
};
