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

#define LOOP_PARAMETERS void *scratch, void *report, bool is_backward, Index from, Index to
#define LOOP                                                                                    \
  Loop {                                                                                        \
    INPUTS, static_cast<Scratch*>(scratch), static_cast<Report*>(report), is_backward, from, to \
  }

struct Loop {
  Inputs in;
  Scratch* scratch;
  Report* report;
  bool is_backward;
  Index from;
  Index to;

  /// Every other launch takes its blocks backward, and so starts on what is still in the cache.
  DEVICE unsigned block(unsigned index, unsigned count) const {
    return is_backward ? count - 1 - index : index;
  }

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

  DEVICE Value run_one(int row, Index index, Bits order) const {
    Iteration it{in};
    const Value value = term(it, row, index);
    if (it.has_failed) fail(it, order);
    return value;
  }

  /// Runs the WIDTH iterations from `first` on, or, if any would fail, none of them. In a grid they
  /// go down a column, which keeps a warp's accesses together whatever the indices are computed
  /// from.
  DEVICE bool run_batch(int row, Index first, Pack<Value>& results) const {
    if (WIDTH == 1 || !Batch::may_run(in)) return false;
    Batch batch{};
    bool has_failed = !batch.fetch(in, first);
#pragma unroll
    for (int lane = 0; lane < WIDTH; ++lane) {
      Iteration it{in, &batch, lane};
      results.values[lane] = IS_GRID ? term(it, row + lane, first) : term(it, row, first + lane);
      has_failed |= it.has_failed;
    }
    if (!has_failed) batch.flush(in);
    return !has_failed;
  }
};
