package io.upsweep.spark;

import io.upsweep.Device;
import java.util.Iterator;
import java.util.function.Function;
import org.apache.spark.TaskContext;
import org.apache.spark.resource.ResourceInformation;

/** What code that runs inside a Spark task needs. */
final class Tasks {
  private Tasks() {}

  /** Returns the device that Spark assigned, and keeps CPU work to the task's cores. */
  @SuppressWarnings("deprecation") // Spark before 4.3 has only cpus().
  static Device device() {
    TaskContext task = TaskContext.get();
    Device.setMaxThreads(task.cpus());
    ResourceInformation gpus = task.resourcesJMap().get("gpu");
    return gpus == null ? ExecutorDevices.assigned() : ExecutorDevices.assigned(gpus.addresses());
  }

  /** Runs {@code work} on a stream of its own, and frees what it made there. */
  static <T> T onDevice(Function<Device, T> work) {
    try (Device fork = device().fork()) {
      return work.apply(fork);
    }
  }

  /** Maps each element only when it is asked for, so that a task holds one chunk at a time. */
  static <T, R> Iterator<R> map(Iterator<T> source, Function<T, R> function) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return source.hasNext();
      }

      @Override
      public R next() {
        return function.apply(source.next());
      }
    };
  }
}
