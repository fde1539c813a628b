// Folds in the order of the indices, so the operator need only be associative. Each warp takes
// `rounds` batches for each lane, one stretch of the range. Absent values never reach the operator.
constexpr int WARP = 32;
constexpr int WARPS = THREADS / WARP;
constexpr unsigned ALL_LANES = ~0U;

struct Partial {
  Value value;
  bool is_present;
};

DEVICE Value value_of(jlong bits) {
  Value value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

struct Fold {
  Loop loop;
  jlong stretch;  // the iterations of one warp

  DEVICE Fold(const Loop& whole, jlong rounds) : loop(whole), stretch(rounds * WARP * WIDTH) {}

  DEVICE int block() const { return loop.block(blockIdx.x, gridDim.x); }
  DEVICE jlong count() const { return jlong(loop.to) - loop.from; }
  DEVICE Value* block_totals() const { return reinterpret_cast<Value*>(loop.scratch + 1); }
  DEVICE Value* warp_totals() const { return block_totals() + MAX_FOLD_BLOCKS; }

  // Positions count from the start of the range. A failure of the operator ranks just behind the
  // last iteration that went into it, and so behind any failure that spoiled its operands.
  DEVICE Value run_one(jlong position) const {
    return loop.run_one(0, loop.from + position, 2 * Bits(position));
  }

  DEVICE bool run_batch(jlong first, Pack<Value>& terms) const {
    return count() - first >= WIDTH && loop.run_batch(0, loop.from + first, terms);
  }

  /// `end` is the position behind the right operand's iterations, or later.
  DEVICE Partial join(Partial left, Partial right, jlong end) const {
    if (!left.is_present) return right;
    if (!right.is_present) return left;
    Iteration it{loop.in};
    const Value value = combine(it, left.value, right.value);
    if (it.has_failed) loop.fail(it, 2 * Bits(end) - 1);
    return {value, true};
  }

  DEVICE Partial over_batch(jlong first) const {
    Partial total{};
    Pack<Value> terms;
    if (run_batch(first, terms)) {
#pragma unroll
      for (int k = 0; k < WIDTH; ++k) total = join(total, {terms.values[k], true}, first + k + 1);
      return total;
    }
#pragma unroll 1
    for (jlong at = first; at < first + WIDTH && at < count(); ++at) {
      total = join(total, {run_one(at), true}, at + 1);
    }
    return total;
  }

  /// Lane 0 gets the total. Each lane's value covers `span` positions from `first` on, and the
  /// lanes with absent values are the last ones.
  DEVICE Partial over_warp(Partial total, jlong first, jlong span) const {
    const int lanes_left = __popc(__ballot_sync(ALL_LANES, total.is_present)) - threadIdx.x % WARP;
#pragma unroll
    for (int step = 1; step < WARP; step *= 2) {
      const Value right = __shfl_down_sync(ALL_LANES, total.value, step);
      const jlong end = first + 2 * step * span;
      if (step < lanes_left) total = join({total.value, true}, {right, true}, end);
    }
    return total;
  }

  /// Thread 0 gets the total of what each warp's lane 0 has.
  DEVICE Partial over_block(Partial total, jlong end) const {
    __shared__ Partial totals[WARPS];
    __syncthreads();
    if (threadIdx.x % WARP == 0) totals[threadIdx.x / WARP] = total;
    __syncthreads();
    if (threadIdx.x >= WARP) return {};
    return over_warp(threadIdx.x < WARPS ? totals[threadIdx.x] : Partial{}, end, 0);
  }

  /// Thread 0 gets the total of the first blocks.
  DEVICE Partial over_blocks(int blocks) const {
    constexpr int AT_ONCE = 4;  // loads before the first wait
    const jlong end = blocks * WARPS * stretch;
    const int share = (blocks + THREADS - 1) / THREADS;
    const int last = min(blocks, int(threadIdx.x + 1) * share);
    Partial total{};
#pragma unroll 1
    for (int first = threadIdx.x * share; first < last; first += AT_ONCE) {
      Value totals[AT_ONCE];
#pragma unroll
      for (int k = 0; k < AT_ONCE; ++k)
        totals[k] = __ldcg(block_totals() + min(first + k, last - 1));
#pragma unroll
      for (int k = 0; k < AT_ONCE; ++k) total = join(total, {totals[k], first + k < last}, end);
    }
    return over_block(over_warp(total, end, 0), end);
  }
};

extern "C" __global__ void __launch_bounds__(THREADS)
    reduce(LOOP_PARAMETERS, jlong rounds, bool has_initial, jlong initial_bits INPUT_PARAMETERS) {
  const Fold fold(LOOP, rounds);
  const int lane = threadIdx.x % WARP;
  const int warp = fold.block() * WARPS + threadIdx.x / WARP;
  const jlong start = warp * fold.stretch;
  const jlong end = min(start + fold.stretch, fold.count());

  Partial total{};
#pragma unroll 1
  for (jlong round = start; round < end; round += WARP * WIDTH) {
    const jlong first = round + lane * WIDTH;
    const Partial more = fold.over_warp(fold.over_batch(first), first, WIDTH);
    if (lane == 0) total = fold.join(total, more, round + WARP * WIDTH);
  }
  if (lane == 0) fold.warp_totals()[warp] = total.value;
  total = fold.over_block(total, (fold.block() + 1) * WARPS * fold.stretch);
  if (threadIdx.x == 0) fold.block_totals()[fold.block()] = total.value;

  if (gridDim.x > 1) {
    bool is_last = false;
    if (threadIdx.x == 0) {
      __threadfence();
      is_last = atomicInc(&fold.loop.scratch->finished_blocks, gridDim.x - 1) == gridDim.x - 1;
    }
    if (!__syncthreads_or(is_last)) return;
    __threadfence();
    total = fold.over_blocks(gridDim.x);
  }
  if (threadIdx.x > 0) return;
  total = fold.join({value_of(initial_bits), has_initial}, total, gridDim.x * WARPS * fold.stretch);
  fold.loop.report->result = total.value;
}
