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

  /** Why only the JVM can tell what the loop does with these values, or null. */
  final String obstacle;

  final HeapCopies heap;
  private final Program program;
  private boolean hasLaunched;

  /** Reads the fields. {@code from} and {@code to} are the range of the loop's index. */
  GpuRun(Program program, Object[] captured, long from, long to) {
    Input[] inputs = program.inputs;
    HeapCopies copies = HeapCopies.NONE;
    String found =
        program.initializeClasses() ? null : "a class that the lambda uses fails to initialise";
    values = new Object[inputs.length];
    for (int i = 0; i < inputs.length && found == null; i++) {
      values[i] = inputs[i].read(captured);
      if (values[i] == null) {
        found = "something that the lambda uses is null";
      } else if (inputs[i].kind == Kind.OBJECT) {
        String method = inputs[i].overriddenBy(values[i]);
        found =
            method == null
                ? null
                : "the lambda calls " + method + " on an object that overrides it";
      } else if (inputs[i].kind == Kind.HEAP_ARRAY || inputs[i].kind == Kind.ROWS) {
        copies = copies != HeapCopies.NONE ? copies : new HeapCopies(from, to);
        copies.add(values[i], inputs[i]);
      }
    }
    this.program = program;
    this.obstacle = found;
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
