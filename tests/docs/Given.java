import io.upsweep.ByteArray;
import io.upsweep.Device;
import io.upsweep.DeviceGroup;
import io.upsweep.DoubleArray;
import io.upsweep.FloatArray;
import io.upsweep.IntArray;
import io.upsweep.LongArray;
import io.upsweep.MappedArray;
import io.upsweep.PartitionedArray;
import io.upsweep.ScanPlan;
import io.upsweep.SparseMatrix;
import io.upsweep.spark.DistributedArray;
import java.nio.file.Path;
import java.util.List;
import jcuda.Pointer;
import jcuda.jcudpp.CUDPPHandle;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * The names that the manual's Java examples use without declaring them. The examples of
 * host-data.md see those of HostDataPage too, and so on.
 */
class Given {
  Device device;
  Path path;
  int n, from, to, rows, columns;
  int[] ints;
  long[] longs;
  float[] floats, scores;
  double[] doubles, in, out;
  FloatArray x, y;
  IntArray keys, values, topKeys, indices;
  LongArray count;
  SparseMatrix a;

  static class GroupsPage extends Given {
    DeviceGroup group;
    PartitionedArray x;
    MappedArray file;
  }

  static class HostDataPage extends Given {
    /** JDK 17 has no MemorySegment. */
    Object segment;

    float[] samples;
  }

  static class JavaPage extends Given {
    String[] names;
    int seed;
    IntArray counts, offsets, input, output, rowOffsets, columnIndices;
    ByteArray flags;
    DoubleArray newValues, d;
    SparseMatrix shared;
    double alpha, beta;
    double[] request;
  }

  static class JobsPage extends Given {
    IntArray rows, ids, chosen, marks, frontier, distances, offsets, targets;
    FloatArray prices, table, scores, length;
    DoubleArray p, q, r, pq, rr;
  }

  static class LambdasPage extends Given {
    int height, width;
    float a;
    double[] u, v;
    int[][] picture;
    List<Double> list;

    int shade(int x, int y) {
      return x + y;
    }
  }

  static class MigrationPage extends Given {
    CUDPPHandle plan, matrix;
    Pointer deviceIn, deviceOut, deviceX, deviceY;
    ScanPlan scan;
    IntArray in, out;
  }

  static class ScanPage extends Given {
    IntArray uniqueKeys, sums, ints;
    LongArray longs;
  }

  static class SelectionPage extends Given {
    double[] prices;
    FloatArray distances;
  }

  static class SparkPage extends Given {
    Dataset<Row> table, edges;
    String path;
    DistributedArray x;
  }

  static class StreamingPage extends Given {
    Bar bar;
    Button button;

    interface Bar {
      void set(double fraction);
    }

    interface Button {
      boolean wasPressed();
    }
  }
}
