package io.upsweep;

import io.upsweep.internal.NativePlans;
import io.upsweep.internal.NativeSegments;

/**
 * Runs a {@link Scan}. Input and output have one length, and are the same array or do not overlap.
 * Float results have the same bits on every run. A plan for longs also takes an input of ints,
 * which it widens.
 */
public final class ScanPlan extends Plan {
  ScanPlan(Device device, Scan scan, Handle handle) {
    super(device, scan, handle);
  }

  /** Scans in place. */
  public void run(DeviceArray data) {
    run(data, data);
  }

  /** Scans the whole input. */
  public void run(DeviceArray input, DeviceArray output) {
    try (Call call = device().call()) {
      NativePlans.scan(address(call), call.span("input", input), call.span("output", output));
    }
  }

  /**
   * Scans each of {@code rows} rows of {@code length} elements, whose starts lie {@code pitch}
   * elements apart. The output between the rows is untouched.
   */
  public void runRows(DeviceArray input, long rows, long length, long pitch, DeviceArray output) {
    try (Call call = device().call()) {
      NativePlans.scanRows(
          address(call),
          call.span("input", input),
          Checks.notNegative("rows", rows),
          Checks.notNegative("length", length),
          Checks.notNegative("pitch", pitch),
          call.span("output", output));
    }
  }

  /**
   * Scans each segment. A non-zero flag (bytes or ints, one per element) marks the lowest index of
   * a segment, in both directions; index 0 always starts one.
   */
  public void runByFlags(DeviceArray input, DeviceArray flags, DeviceArray output) {
    try (Call call = device().call()) {
      NativePlans.scanByFlags(
          address(call),
          call.span("input", input),
          call.span("flags", flags),
          call.span("output", output));
    }
  }

  /** Scans each run of consecutive keys (any type, one per element) that have equal bits. */
  public void runByKey(DeviceArray keys, DeviceArray input, DeviceArray output) {
    try (Call call = device().call()) {
      NativeSegments.scanByKey(
          address(call),
          call.span("keys", keys),
          call.span("input", input),
          call.span("output", output));
    }
  }

  /**
   * Scans each segment from {@code offsets[s]} up to {@code offsets[s + 1]}. The offsets (ints or
   * longs) start at 0, never decrease and end at the length; others give {@link BadIndexException}.
   */
  public void runByOffsets(DeviceArray input, DeviceArray offsets, DeviceArray output) {
    try (Call call = device().call()) {
      NativePlans.scanByOffsets(
          address(call),
          call.span("input", input),
          call.span("offsets", offsets),
          call.span("output", output));
    }
  }
}
