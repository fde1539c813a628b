package io.upsweep.spark;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Iterator;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;

/** Reads a Dataset's columns into primitive arrays, without an object for each row. */
final class Columns {
  /** Long enough to keep a GPU busy, and short enough for Spark to cache and spill. */
  static final int CHUNK_LENGTH = 1 << 20;

  private static final int FIRST_CAPACITY = 1 << 10;

  private Columns() {}

  /** Returns batches of consecutive rows, none empty, each as one array for each column. */
  static JavaRDD<Object[]> read(Dataset<Row> rows) {
    Kind[] kinds = Arrays.stream(rows.schema().fields()).map(Kind::of).toArray(Kind[]::new);
    String[] names = rows.columns();
    return rows.queryExecution()
        .toRdd()
        .toJavaRDD()
        .mapPartitions(source -> Tasks.map(source, first -> batch(first, source, kinds, names)));
  }

  private static Object[] batch(
      InternalRow first, Iterator<InternalRow> rest, Kind[] kinds, String[] names) {
    Object[] arrays = Arrays.stream(kinds).map(kind -> kind.newArray(FIRST_CAPACITY)).toArray();
    int length = 0;
    for (InternalRow row = first; ; row = rest.next()) {
      for (int field = 0; field < kinds.length; field++) {
        if (row.isNullAt(field)) {
          throw new IllegalArgumentException("column " + names[field] + ": holds a null");
        }
        kinds[field].read(row, field, arrays[field], length);
      }
      length++;
      if (length == CHUNK_LENGTH || !rest.hasNext()) {
        return resized(arrays, kinds, length, length);
      }
      if (length == Array.getLength(arrays[0])) {
        arrays = resized(arrays, kinds, length, Math.min(8 * length, CHUNK_LENGTH));
      }
    }
  }

  private static Object[] resized(Object[] arrays, Kind[] kinds, int length, int capacity) {
    if (capacity == Array.getLength(arrays[0])) {
      return arrays;
    }
    Object[] copies = new Object[arrays.length];
    for (int field = 0; field < arrays.length; field++) {
      copies[field] = kinds[field].newArray(capacity);
      System.arraycopy(arrays[field], 0, copies[field], 0, length);
    }
    return copies;
  }
}
