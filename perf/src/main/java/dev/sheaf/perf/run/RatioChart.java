package dev.sheaf.perf.run;

import com.google.common.xml.XmlEscapers;
import java.math.BigDecimal;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.DoubleStream;

/// A bar for each query and peer, from a line at 1 to its ratio on a log scale, in SVG. The chart
/// has a background of its own, so it reads the same on light and dark pages.
final class RatioChart {
  private static final String MEAN = "Geometric mean";
  private static final String INK = "#1f2328";
  private static final String FAINT_INK = "#59636e";
  private static final String RULE = "#d1d9e0";

  /// Told apart with any kind of colour vision.
  private static final List<String> COLOURS = List.of("#e69f00", "#0072b2");

  private static final int MARGIN = 20;
  private static final int PLOT_TOP = 104;
  private static final int PLOT_WIDTH = 520;
  private static final int VALUE_WIDTH = 44;
  private static final int CHARACTER_WIDTH = 7;
  private static final int BAR_PITCH = 12;
  private static final int ROW_GAP = 8;
  private static final int LEGEND_PITCH = 120;
  private static final int MOST_TICKS = 10;

  private final String title;
  private final List<String> queries;
  private final List<Standing> standings;
  private final int labelsEnd;
  private final int rowHeight;

  /// The ends of the scale, as powers of two.
  private final int lowest;

  private final int highest;

  RatioChart(String title, List<String> queries, List<Standing> standings) {
    this.title = title;
    this.queries = queries;
    this.standings = standings;
    int longest = queries.stream().mapToInt(String::length).reduce(MEAN.length() + 1, Math::max);
    this.labelsEnd = MARGIN + CHARACTER_WIDTH * longest;
    this.rowHeight = BAR_PITCH * standings.size() + ROW_GAP;
    DoubleStream ratios =
        standings.stream()
            .flatMapToDouble(
                each -> queries.stream().flatMapToDouble(query -> each.ratio(query).stream()));
    DoubleSummaryStatistics powers =
        DoubleStream.concat(ratios, DoubleStream.of(1, 2))
            .map(RatioChart::log2)
            .summaryStatistics();
    this.lowest = (int) Math.floor(powers.getMin());
    this.highest = (int) Math.ceil(powers.getMax());
  }

  String toSvg() {
    int width = labelsEnd + 2 * VALUE_WIDTH + PLOT_WIDTH + MARGIN;
    int meanTop = PLOT_TOP + rowHeight * queries.size() + ROW_GAP;
    int bottom = meanTop + rowHeight;
    StringBuilder body = new StringBuilder(heading()).append(scale(bottom));
    for (int i = 0; i < queries.size(); i++) {
      String query = queries.get(i);
      body.append(row(query, PLOT_TOP + rowHeight * i, "normal", each -> each.ratio(query)));
    }
    body.append(row(MEAN, meanTop, "bold", Standing::meanRatio));
    body.append(rule(1, bottom, INK));
    return """
        <svg xmlns="http://www.w3.org/2000/svg" width="%1$s" height="%2$s" viewBox="0 0 %1$s %2$s" \
        role="img" font-family="Helvetica, Arial, sans-serif">
        <title>%3$s</title>
        <rect width="%1$s" height="%2$s" rx="8" fill="#ffffff" stroke="%4$s"/>
        %5$s</svg>
        """
        .formatted(width, bottom + MARGIN, escape(title), RULE, body);
  }

  private String heading() {
    String meaning =
        "The peer's time over Sheaf's, on a log scale. Right of the line, Sheaf is faster.";
    StringBuilder svg = new StringBuilder();
    svg.append(text(MARGIN, 30, style(16, INK, "start", "bold"), title));
    svg.append(text(MARGIN, 50, style(12, FAINT_INK, "start", "normal"), meaning));
    for (int i = 0; i < standings.size(); i++) {
      int left = MARGIN + LEGEND_PITCH * i;
      svg.append(bar(left, left + BAR_PITCH, 62, i));
      String peer = standings.get(i).peer().engine();
      svg.append(text(left + BAR_PITCH + 6, 72, style(12, INK, "start", "normal"), peer));
    }
    return svg.toString();
  }

  private String scale(int bottom) {
    StringBuilder svg = new StringBuilder();
    int step = Math.ceilDiv(highest - lowest, MOST_TICKS);
    for (int power = Math.ceilDiv(lowest, step) * step; power <= highest; power += step) {
      double ratio = Math.scalb(1.0, power);
      String label = (power < 0 ? "1/" : "") + BigDecimal.TWO.pow(Math.abs(power));
      svg.append(rule(ratio, bottom, RULE));
      svg.append(text(x(ratio), PLOT_TOP - 10, style(11, FAINT_INK, "middle", "normal"), label));
    }
    return svg.toString();
  }

  private String row(
      String name, int top, String weight, Function<Standing, OptionalDouble> figure) {
    int middle = top + BAR_PITCH * standings.size() / 2;
    StringBuilder svg =
        new StringBuilder(text(labelsEnd, middle + 4, style(12, INK, "end", weight), name));
    for (int i = 0; i < standings.size(); i++) {
      OptionalDouble ratio = figure.apply(standings.get(i));
      int y = top + BAR_PITCH * i;
      double end = x(ratio.orElse(1));
      boolean slower = end < x(1);
      if (ratio.isPresent()) {
        svg.append(bar(Math.min(end, x(1)), Math.max(end, x(1)), y, i));
      }
      svg.append(
          text(
              end + (slower ? -4 : 4),
              y + BAR_PITCH - 3,
              style(10, INK, slower ? "end" : "start", weight),
              ratio.isPresent() ? Markdown.number(ratio.getAsDouble()) : "not run"));
    }
    return svg.toString();
  }

  private double x(double ratio) {
    return labelsEnd + VALUE_WIDTH + PLOT_WIDTH * (log2(ratio) - lowest) / (highest - lowest);
  }

  private String rule(double ratio, int bottom, String colour) {
    return String.format(
        Locale.ROOT,
        "<line x1=\"%1$.1f\" x2=\"%1$.1f\" y1=\"%2$d\" y2=\"%3$d\" stroke=\"%4$s\"/>\n",
        x(ratio),
        PLOT_TOP - 5,
        bottom,
        colour);
  }

  private static String bar(double left, double right, int top, int peer) {
    return String.format(
        Locale.ROOT,
        "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n",
        left,
        top,
        right - left,
        BAR_PITCH - 1,
        COLOURS.get(peer % COLOURS.size()));
  }

  private static String text(double x, int y, String style, String content) {
    return String.format(
        Locale.ROOT, "<text x=\"%.1f\" y=\"%d\" %s>%s</text>\n", x, y, style, escape(content));
  }

  private static String style(int size, String colour, String anchor, String weight) {
    return "font-size=\"%s\" fill=\"%s\" text-anchor=\"%s\" font-weight=\"%s\""
        .formatted(size, colour, anchor, weight);
  }

  private static String escape(String text) {
    return XmlEscapers.xmlContentEscaper().escape(text);
  }

  private static double log2(double value) {
    return Math.log(value) / Math.log(2);
  }
}
