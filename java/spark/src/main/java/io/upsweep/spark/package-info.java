/** Sort, scan, reduce and sparse matrix-vector multiply across an Apache Spark cluster. */
package io.upsweep.spark;
