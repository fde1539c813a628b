package io.upsweep.lambda.translate;

import io.upsweep.ByteArray;
import io.upsweep.DoubleArray;
import io.upsweep.FloatArray;
import io.upsweep.IntArray;
import io.upsweep.LongArray;
import io.upsweep.ShortArray;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Type;

/** How Java's types and constants are spelt in C++. No name of the user's ever gets there. */
final class Cpp {
  private static final Map<String, Type> DEVICE_ELEMENTS =
      Map.of(
          Type.getInternalName(ByteArray.class), Type.BYTE_TYPE,
          Type.getInternalName(ShortArray.class), Type.SHORT_TYPE,
          Type.getInternalName(IntArray.class), Type.INT_TYPE,
          Type.getInternalName(LongArray.class), Type.LONG_TYPE,
          Type.getInternalName(FloatArray.class), Type.FLOAT_TYPE,
          Type.getInternalName(DoubleArray.class), Type.DOUBLE_TYPE);

  private Cpp() {}

  /** Returns null unless the class is one of the six device arrays. */
  static Type deviceElement(String internalName) {
    return DEVICE_ELEMENTS.get(internalName);
  }

  static String type(Type type) {
    return switch (type.getSort()) {
      case Type.BOOLEAN, Type.BYTE -> "jbyte";
      case Type.CHAR -> "jchar";
      case Type.LONG, Type.ARRAY, Type.OBJECT -> "jlong";
      default -> type.getClassName();
    };
  }

  static String constant(Object value) {
    if (value instanceof Integer number) {
      return number == Integer.MIN_VALUE ? "int(0x80000000)" : number.toString();
    } else if (value instanceof Long number) {
      return "jlong(0x" + Long.toHexString(number) + "ULL)";
    } else if (value instanceof Float number) {
      return "__int_as_float(" + constant(Float.floatToRawIntBits(number)) + ")";
    } else if (value instanceof Double number) {
      return "__longlong_as_double(" + constant(Double.doubleToRawLongBits(number)) + ")";
    }
    throw new Untranslatable("uses a " + (value instanceof String ? "string" : "class constant"));
  }

  /** Puts the operands in place of $0, $1 and so on. */
  static String fill(String pattern, List<String> operands) {
    String text = pattern;
    for (int i = 0; i < operands.size(); i++) {
      text = text.replace("$" + i, operands.get(i));
    }
    return text;
  }
}
