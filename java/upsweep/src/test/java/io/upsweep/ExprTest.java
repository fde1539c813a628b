package io.upsweep;

import static io.upsweep.Fixtures.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigDecimal;
import java.util.SplittableRandom;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;

/** Java's own operators are the oracle, on every pair of some awkward values. */
class ExprTest {
  private static final long[] WHOLE = {
    0, 1, -1, 7, -13, 46_341, Integer.MAX_VALUE, Integer.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE
  };
  private static final double[] REAL = {
    0.0,
    -0.0,
    0.1,
    -2.5,
    300.7,
    3e9,
    -1e19,
    1e300,
    Float.MIN_VALUE,
    Double.MIN_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NaN
  };

  /** Checks a formula on longs, and on the same values cast to ints. */
  private static void whole(
      Device device, BinaryOperator<Expr> formula, LongBinaryOperator onLongs, IntOperator onInts) {
    int n = WHOLE.length;
    long[] a = IntStream.range(0, n * n).mapToLong(i -> WHOLE[i / n]).toArray();
    long[] b = IntStream.range(0, n * n).mapToLong(i -> WHOLE[i % n]).toArray();
    Expr x = device.copyOf(a);
    Expr y = device.copyOf(b);
    LongArray result = device.longs(a.length);
    result.assign(formula.apply(x, y));
    assertArrayEquals(
        IntStream.range(0, n * n).mapToLong(i -> onLongs.applyAsLong(a[i], b[i])).toArray(),
        result.toArray());
    result.assign(formula.apply(x.as(Type.INT), y.as(Type.INT)));
    assertArrayEquals(
        IntStream.range(0, n * n).mapToLong(i -> onInts.apply((int) a[i], (int) b[i])).toArray(),
        result.toArray());
  }

  /** Checks a formula on doubles, and on the same values cast to floats. */
  private static void real(
      Device device,
      BinaryOperator<Expr> formula,
      DoubleBinaryOperator onDoubles,
      FloatOperator onFloats) {
    int n = REAL.length;
    double[] a = IntStream.range(0, n * n).mapToDouble(i -> REAL[i / n]).toArray();
    double[] b = IntStream.range(0, n * n).mapToDouble(i -> REAL[i % n]).toArray();
    Expr x = device.copyOf(a);
    Expr y = device.copyOf(b);
    DoubleArray result = device.doubles(a.length);
    result.assign(formula.apply(x, y));
    assertArrayEquals(
        IntStream.range(0, n * n).mapToDouble(i -> onDoubles.applyAsDouble(a[i], b[i])).toArray(),
        result.toArray());
    result.assign(formula.apply(x.as(Type.FLOAT), y.as(Type.FLOAT)));
    assertArrayEquals(
        IntStream.range(0, n * n)
            .mapToDouble(i -> onFloats.apply((float) a[i], (float) b[i]))
            .toArray(),
        result.toArray());
  }

  private interface IntOperator {
    long apply(int a, int b);
  }

  private interface FloatOperator {
    double apply(float a, float b);
  }

  /** One bit for each comparison. */
  private static Expr comparisons(Expr a, Expr b) {
    Expr[] all = {
      a.lessThan(b), a.atMost(b), a.greaterThan(b), a.atLeast(b), a.equalTo(b), a.notEqualTo(b)
    };
    return IntStream.range(0, all.length).mapToObj(i -> all[i].shiftLeft(i)).reduce(Expr::or).get();
  }

  private static int bits(boolean... all) {
    return IntStream.range(0, all.length).map(i -> all[i] ? 1 << i : 0).sum();
  }

  @OnEveryDevice
  void reductionMayReplaceScalarThatItReads(Device device) {
    LongArray total = device.copyOf(new long[] {3});
    device.reduce(total.withLength(1_000_003), total, Op.SUM);
    assertEquals(3_000_009, total.get(0));
  }

  @OnEveryDevice
  void valueOnAnEdgeIsInTheBinAbove(Device device) {
    for (Type type : new Type[] {Type.INT, Type.FLOAT, Type.DOUBLE}) {
      for (int perBin = 1; perBin < 110; perBin++) {
        IntArray counts = device.ints(3);
        device.histogram(Expr.index().as(type).withLength(3L * perBin), 0, 3 * perBin, counts);
        assertArrayEquals(new int[] {perBin, perBin, perBin}, counts.toArray());
      }
    }
  }

  @OnEveryDevice
  void integersFollowJava(Device device) {
    whole(
        device,
        (a, b) -> a.times(b).plus(a).minus(b),
        (a, b) -> a * b + a - b,
        (a, b) -> a * b + a - b);
    whole(
        device,
        (a, b) -> Expr.where(b, a.dividedBy(b), 0),
        (a, b) -> b != 0 ? a / b : 0,
        (a, b) -> b != 0 ? a / b : 0);
    whole(
        device,
        (a, b) -> Expr.where(b, a.remainder(b), 0),
        (a, b) -> b != 0 ? a % b : 0,
        (a, b) -> b != 0 ? a % b : 0);
    whole(
        device,
        (a, b) -> a.min(b).abs().xor(a.max(b).negate()),
        (a, b) -> Math.abs(Math.min(a, b)) ^ -Math.max(a, b),
        (a, b) -> Math.abs(Math.min(a, b)) ^ -Math.max(a, b));
    whole(
        device,
        (a, b) -> a.shiftLeft(33).or(a.shiftRight(-2).and(b.unsignedShiftRight(5))),
        (a, b) -> a << 33 | a >> -2 & b >>> 5,
        (a, b) -> a << 33 | a >> -2 & b >>> 5);
    whole(
        device,
        ExprTest::comparisons,
        (a, b) -> bits(a < b, a <= b, a > b, a >= b, a == b, a != b),
        (a, b) -> bits(a < b, a <= b, a > b, a >= b, a == b, a != b));
    whole(
        device,
        (a, b) -> a.times(0.75f).plus(b.as(Type.SHORT).times(1.5)),
        (a, b) -> (long) (a * 0.75f + (short) b * 1.5),
        (a, b) -> (long) (a * 0.75f + (short) b * 1.5));
  }

  @OnEveryDevice
  void floatsFollowJava(Device device) {
    real(device, (a, b) -> a.times(b).plus(a), (a, b) -> a * b + a, (a, b) -> a * b + a);
    real(
        device,
        (a, b) -> a.negate().minus(b.abs()),
        (a, b) -> -a - Math.abs(b),
        (a, b) -> -a - Math.abs(b));
    real(
        device,
        (a, b) -> a.dividedBy(b.sqrt()),
        (a, b) -> a / Math.sqrt(b),
        (a, b) -> a / (float) Math.sqrt(b));
    real(device, Expr::min, Math::min, Math::min);
    real(device, Expr::max, Math::max, Math::max);
    real(
        device,
        ExprTest::comparisons,
        (a, b) -> bits(a < b, a <= b, a > b, a >= b, a == b, a != b),
        (a, b) -> bits(a < b, a <= b, a > b, a >= b, a == b, a != b));
    real(
        device,
        (a, b) -> a.as(Type.INT).xor(b.as(Type.LONG)).xor(a.as(Type.BYTE)),
        (a, b) -> (int) a ^ (long) b ^ (byte) a,
        (a, b) -> (int) a ^ (long) b ^ (byte) a);
  }

  @OnEveryDevice
  void uniformNumbersAreSplittableRandoms(Device device) {
    DoubleArray doubles = device.doubles(3000);
    doubles.assign(Expr.uniform(Type.DOUBLE, -5));
    assertArrayEquals(new SplittableRandom(-5).doubles(3000).toArray(), doubles.toArray());
    LongArray longs = device.longs(3000);
    longs.assign(Expr.uniform(Type.LONG, device.copyOf(new int[] {9})));
    assertArrayEquals(new SplittableRandom(9).longs(3000).toArray(), longs.toArray());
    doubles.assign(Expr.uniform(Type.FLOAT, 9));
    assertEquals((longs.get(2999) >>> 40) * 0x1p-24, doubles.get(2999));
    Expr normal = Expr.normal(1).withLength(1_000_000);
    assertEquals(0, device.reduce(normal, Op.SUM).doubleValue() / 1e6, 0.005);
    assertEquals(1, device.norm(normal) / 1e3, 0.005);
  }

  @OnEveryDevice
  void everyCallReachesItsPrimitive(Device device) {
    IntArray x = device.copyOf(new int[] {2, 0, 1});
    IntArray y = device.ints(3);
    IntArray z = device.ints(3);
    assertEquals(3L, device.reduce(x.as(Type.LONG), Op.SUM));
    assertEquals(1, device.reduce(x.not(), Op.SUM));
    assertEquals(2, device.dot(x, Expr.index()));
    assertEquals(3, device.expand(x, y, z));
    assertArrayEquals(new int[] {0, 0, 2}, y.toArray());
    assertArrayEquals(new int[] {0, 1, 0}, z.toArray());
    device.scatter(Expr.index().plus(1), x, z);
    assertArrayEquals(new int[] {2, 3, 1}, z.toArray());
    device.scatter(x, y, z, Op.SUM);
    assertArrayEquals(new int[] {4, 3, 2}, z.toArray());
    device.histogram(y, 0, 3, z);
    assertArrayEquals(new int[] {2, 0, 1}, z.toArray());
    assertEquals(2, device.select(Expr.index().times(5), x, z));
    assertArrayEquals(new int[] {0, 10, 1}, z.toArray());
    assertEquals(3, device.ranges(x, Expr.of(2), z));
    assertArrayEquals(new int[] {0, 1, 1}, z.toArray());
    assertEquals(1, device.relax(Expr.of(4), y, device.copyOf(new long[] {1, 9, 9}), z));
    assertEquals(2, z.get(0));
    IntArray table = device.copyOf(new int[] {9, 3, 9});
    IntArray offsets = device.copyOf(new int[] {0, 1, 3});
    assertEquals(
        1, device.relaxNeighbors(Expr.of(4), Expr.of(1).withLength(1), offsets, x, table, z));
    assertArrayEquals(new int[] {4, 3, 9}, table.toArray());
    assertEquals(0, z.get(0));
    assertEquals(1, device.argmin(x));
    assertEquals(0, device.argmax(x));

    device.equalRange(y, x, table, z);
    assertArrayEquals(new int[] {2, 0, 2}, table.toArray());
    assertArrayEquals(new int[] {3, 2, 2}, z.toArray());
    device.lowerBound(y, x, z);
    assertArrayEquals(new int[] {2, 0, 2}, z.toArray());
    device.upperBound(y, x, z);
    assertArrayEquals(new int[] {3, 2, 2}, z.toArray());
    IntArray keys = device.ints(5);
    IntArray values = device.ints(5);
    device.merge(y, x.slice(1, 3), keys);
    assertArrayEquals(new int[] {0, 0, 0, 1, 2}, keys.toArray());
    device.merge(y, x, x.slice(1, 3), z.slice(0, 2), keys, values);
    assertArrayEquals(new int[] {2, 0, 3, 2, 1}, values.toArray());
  }

  @OnEveryDevice
  void misuseIsRefused(Device device) {
    IntArray x = device.ints(3);
    IntArray closed = device.ints(3);
    Expr stale = closed.plus(1);
    closed.close();
    assertFails(IllegalStateException.class, "values: is closed", () -> x.assign(stale));
    assertFails(NullPointerException.class, "other", () -> x.plus((Expr) null));
    assertFails(IllegalArgumentException.class, "BigDecimal", () -> x.plus(BigDecimal.ONE));
    assertFails(IllegalArgumentException.class, "integers", () -> x.assign(x.and(0.5)));
    assertFails(BadIndexException.class, "zero", () -> device.reduce(x.dividedBy(x), Op.SUM));
    Expr wide = x;
    for (int i = 0; i < 200; i++) {
      wide = wide.plus(wide).dividedBy(3);
    }
    Expr tooLarge = wide;
    assertFails(IllegalArgumentException.class, "too large", () -> x.assign(tooLarge));
  }
}
