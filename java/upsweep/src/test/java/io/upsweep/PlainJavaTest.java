package io.upsweep;

import static io.upsweep.Fixtures.assertSameBits;
import static io.upsweep.Fixtures.copy;
import static io.upsweep.Fixtures.randomBits;
import static io.upsweep.Fixtures.scannable;
import static io.upsweep.Fixtures.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** The one-liners' way without natives, at lengths that it gets only where they cannot load. */
class PlainJavaTest {
  @OnEveryDevice
  void ordersNansAndZerosAsTheNativesDo(Device device) {
    SplittableRandom random = new SplittableRandom(1);
    for (int length : new int[] {10, 5000}) {
      float[] floats = new float[length];
      double[] doubles = new double[length];
      for (int i = 0; i < length; i++) {
        // A sign, an exponent of all ones or none, and a few bits at each end of the fraction.
        long bits = random.nextLong();
        boolean special = random.nextInt(4) > 0;
        floats[i] = Float.intBitsToFloat((int) bits & 0x80400003 | (special ? 0x7f800000 : 0));
        doubles[i] =
            Double.longBitsToDouble(bits & 0x8008000000000003L | (special ? 0x7ffL << 52 : 0));
      }
      for (Object keys : List.of(floats, doubles)) {
        for (Op op : List.of(Op.MIN, Op.MAX)) {
          DeviceArray expected = upload(device, keys);
          device.inclusiveScan(expected, op);
          Object scanned = copy(keys);
          PlainScan.scan(scanned, 0, length, op, false);
          assertSameBits(expected, scanned, op);
        }

        DeviceArray expectedKeys = upload(device, keys);
        IntArray expectedValues = device.copyOf(HeapArrays.indices(length));
        device.sort(expectedKeys, expectedValues);

        Object alone = copy(keys);
        int[] values = HeapArrays.indices(length);
        PlainSort.sort(alone, 0, length);
        PlainSort.sortPairs(keys, values, 0, length);
        assertSameBits(expectedKeys, alone, length);
        assertSameBits(expectedKeys, keys, length);
        assertSameBits(expectedValues, values, length);
      }
    }
  }

  @OnEveryDevice
  void sumsNegativeZerosAsTheNativesDo(Device device) {
    for (boolean exclusive : new boolean[] {false, true}) {
      double[] zeros = {-0.0, -0.0, 0.0};
      DoubleArray expected = device.copyOf(zeros);
      Scan sum = Scan.of(Type.DOUBLE, Op.SUM);
      device.cached(exclusive ? sum.exclusive() : sum).run(expected);
      PlainScan.scan(zeros, 0, zeros.length, Op.SUM, exclusive);
      assertSameBits(expected, zeros, exclusive);
    }
  }

  @Test
  void sortsPairsStably() {
    for (Type type : Type.values()) {
      Object keys = randomBits(type.primitive, 3001);
      int[] expected = Oracle.order(3001, 7, 3000, Oracle.ascending(keys));
      int[] values = HeapArrays.indices(3001);
      PlainSort.sortPairs(keys, values, 7, 3000);
      assertArrayEquals(expected, values, type::toString);
    }
  }

  @Test
  void scansEveryType() {
    for (Type type : Type.values()) {
      for (Op op : Op.values()) {
        for (boolean exclusive : new boolean[] {false, true}) {
          Object data = scannable(type, op, 300);
          Object expected = copy(data);
          Oracle.scan(expected, 1, 299, op, exclusive, false);
          PlainScan.scan(data, 1, 299, op, exclusive);
          assertSameBits(expected, data, type + " " + op);
        }
      }
    }
  }
}
