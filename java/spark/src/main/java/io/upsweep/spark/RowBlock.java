package io.upsweep.spark;

import io.upsweep.Device;
import io.upsweep.DeviceArray;
import io.upsweep.SparseMatrix;
import java.io.Serializable;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.HashMap;
import java.util.Map;

/** Consecutive rows of a matrix. While Spark keeps it in memory, it stays planned on the device. */
final class RowBlock implements Serializable {
  private static final long serialVersionUID = 1;
  private static final Cleaner CLEANER = Cleaner.create();

  private final Kind kind;
  private final int rows;
  private final int columns;
  private final int[] rowIndices;
  private final int[] columnIndices;
  private final Serializable values;

  /** Tasks of one executor may be assigned different GPUs. */
  private transient Map<Device, SparseMatrix> planned;

  /** The row indices count from the block's first row. */
  RowBlock(Kind kind, int rows, int columns, int[] rowIndices, int[] columnIndices, Object values) {
    this.kind = kind;
    this.rows = rows;
    this.columns = columns;
    this.rowIndices = rowIndices;
    this.columnIndices = columnIndices;
    this.values = (Serializable) values;
  }

  /** Returns these rows of the product. Runs in a task. */
  Object multiply(Object x) {
    SparseMatrix matrix = plannedOn(Tasks.device());
    try {
      return Tasks.onDevice(
          device -> {
            DeviceArray y = device.zeros(kind.type, rows);
            matrix.multiply(kind.upload(device, x), y);
            return Kind.download(y);
          });
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private synchronized SparseMatrix plannedOn(Device device) {
    if (planned == null) {
      planned = new HashMap<>();
    }
    return planned.computeIfAbsent(device, this::plan);
  }

  private SparseMatrix plan(Device device) {
    try (DeviceArray i = device.copyOf(rowIndices);
        DeviceArray j = device.copyOf(columnIndices);
        DeviceArray entries = kind.upload(device, values)) {
      SparseMatrix matrix = device.coordinates(rows, columns, i, j, entries);
      // Spark tells nobody when it drops a block.
      CLEANER.register(this, matrix::close);
      return matrix;
    }
  }
}
