package io.upsweep.spark;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.ExternalClusterManager;
import org.apache.spark.scheduler.SchedulerBackend;
import org.apache.spark.scheduler.TaskScheduler;
import org.apache.spark.scheduler.TaskSchedulerImpl;
import org.apache.spark.scheduler.cluster.CoarseGrainedSchedulerBackend;
import org.apache.spark.sql.SparkSession;

/**
 * Spark's own scheduler and executor processes, started by hand. Its local-cluster mode would need
 * an installed Spark, and opens web pages for its master and workers.
 */
public final class LoopbackCluster implements ExternalClusterManager {
  private static final String MASTER = "loopback";
  private static final String HOST = "127.0.0.1";

  static SparkSession startDriver() {
    return SparkSession.builder()
        .master(MASTER)
        .appName("tests")
        .config("spark.ui.enabled", false)
        .config("spark.driver.host", HOST)
        .config("spark.driver.bindAddress", HOST)
        .config("spark.default.parallelism", 3)
        .config("spark.locality.wait", 0)
        .config("spark.task.maxFailures", 2)
        .getOrCreate();
  }

  /** The process ends when the driver does. */
  static Process startExecutor(SparkSession spark, int id) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(List.of("-Xmx1g", "-cp", System.getProperty("java.class.path")));
    command.add("org.apache.spark.executor.CoarseGrainedExecutorBackend");
    String port = spark.conf().get("spark.driver.port");
    command.addAll(List.of("--driver-url", "spark://CoarseGrainedScheduler@" + HOST + ":" + port));
    command.addAll(List.of("--hostname", HOST, "--bind-address", HOST, "--cores", "1"));
    command.addAll(
        List.of("--executor-id", "" + id, "--app-id", spark.sparkContext().applicationId()));
    return new ProcessBuilder(command)
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }

  @Override
  public boolean canCreate(String master) {
    return master.equals(MASTER);
  }

  @Override
  public TaskScheduler createTaskScheduler(SparkContext context, String master) {
    return new TaskSchedulerImpl(context);
  }

  @Override
  public SchedulerBackend createSchedulerBackend(
      SparkContext context, String master, TaskScheduler scheduler) {
    return new CoarseGrainedSchedulerBackend((TaskSchedulerImpl) scheduler, context.env().rpcEnv());
  }

  @Override
  public void initialize(TaskScheduler scheduler, SchedulerBackend backend) {
    ((TaskSchedulerImpl) scheduler).initialize(backend);
  }
}
