package io.upsweep.lambda;

import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Writes random Java methods from a seed. In a pattern, I, L, F, D and Z after a # stand for an
 * expression of that type, i, l, f and d for a variable, N and n for those of any one number type,
 * and S for statements.
 */
final class RandomSource {
  static final String PARAMETERS = "int i0, long l0, float f0, double d0, int[] table";

  private static final Pattern HOLE = Pattern.compile("#(.)");

  private static final Map<Character, List<String>> CONSTANTS =
      Map.of(
          'I',
              split(
                  "0; 1; (-1); 2; 7; 31; 32; 33; 64; 255; 46341; (-32769); Integer.MIN_VALUE;"
                      + " Integer.MAX_VALUE"),
          'L',
              split(
                  "0L; 1L; (-1L); 63L; 16777217L; 0x123456789abcdefL; Long.MIN_VALUE;"
                      + " Long.MAX_VALUE"),
          'F',
              split(
                  "0f; (-0f); 1f; 2f; 0.1f; (-2.5f); 0x1p31f; Float.NaN; Float.MIN_VALUE;"
                      + " Float.MAX_VALUE"),
          'D',
              split(
                  "0d; (-0d); 1d; 0.1; 0.5; (-3.5); 0x1p63; Double.NaN; Double.MIN_VALUE; (1 /"
                      + " 0d)"));

  private static final String NUMBERS =
      "(#N + #N); (#N - #N); (#N * #N); (#N * #N + #N); (-#N); (#Z ? #N : #N); Math.abs(#N);"
          + " Math.min(#N, #N); Math.max(#N, #N); (#n = #N); (#n += #N); (#n *= #D); (#n++);"
          + " (--#n); ";

  private static final String INTEGERS =
      NUMBERS
          + "(#N & #N); (#N | #N); (#N ^ #N); (~#N); (#N << #I); (#N >> #I); (#N >>> #L); (#N / (#N"
          + " | 1)); (#N % (#N | 1)); Math.floorMod(#N, #N | 1); Math.floorDiv(#N, #N | 1); ";

  private static final String FLOATS =
      NUMBERS
          + "(#N / #N); (#N % #N); Math.signum(#N); Math.fma(#N, #N, #N); Math.nextUp(#N);"
          + " Math.ulp(#N); ";

  private static final Map<Character, List<String>> EXPRESSIONS =
      Map.of(
          'I',
              split(
                  INTEGERS
                      + "((int) #L); ((int) #F); ((int) #D); (+(byte) #I); (+(short) #D); (+(char)"
                      + " #I); Math.round(#F); Integer.bitCount(#I); Long.numberOfLeadingZeros(#L);"
                      + " Integer.numberOfTrailingZeros(#I); Integer.rotateLeft(#I, #I);"
                      + " Integer.reverse(#I); Float.compare(#F, #F); Long.compareUnsigned(#L, #L);"
                      + " Float.floatToIntBits(#F); table[#I & 15]; Math.getExponent(#D)"),
          'L',
              split(
                  INTEGERS
                      + "((long) #I); ((long) #F); ((long) #D); Math.round(#D);"
                      + " Math.multiplyHigh(#L, #L); Long.highestOneBit(#L);"
                      + " Double.doubleToLongBits(#D)"),
          'F', split(FLOATS + "((float) #I); ((float) #L); ((float) #D); ((float) Math.sqrt(#F))"),
          'D',
              split(
                  FLOATS
                      + "((double) #I); ((double) #L); ((double) #F); Math.sqrt(#D);"
                      + " Math.floor(#D); Math.ceil(#D); Math.rint(#D); Math.toRadians(#D);"
                      + " Math.IEEEremainder(#D, #D)"),
          'Z',
              split(
                  "(#N < #N); (#N <= #N); (#N > #N); (#N >= #N); (#N == #N); (#N != #N); (#I > 0);"
                      + " (!#Z); (#Z && #Z); (#Z || #Z); (#Z ^ #Z); Double.isNaN(#D);"
                      + " Float.isFinite(#F)"));

  private static final List<String> STATEMENTS =
      List.of(
          "#n = #N;",
          "#n -= #N;",
          "#n = #n = #N;",
          "if (#Z) {\n#S}",
          "if (#Z) {\n#S} else {\n#S}",
          "if (#Z) return #L;",
          "switch (#I & 3) {\ncase 0: #S case 1: #S break; case 2: #S default: #S}",
          "switch (#I) {\ncase Integer.MIN_VALUE: #S break; case 1: #S case 46341: #S}",
          "#l += switch (#I % 3) { case 0 -> #L; case -1, 1 -> #L; default -> #L; };");

  private static final List<String> FAULTS =
      List.of(
          "#i += 100 / ((i0 ^ #I) % 23);",
          "#l ^= l0 % ((l0 + #L) % 19);",
          "#i += table[(i0 + #I) % 17];",
          "#i = Math.addExact(i0 >> 1, #I);",
          "if (i0 % 29 == 3 && #Z) throw new IllegalStateException(\"no\");");

  private static final List<String> LOOPS =
      List.of(
          "for (int @ = #I & 7; @ > 0; @--) {\n#S if (#Z) continue;\n#i += @;\n#S}",
          "for (long @ = 0; @ < 5; @++) {\n#S if (#Z) break;\n#S}",
          "{ int @ = 0; do {\n#S} while (++@ < 4 && #Z); }",
          "{ int @ = 0; @out: while (@++ < 3) for (int @e : table) { #i += @e; if (#Z) continue"
              + " @out; } }");

  private final SplittableRandom random;
  private final boolean isSmall;
  private int methods;
  private int counters;

  /** Small methods have no loop, and so run in batches. */
  RandomSource(long seed, boolean isSmall) {
    this.random = new SplittableRandom(seed);
    this.isSmall = isSmall;
  }

  /** Returns the next of the methods m0, m1 and so on, whose result depends on every variable. */
  String method() {
    StringBuilder text = new StringBuilder("static long m" + methods + "(" + PARAMETERS + ") {\n");
    text.append("int i1 = 3; long l1 = i0; float f1 = 1.5f; double d1 = f0;\n");
    for (int i = 0; i < (isSmall ? 2 : 5); i++) {
      text.append(statement(isSmall ? 1 : 2));
    }
    if (random.nextInt(3) == 0) {
      text.append(fill(pick(FAULTS), 'I', 1) + "\n");
    }
    if (methods >= 4 && random.nextBoolean()) {
      text.append(fill("l1 += m" + random.nextInt(4) + "(#I, #L, #F, #D, table);\n", 'I', 1));
    }
    methods++;
    return text
        + "return (i0 * 31L + i1) * 31 + l0 * 7 + l1 + Float.floatToIntBits(f0) * 5L"
        + " + Float.floatToIntBits(f1) * 3L + Double.doubleToLongBits(d0) * 11"
        + " + Double.doubleToLongBits(d1);\n}\n";
  }

  private String statement(int depth) {
    if (depth > 0 && !isSmall && random.nextInt(4) == 0) {
      return fill(pick(LOOPS).replace("@", "k" + counters++), numberType(), depth) + "\n";
    }
    return fill(pick(depth > 0 ? STATEMENTS : STATEMENTS.subList(0, 3)), numberType(), depth)
        + "\n";
  }

  private String expression(char type, int depth) {
    if (type == 'Z') {
      return fill(
          pick(EXPRESSIONS.get(type).subList(0, depth > 0 ? 13 : 7)), numberType(), depth - 1);
    } else if (depth < 0) {
      return random.nextInt(4) == 0 ? pick(CONSTANTS.get(type)) : variable(type);
    }
    return fill(pick(EXPRESSIONS.get(type)), type, depth - 1);
  }

  private String fill(String pattern, char number, int depth) {
    return HOLE.matcher(pattern)
        .replaceAll(hole -> Matcher.quoteReplacement(part(hole.group(1).charAt(0), number, depth)));
  }

  private String part(char hole, char number, int depth) {
    return switch (hole) {
      case 'S' -> statement(depth - 1);
      case 'N' -> expression(number, depth);
      case 'n' -> variable(number);
      default -> Character.isLowerCase(hole) ? variable(hole) : expression(hole, depth);
    };
  }

  private String variable(char type) {
    return Character.toLowerCase(type) + Integer.toString(random.nextInt(2));
  }

  private char numberType() {
    return "ILFD".charAt(random.nextInt(4));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<String> split(String choices) {
    return List.of(choices.split("; "));
  }
}
