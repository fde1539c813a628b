package io.upsweep.lambda;

import io.upsweep.Device;
import io.upsweep.DeviceArray;
import io.upsweep.PartlyWrittenException;
import io.upsweep.Scope;
import io.upsweep.UpsweepException;
import io.upsweep.lambda.Workspace.Outcome;
import io.upsweep.lambda.translate.Input;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** A program with the values that its inputs have at one call, ready to run once on a GPU. */
final class GpuRun {
  private final Program program;
  private final List<Input> inputs;
  private final Object[] values;
  private final Map<Object, HeapCopy> heapCopies = new IdentityHashMap<>(4);
  private boolean usesNull;
  private boolean hasLaunched;

  /** Reads the fields. {@code from} and {@code to} are the range of the loop's index. */
  GpuRun(Program program, Object[] captured, long from, long to) {
    this.program = program;
    this.inputs = program.translation.inputs();
    this.values = new Object[inputs.size()];
    for (int i = 0; i < values.length; i++) {
      Input input = inputs.get(i);
      Object value = input.read(captured);
      values[i] = value;
      if (value == null) {
        usesNull = true;
      } else if (input.isHeapArray()) {
        heapCopies.computeIfAbsent(value, array -> new HeapCopy(array, from, to)).addName(input);
      }
    }
  }

  /** If so, only the JVM can tell whether and where the loop throws. */
  boolean usesNull() {
    return usesNull;
  }

  /** If so, device arrays may have changed. */
  boolean hasLaunched() {
    return hasLaunched;
  }

  List<DeviceArray> deviceArrays() {
    List<DeviceArray> arrays = new ArrayList<>();
    for (Object value : values) {
      if (value instanceof DeviceArray array) {
        arrays.add(array);
      }
    }
    return arrays;
  }

  long bytesMoved() {
    long bytes = 0;
    for (HeapCopy copy : heapCopies.values()) {
      bytes += copy.bytesMoved();
    }
    return bytes;
  }

  /** Returns whether the heap arrays alone do not prove the iterations independent. */
  boolean mayShareElements() {
    return heapCopies.values().stream().anyMatch(HeapCopy::mayBeShared);
  }

  /** With {@code allOrNothing}, a loop that fails leaves the heap as it was. */
  Outcome run(Device device, boolean allOrNothing, List<Launch> launches) {
    if (heapCopies.isEmpty()) {
      return launch(device, launches);
    }
    Scope copies = device.scope();
    try (copies) {
      for (HeapCopy copy : heapCopies.values()) {
        copy.copyTo(device);
      }
      Outcome outcome = launch(device, launches);
      if (outcome.failure() == null || !allOrNothing) {
        copyBack();
      }
      return outcome;
    }
  }

  private Outcome launch(Device device, List<Launch> launches) {
    List<Object> arguments = new ArrayList<>(2 * values.length);
    for (int i = 0; i < values.length; i++) {
      if (inputs.get(i).isScalar()) {
        arguments.add(values[i]);
      } else if (inputs.get(i).isHeapArray()) {
        heapCopies.get(values[i]).addArguments(arguments);
      } else if (inputs.get(i).isDeviceArray()) {
        arguments.add(values[i]);
        arguments.add(((DeviceArray) values[i]).length());
      }
    }
    Workspace workspace = Workspace.of(device);
    hasLaunched = true;
    return workspace.run(program, launches, arguments);
  }

  private void copyBack() {
    for (HeapCopy copy : heapCopies.values()) {
      copy.prepareCopyBack();
    }
    try {
      for (HeapCopy copy : heapCopies.values()) {
        copy.copyBack();
      }
    } catch (UpsweepException failure) {
      throw new PartlyWrittenException(
          "only a part of a loop's results reached the heap: " + failure.getMessage());
    }
  }
}
