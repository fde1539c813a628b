/** Turns the bytecode of lambdas into CUDA C++. Not part of the API. */
package io.upsweep.lambda.translate;
