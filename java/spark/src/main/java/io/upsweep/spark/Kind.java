package io.upsweep.spark;

import io.upsweep.Device;
import io.upsweep.DeviceArray;
import io.upsweep.HostArray;
import io.upsweep.Type;
import io.upsweep.TypedArray;
import java.lang.reflect.Array;
import java.util.List;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.SQLImplicits;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;

/** An element type, and the primitive arrays of it that are passed around as objects. */
enum Kind {
  INT(Type.INT, int.class, DataTypes.IntegerType),
  LONG(Type.LONG, long.class, DataTypes.LongType),
  FLOAT(Type.FLOAT, float.class, DataTypes.FloatType),
  DOUBLE(Type.DOUBLE, double.class, DataTypes.DoubleType);

  final Type type;
  private final Class<?> primitive;
  private final DataType sqlType;

  Kind(Type type, Class<?> primitive, DataType sqlType) {
    this.type = type;
    this.primitive = primitive;
    this.sqlType = sqlType;
  }

  static Kind of(StructField column) {
    for (Kind kind : values()) {
      if (kind.sqlType.equals(column.dataType())) {
        return kind;
      }
    }
    throw new IllegalArgumentException(
        "column %s: holds %s; cast it to int, bigint, float or double"
            .formatted(column.name(), column.dataType().simpleString()));
  }

  Object newArray(int length) {
    return Array.newInstance(primitive, length);
  }

  Object copyOfRange(Object array, int from, int to) {
    Object copy = newArray(to - from);
    System.arraycopy(array, from, copy, 0, to - from);
    return copy;
  }

  Object concatenate(List<Object> arrays) {
    Object whole = newArray(arrays.stream().mapToInt(Array::getLength).reduce(0, Math::addExact));
    int at = 0;
    for (Object array : arrays) {
      System.arraycopy(array, 0, whole, at, Array.getLength(array));
      at += Array.getLength(array);
    }
    return whole;
  }

  /** Sets {@code array[index]} to a field of the row. */
  void read(InternalRow row, int field, Object array, int index) {
    switch (this) {
      case INT -> ((int[]) array)[index] = row.getInt(field);
      case LONG -> ((long[]) array)[index] = row.getLong(field);
      case FLOAT -> ((float[]) array)[index] = row.getFloat(field);
      case DOUBLE -> ((double[]) array)[index] = row.getDouble(field);
    }
  }

  /** Returns a number that ascends as sorted elements do. */
  long rank(Object array, int index) {
    if (this == INT || this == LONG) {
      return Array.getLong(array, index);
    }
    long bits = Double.doubleToLongBits(Array.getDouble(array, index));
    return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
  }

  HostArray host(Object array) {
    return switch (this) {
      case INT -> HostArray.of((int[]) array);
      case LONG -> HostArray.of((long[]) array);
      case FLOAT -> HostArray.of((float[]) array);
      case DOUBLE -> HostArray.of((double[]) array);
    };
  }

  DeviceArray upload(Device device, Object array) {
    return device.copyOf(host(array));
  }

  static Object download(DeviceArray array) {
    return ((TypedArray<?, ?>) array).toArray();
  }

  /** Spark copies these arrays into its rows in bulk. */
  @SuppressWarnings("unchecked") // The objects are arrays of this kind.
  Encoder<Object> arrayEncoder(SQLImplicits encoders) {
    Encoder<?> encoder =
        switch (this) {
          case INT -> encoders.newIntArrayEncoder();
          case LONG -> encoders.newLongArrayEncoder();
          case FLOAT -> encoders.newFloatArrayEncoder();
          case DOUBLE -> encoders.newDoubleArrayEncoder();
        };
    return (Encoder<Object>) encoder;
  }
}
