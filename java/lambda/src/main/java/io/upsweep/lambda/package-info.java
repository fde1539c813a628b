/** Parallel loops as Java lambdas, on a GPU or all CPU threads. Start with {@link Parallel}. */
package io.upsweep.lambda;
