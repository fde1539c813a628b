package io.upsweep.bench;

/**
 * The medians of one case, in microseconds. Benchmark processes, C++ and Java alike, print one per
 * line.
 *
 * @param id the group and the name, joined by a slash
 * @param floorUs a device copy that moves as many bytes, or 0
 */
record Row(String id, double peerUs, double oursUs, double floorUs, String peer, String note) {
  static final String TSV_HEADER = "group\tcase\tpeer\tpeer_us\tours_us\tratio";

  static boolean isRow(String line) {
    return line.matches("[a-z0-9-]+/[^\t]+(\t[^\t]*){6}");
  }

  static Row parse(String line) {
    String[] fields = line.split("\t", -1);
    return new Row(
        fields[0],
        Double.parseDouble(fields[1]),
        Double.parseDouble(fields[2]),
        Double.parseDouble(fields[4]),
        fields[5],
        fields[6]);
  }

  String line() {
    return id + '\t' + peerUs + '\t' + oursUs + '\t' + ratio() + '\t' + floorUs + '\t' + peer + '\t'
        + note;
  }

  /** The ratio has more digits than short times do, so it gives ours. */
  static Row fromTsv(String line) {
    String[] fields = line.split("\t");
    double peerUs = Double.parseDouble(fields[3]);
    double oursUs = peerUs / Double.parseDouble(fields[5]);
    return new Row(fields[0] + "/" + fields[1], peerUs, oursUs, 0, fields[2], "");
  }

  /** This row of ratios.tsv. */
  String toTsv() {
    return Table.format(
        "%s\t%s\t%s\t%.2f\t%.2f\t%.3f", group(), name(), peer, peerUs, oursUs, ratio());
  }

  String group() {
    return id.substring(0, id.indexOf('/'));
  }

  String name() {
    return id.substring(id.indexOf('/') + 1);
  }

  double ratio() {
    return peerUs / oursUs;
  }

  /** Whether the case breaks the rule that holds for all: no slower than the peer, within noise. */
  boolean loses() {
    return ratio() < 0.95 && oursUs - peerUs > 0.025;
  }

  /** This call from Java, against the peer that {@code cpp} measured for the same work. */
  Row beside(Row cpp) {
    String cost = Table.format("%+.1f us over C++", oursUs - cpp.oursUs);
    return new Row(
        id, cpp.peerUs, oursUs, cpp.floorUs, cpp.peer, note.isEmpty() ? cost : cost + "; " + note);
  }
}
