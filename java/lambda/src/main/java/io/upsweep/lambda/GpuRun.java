package io.upsweep.lambda;

import io.upsweep.Device;
import io.upsweep.DeviceArray;
import io.upsweep.Scope;
import io.upsweep.lambda.translate.Input;
import io.upsweep.lambda.translate.Input.Kind;
import java.util.function.Function;

/** A program with the values that its inputs have at one call, ready to run once on a GPU. */
final class GpuRun {
  final Object[] values;

  /** If so, only the JVM can tell whether and where the loop throws. */
  final boolean usesNull;

  final HeapCopies heap;
  private final Program program;
  private boolean hasLaunched;

  /** Reads the fields. {@code from} and {@code to} are the range of the loop's index. */
  GpuRun(Program program, Object[] captured, long from, long to) {
    Input[] inputs = program.inputs;
    HeapCopies copies = HeapCopies.NONE;
    boolean anyNull = false;
    values = new Object[inputs.length];
    for (int i = 0; i < inputs.length; i++) {
      values[i] = inputs[i].read(captured);
      if (values[i] == null) {
        anyNull = true;
      } else if (inputs[i].kind == Kind.HEAP_ARRAY || inputs[i].kind == Kind.ROWS) {
        copies = copies != HeapCopies.NONE ? copies : new HeapCopies(from, to);
        copies.add(values[i], inputs[i]);
      }
    }
    this.program = program;
    this.usesNull = anyNull;
    this.heap = copies;
  }

  /** If so, device arrays may have changed. */
  boolean hasLaunched() {
    return hasLaunched;
  }

  /** With {@code allOrNothing}, a loop that fails leaves the heap as it was. */
  Outcome run(Device device, boolean allOrNothing, Launch[] launches) {
    Workspace workspace = Workspace.of(device);
    return heap == HeapCopies.NONE
        ? workspace.run(program, launches, arguments())
        : runWith(device, allOrNothing, inputs -> workspace.run(program, launches, inputs));
  }

  /** {@code kernels} takes the arguments for the lambda's inputs. */
  Outcome runWith(Device device, boolean allOrNothing, Function<Object[], Outcome> kernels) {
    Scope copies = device.scope();
    try (copies) {
      heap.copyTo(device);
      Outcome outcome = kernels.apply(arguments());
      if (outcome.failure() == null || !allOrNothing) {
        heap.copyBack();
      }
      return outcome;
    }
  }

  private Object[] arguments() {
    Object[] arguments = new Object[program.parameters];
    int next = 0;
    for (int i = 0; i < values.length; i++) {
      Kind kind = program.inputs[i].kind;
      if (kind == Kind.SCALAR) {
        arguments[next] = values[i];
      } else if (kind == Kind.DEVICE_ARRAY) {
        arguments[next] = values[i];
        arguments[next + 1] = ((DeviceArray) values[i]).length();
      } else if (kind != Kind.OBJECT) {
        System.arraycopy(heap.argumentsFor(values[i]), 0, arguments, next, kind.parameters);
      }
      next += kind.parameters;
    }
    hasLaunched = true;
    return arguments;
  }
}
