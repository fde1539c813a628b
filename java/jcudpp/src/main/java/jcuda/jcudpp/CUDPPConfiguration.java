package jcuda.jcudpp;

/** What to plan. Fields that the algorithm does not use may hold anything. */
public class CUDPPConfiguration {
  /** A {@link CUDPPAlgorithm}. */
  public int algorithm;

  /** A {@link CUDPPOperator}. */
  public int op;

  /** A {@link CUDPPDatatype}. */
  public int datatype;

  /** Any {@link CUDPPOption}s, joined by {@code |}. */
  public int options;

  @Override
  public String toString() {
    return "CUDPPConfiguration["
        + String.join(
            ",",
            CUDPPAlgorithm.stringFor(algorithm),
            CUDPPOperator.stringFor(op),
            CUDPPDatatype.stringFor(datatype),
            CUDPPOption.stringFor(options))
        + "]";
  }
}
