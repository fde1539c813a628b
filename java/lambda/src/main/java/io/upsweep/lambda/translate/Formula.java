package io.upsweep.lambda.translate;

import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * An instruction, or a method of Java's, that is one C++ expression of the operands $0, $1, $2.
 * Java's other methods, such as {@code Math.floorMod}, are translated from their own bytecode.
 *
 * @param cost in simple operations of a CPU
 * @param isExact false where Java allows several results
 */
record Formula(String pattern, int operands, int cost, boolean isExact) implements Opcodes {
  private static final int DIVISION_COST = 8;
  private static final int FUNCTION_COST = 50;

  private static final Map<Integer, Formula> INSTRUCTIONS = new HashMap<>();
  private static final Map<String, Formula> METHODS = new HashMap<>();

  static {
    instructions("java::add($0, $1)", 1, IADD, LADD);
    instructions("java::subtract($0, $1)", 1, ISUB, LSUB);
    instructions("java::multiply($0, $1)", 1, IMUL, LMUL);
    instructions("java::divide($0, $1)", DIVISION_COST, IDIV, LDIV);
    instructions("java::remainder($0, $1)", DIVISION_COST, IREM, LREM);
    instructions("java::negate($0)", 1, INEG, LNEG);
    instructions("java::shift_left($0, $1)", 1, ISHL, LSHL);
    instructions("java::shift_right($0, $1)", 1, ISHR, LSHR);
    instructions("java::shift_right_unsigned($0, $1)", 1, IUSHR, LUSHR);
    instructions("$0 & $1", 1, IAND, LAND);
    instructions("$0 | $1", 1, IOR, LOR);
    instructions("$0 ^ $1", 1, IXOR, LXOR);
    instructions("$0 + $1", 1, FADD, DADD);
    instructions("$0 - $1", 1, FSUB, DSUB);
    instructions("$0 * $1", 1, FMUL, DMUL);
    instructions("$0 / $1", DIVISION_COST, FDIV, DDIV);
    instructions("fmodf($0, $1)", FUNCTION_COST, FREM);
    instructions("fmod($0, $1)", FUNCTION_COST, DREM);
    instructions("-$0", 1, FNEG, DNEG);
    instructions("$0", 0, I2L, L2I);
    instructions("$0", 1, I2F, I2D, L2F, L2D, F2D, D2F);
    instructions("java::truncate<int>($0)", 1, F2I, D2I);
    instructions("java::truncate<jlong>($0)", 1, F2L, D2L);
    instructions("jbyte($0)", 0, I2B);
    instructions("jchar($0)", 0, I2C);
    instructions("short($0)", 0, I2S);
    instructions("$0 > $1 ? 1 : $0 == $1 ? 0 : -1", 0, LCMP, FCMPL, DCMPL);
    instructions("$0 < $1 ? -1 : $0 == $1 ? 0 : 1", 0, FCMPG, DCMPG);

    String[] comparisons = {"==", "!=", "<", ">=", ">", "<="};
    for (int i = 0; i < comparisons.length; i++) {
      instructions("$0 " + comparisons[i] + " 0", 1, IFEQ + i);
      instructions("$0 " + comparisons[i] + " $1", 1, IF_ICMPEQ + i);
    }
    INSTRUCTIONS.put(GOTO, new Formula("true", 0, 0, true));
    // Every reference is an input, and a loop with one that is null runs on the CPU.
    instructions("false", 0, IFNULL);
    instructions("true", 0, IFNONNULL);

    for (String math : new String[] {"Math.", "StrictMath."}) {
      for (String type : new String[] {"F", "D"}) {
        String suffix = type.equals("F") ? "f" : "";
        method(math + "abs(" + type + ")", "fabs" + suffix + "($0)", 1);
        method(math + "min(" + type.repeat(2) + ")", "java::min($0, $1)", 2);
        method(math + "max(" + type.repeat(2) + ")", "java::max($0, $1)", 2);
        method(math + "fma(" + type.repeat(3) + ")", "fma" + suffix + "($0, $1, $2)", 1);
      }
      for (String name : new String[] {"floor", "ceil", "rint"}) {
        method(math + name + "(D)", name + "($0)", 1);
      }
      method(math + "sqrt(D)", "sqrt($0)", DIVISION_COST);
      method(math + "IEEEremainder(DD)", "remainder($0, $1)", FUNCTION_COST);
    }
    method("Float.floatToRawIntBits(F)", "__float_as_int($0)", 1);
    method("Float.intBitsToFloat(I)", "__int_as_float($0)", 1);
    method("Double.doubleToRawLongBits(D)", "__double_as_longlong($0)", 1);
    method("Double.longBitsToDouble(J)", "__longlong_as_double($0)", 1);
    method("Integer.bitCount(I)", "__popc($0)", 1);
    method("Long.bitCount(J)", "__popcll($0)", 1);
    method("Integer.numberOfLeadingZeros(I)", "__clz($0)", 1);
    method("Long.numberOfLeadingZeros(J)", "__clzll($0)", 1);

    for (String name :
        "sin cos tan asin acos atan sinh cosh tanh exp expm1 log log1p cbrt".split(" ")) {
      inexact(name + "(D)", name + "($0)");
    }
    inexact("log10(D)", "java::log10($0)");
    inexact("pow(DD)", "java::pow($0, $1)");
    inexact("atan2(DD)", "atan2($0, $1)");
    inexact("hypot(DD)", "hypot($0, $1)");
  }

  /** Returns null if there is none. That of a jump is its condition. */
  static Formula of(int opcode) {
    return INSTRUCTIONS.get(opcode);
  }

  /** Returns null if there is none. */
  static Formula of(MethodInsnNode call) {
    String parameters = call.desc.substring(0, call.desc.indexOf(')') + 1);
    return METHODS.get(call.owner + "." + call.name + parameters);
  }

  private static void instructions(String pattern, int cost, int... opcodes) {
    for (int opcode : opcodes) {
      INSTRUCTIONS.put(opcode, new Formula(pattern, pattern.contains("$1") ? 2 : 1, cost, true));
    }
  }

  private static void method(String signature, String pattern, int cost) {
    METHODS.put("java/lang/" + signature, new Formula(pattern, arity(signature), cost, true));
  }

  private static void inexact(String signature, String pattern) {
    METHODS.put(
        "java/lang/Math." + signature,
        new Formula(pattern, arity(signature), FUNCTION_COST, false));
  }

  private static int arity(String signature) {
    return Type.getArgumentCount(signature.substring(signature.indexOf('(')) + "V");
  }
}
