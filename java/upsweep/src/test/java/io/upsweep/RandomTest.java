package io.upsweep;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

class RandomTest {
  @OnEveryDevice
  void givesTheStreamOfCudpp(Device device) {
    IntArray output = device.ints(1025);
    device.randomMd5(9999, output);
    assertArrayEquals(
        new int[] {0xb19519ed, 0x1bd6ba6a, 0x77e114e8, 0x6075213c}, output.slice(0, 4).toArray());
    assertEquals(0xff02b6ce, output.get(1024));
  }
}
