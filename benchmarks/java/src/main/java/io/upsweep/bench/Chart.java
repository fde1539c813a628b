package io.upsweep.bench;

import static io.upsweep.bench.Table.format;

import java.util.Map;

/** The groups' ratios as SVG: bars from 1, on a logarithmic scale. */
final class Chart {
  // These read on a white page and on a black one, so the picture has no background.
  private static final String INK = "#7a828c";
  private static final String BAR = "#2f81f7";
  private static final String MARK = "#f0883e";

  // In pixels.
  private static final int WIDTH = 820;
  private static final int LINE = 20;
  private static final int PEERS = 245;
  private static final int RATIO_1 = 460;
  private static final int RIGHT_MARGIN = 56;

  private final StringBuilder shapes = new StringBuilder();
  private final int doublings;
  private int baseline = LINE;

  private Chart(double highest) {
    doublings = (int) Math.max(1, Math.ceil(log2(highest)));
  }

  static String of(Map<Group, Score> scores) {
    Chart chart = new Chart(scores.values().stream().mapToDouble(Score::mean).max().orElseThrow());
    Group.Place place = null;
    for (Group group : scores.keySet()) {
      if (group.place() != place) {
        place = group.place();
        chart.heading(place.title);
      }
      chart.row(group, scores.get(group));
    }
    return chart.finish();
  }

  private void heading(String title) {
    baseline += LINE * 3 / 2;
    text(0, baseline, "font-weight='bold'", title);
    text(PEERS, baseline, "font-weight='bold'", "Peer");
  }

  private void row(Group group, Score score) {
    double end = position(score.mean());
    double lowest = position(score.worst().ratio());
    baseline += LINE;
    text(0, baseline, "", group.title());
    text(PEERS, baseline, "", group.peer());
    bar(Math.min(RATIO_1, end), Math.abs(end - RATIO_1), baseline);
    mark(lowest, baseline);
    text(Math.max(RATIO_1, end) + 8, baseline, "font-weight='bold'", format("%.1f×", score.mean()));
  }

  private String finish() {
    int bottom = baseline + LINE / 2;
    StringBuilder grid = new StringBuilder();
    for (int ratio = 1; ratio <= 1 << doublings; ratio *= 2) {
      grid.append(
          format(
              "<path d='M%.1f %dV%d' stroke='%s' stroke-opacity='%s'/>\n",
              position(ratio), 5 * LINE / 2, bottom, INK, ratio == 1 ? "1" : "0.25"));
      text(position(ratio), bottom + LINE, "text-anchor='middle'", ratio + "×");
    }
    text(0, LINE, "font-weight='bold' font-size='15'", "How many times faster than the peer");
    bar(RATIO_1, 24, LINE);
    text(RATIO_1 + 32, LINE, "", "geometric mean");
    mark(RATIO_1 + 170, LINE);
    text(RATIO_1 + 182, LINE, "", "lowest case");
    return format(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d'"
            + " font-family='Helvetica, Arial, sans-serif' font-size='13' fill='%3$s'>\n"
            + "%4$s%5$s</svg>\n",
        WIDTH, bottom + 3 * LINE / 2, INK, grid, shapes);
  }

  private void bar(double x, double width, int y) {
    shapes.append(
        format(
            "<rect x='%.1f' y='%d' width='%.1f' height='13' fill='%s'/>\n", x, y - 11, width, BAR));
  }

  private void mark(double x, int y) {
    shapes.append(format("<circle cx='%.1f' cy='%.1f' r='4' fill='%s'/>\n", x, y - 4.5, MARK));
  }

  private void text(double x, int y, String attributes, String words) {
    shapes.append(format("<text x='%.1f' y='%d' %s>%s</text>\n", x, y, attributes, words));
  }

  private double position(double ratio) {
    return RATIO_1 + log2(ratio) * (WIDTH - RIGHT_MARGIN - RATIO_1) / doublings;
  }

  private static double log2(double number) {
    return Math.log(number) / Math.log(2);
  }
}
