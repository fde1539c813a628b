package io.upsweep.lambda;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.upsweep.Device;
import io.upsweep.DeviceGroup;
import io.upsweep.HostArray;
import io.upsweep.IntArray;
import io.upsweep.PartitionedArray;
import io.upsweep.ReplicatedArray;
import io.upsweep.Type;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class GroupLoopsTest {
  private static final int COUNT = 10_000;

  private final Device best = Device.best();
  private final Device cpu = Device.cpu();
  private final DeviceGroup group =
      DeviceGroup.weighted(List.of(best, cpu, best, best), 3, 2, 0, 4);

  @AfterEach
  void closeDevices() {
    best.close();
    cpu.close();
  }

  @Test
  void runsEachIndexOnceOnHeapArrays() {
    int[] straight = new int[COUNT];
    int[] mirrored = new int[COUNT];
    Parallel.on(group)
        .forEach(
            7,
            COUNT,
            i -> {
              straight[i] += i;
              mirrored[COUNT - 1 - i] += i;
            });
    int[] expected = IntStream.range(0, COUNT).map(i -> i < 7 ? 0 : i).toArray();
    assertArrayEquals(expected, straight);
    assertArrayEquals(
        IntStream.range(0, COUNT).map(i -> expected[COUNT - 1 - i]).toArray(), mirrored);
    for (int member : new int[] {0, 3}) {
      assertEquals(best.isGpu(), group.members().get(member).counters().launches() > 0);
    }
  }

  @Test
  void splitsAGridWithinARow() {
    int[] cells = new int[37 * 101];
    Parallel.on(group).forEach(37, 101, (row, column) -> cells[row * 101 + column] += row - column);
    assertArrayEquals(
        IntStream.range(0, cells.length).map(i -> i / 101 - i % 101).toArray(), cells);
  }

  @Test
  void givesEachMemberItsShare() {
    PartitionedArray x = group.partitioned(Type.INT, COUNT);
    ReplicatedArray table = group.replicate(HostArray.of(new int[] {5, 6, 7}));
    Parallel.on(group)
        .forEachShare(
            x,
            member -> {
              IntArray share = (IntArray) x.share(member);
              IntArray copy = (IntArray) table.on(member);
              long first = x.starts()[member];
              return i -> share.set(i, copy.get((first + i) % 3));
            });
    int[] result = new int[COUNT];
    x.copyTo(HostArray.of(result));
    assertArrayEquals(IntStream.range(0, COUNT).map(i -> 5 + i % 3).toArray(), result);
  }

  @Test
  void throwsForTheLowestFailingIndex() {
    int[] tooShort = new int[COUNT / 2];
    Exception failure =
        assertThrows(
            ArrayIndexOutOfBoundsException.class,
            () -> Parallel.on(group).forEach(COUNT, i -> tooShort[i] = 1));
    assertTrue(failure.getMessage().startsWith("Index 5000 "), failure.getMessage());
    assertEquals(COUNT / 2, IntStream.of(tooShort).sum());
  }
}
