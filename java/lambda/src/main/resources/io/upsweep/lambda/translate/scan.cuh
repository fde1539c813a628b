// Follows `reduce` of all elements but the last, and starts each warp's stretch from the totals
// before it.

DEVICE Partial carry_into(const Fold& fold, int warp, Partial initial) {
  __shared__ Partial before_block;
  const jlong start = warp * fold.stretch;
  const Partial blocks = fold.over_blocks(fold.block());
  if (threadIdx.x == 0) before_block = fold.join(initial, blocks, start);
  __syncthreads();
  Partial carry = before_block;
#pragma unroll 1
  for (int other = fold.block() * WARPS; other < warp && start < fold.count(); ++other) {
    carry = fold.join(carry, {fold.warp_totals()[other], true}, start);
  }
  return carry;
}

/// The total of the lanes before this one, all of whose values are present.
DEVICE Partial before_lane(const Fold& fold, Partial total, jlong end) {
  const int lane = threadIdx.x % WARP;
#pragma unroll
  for (int step = 1; step < WARP; step *= 2) {
    const Value left = __shfl_up_sync(ALL_LANES, total.value, step);
    if (total.is_present) total = fold.join({left, lane >= step}, total, end);
  }
  return {__shfl_up_sync(ALL_LANES, total.value, 1), lane > 0};
}

extern "C" __global__ void __launch_bounds__(THREADS)
    scan(LOOP_PARAMETERS, jlong rounds, Value* output, bool is_exclusive,
         jlong initial_bits INPUT_PARAMETERS) {
  const Fold fold(LOOP, rounds);
  const int warp = fold.block() * WARPS + threadIdx.x / WARP;
  const jlong start = warp * fold.stretch;
  const jlong end = min(start + fold.stretch, to);
  // An exclusive scan has no use for the last element, so the operator does not see it.
  const jlong used = to - is_exclusive;

  Partial carry = carry_into(fold, warp, {value_of(initial_bits), is_exclusive});
#pragma unroll 1
  for (jlong round = start; round < end; round += WARP * WIDTH) {
    const jlong first = round + threadIdx.x % WARP * WIDTH;
    Pack<Value> terms{};
    if (!fold.run_batch(first, terms)) {
#pragma unroll
      for (int k = 0; k < WIDTH; ++k) {
        Iteration it{fold.loop.in};  // An element of the input cannot fail.
        if (first + k < to) terms.values[k] = term(it, 0, first + k);
      }
    }
    Partial total{};
#pragma unroll
    for (int k = 0; k < WIDTH; ++k) {
      total = fold.join(total, {terms.values[k], first + k < used}, first + k + 1);
    }
    const Partial before = before_lane(fold, total, first + WIDTH);

    Partial running = first < to ? fold.join(carry, before, first) : Partial{};
    Deferred<Value, jlong> results{};
#pragma unroll
    for (int k = 0; k < WIDTH; ++k) {
      const Value previous = running.value;
      running = fold.join(running, {terms.values[k], first + k < used}, first + k + 1);
      if (first + k < to) results.put(first + k, is_exclusive ? previous : running.value, k);
    }
    results.flush({output, to});
    carry = {__shfl_sync(ALL_LANES, running.value, WARP - 1), true};
  }
}
