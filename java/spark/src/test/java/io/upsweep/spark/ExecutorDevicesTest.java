package io.upsweep.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.upsweep.Device;
import io.upsweep.DeviceUnavailableException;
import org.junit.jupiter.api.Test;

/** Needs none of Spark's classes, so that it also runs on a GPU host without them. */
class ExecutorDevicesTest {
  @Test
  void takesNoGpuThatWasNotAssigned() {
    assertFalse(ExecutorDevices.assigned().isGpu());
  }

  @Test
  void takesTheAssignedGpuOrFails() {
    try (Device best = Device.best()) {
      if (best.isGpu()) {
        Device assigned = ExecutorDevices.assigned("0", "99");
        assertEquals(best.name(), assigned.name());
        assertSame(assigned, ExecutorDevices.assigned("0"));
      }
    }
    for (String address : new String[] {"99", "GPU-5c1e", "-1"}) {
      Exception failure =
          assertThrows(DeviceUnavailableException.class, () -> ExecutorDevices.assigned(address));
      assertTrue(failure.getMessage().contains(address), failure.getMessage());
    }
  }
}
