package io.upsweep.bench;

import static io.upsweep.bench.Group.Place.CPU;
import static io.upsweep.bench.Group.Place.GPU;
import static io.upsweep.bench.Group.Place.HEAP;

import java.util.List;
import java.util.Optional;

/**
 * Cases that share a target.
 *
 * @param target the geometric mean of their ratios that they aim at
 * @param title what they measure, for people
 */
record Group(String name, double target, Place place, String title, String peer) {
  static final List<Group> ALL =
      List.of(
          new Group("sort-keys-32", 2.0, GPU, "Sort, 4-byte keys", "CUB radix sort"),
          new Group("sort-keys-64", 3.0, GPU, "Sort, 8-byte keys", "CUB radix sort"),
          new Group("sort-pairs-32", 1.4, GPU, "Sort, 4-byte keys with values", "CUB radix sort"),
          new Group("sort-pairs-64", 2.0, GPU, "Sort, 8-byte keys with values", "CUB radix sort"),
          new Group("sort-small", 2.5, GPU, "Sort, short arrays", "CUB radix sort"),
          new Group("segmented-sort", 3.0, GPU, "Segmented sort", "CUB segmented sorts"),
          new Group("top-k", 12, GPU, "Top-k", "CUB radix sort of all"),
          new Group("scan-large", 1.15, GPU, "Scan, long arrays", "CUB scan"),
          new Group("scan-small", 1.3, GPU, "Scan, short arrays", "CUB scan"),
          new Group("scan-segmented", 1.4, GPU, "Segmented scan", "CUB scan by key"),
          new Group("segmented-reduce", 4.0, GPU, "Segmented reduce", "CUB segmented reduce"),
          new Group("compact", 1.15, GPU, "Compact", "CUB select"),
          new Group("spmv", 1.6, GPU, "SpMV", "cuSPARSE CSR"),
          new Group("spmv-few-values", 2.5, GPU, "SpMV, few distinct values", "cuSPARSE CSR"),
          new Group("jobs", 2.0, GPU, "Whole jobs from Java", "C++ on Thrust, cuSPARSE"),
          new Group("lambda", 1.0, GPU, "Java lambdas", "hand-written CUDA"),
          new Group("heap-sort", 3.5, HEAP, "Sort, long arrays", "pageable copies and CUB"),
          new Group("heap-sort-jdk", 10, HEAP, "Sort, long arrays", "Arrays.parallelSort"),
          new Group("heap-any-size", 2.0, HEAP, "Sort, any length", "the JDK's fastest sort"),
          new Group("heap-scan", 5.0, HEAP, "Scan (takes the CPU)", "pageable copies and CUB"),
          new Group(
              "streamed-sort", 3.0, HEAP, "Sort of 8 GiB through 1 GiB", "Upsweep on the CPU"),
          new Group("cpu-sort", 3.0, CPU, "Sort", "Arrays.parallelSort"),
          new Group("cpu-scan-spmv", 1.5, CPU, "Scan and SpMV", "the faster Java loop"));

  /** Where the data is. */
  enum Place {
    GPU("Data on the GPU"),
    HEAP("Host data, copies counted"),
    CPU("Without a GPU");

    final String title;

    Place(String title) {
      this.title = title;
    }
  }

  /** Empty for the cases that have no target of their own. */
  static Optional<Group> named(String name) {
    return ALL.stream().filter(group -> group.name.equals(name)).findAny();
  }
}
