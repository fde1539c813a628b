package jcuda.jcudpp;

/** Describes a hash table. The tables themselves are not implemented. */
public class CUDPPHashTableConfig {
  /** A {@link CUDPPHashTableType}. */
  public int type;

  public int kInputSize;
  public float space_usage;

  @Override
  public String toString() {
    return "CUDPPHashTableConfig["
        + CUDPPHashTableType.stringFor(type)
        + ",kInputSize="
        + kInputSize
        + ",space_usage="
        + space_usage
        + "]";
  }
}
