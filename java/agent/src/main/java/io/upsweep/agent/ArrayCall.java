package io.upsweep.agent;

/** The methods of {@link java.util.Arrays} that map to one of Upsweep's primitives. */
public enum ArrayCall {
  SORT,
  PARALLEL_SORT,
  PREFIX_SUM,
  PREFIX_PRODUCT,
  PREFIX_MIN,
  PREFIX_MAX
}
