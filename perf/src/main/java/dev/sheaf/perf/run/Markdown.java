package dev.sheaf.perf.run;

import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/// Tables that are as easy to read in a terminal as rendered.
public final class Markdown {
  private Markdown() {}

  /// The first row is the header. The first column is aligned left, and the others right.
  public static String table(List<List<String>> rows) {
    int[] widths = new int[rows.getFirst().size()];
    Arrays.setAll(
        widths, i -> rows.stream().mapToInt(row -> row.get(i).length()).reduce(3, Math::max));
    List<List<String>> lines = new ArrayList<>(rows);
    lines.add(
        1,
        IntStream.range(0, widths.length)
            .mapToObj(i -> "-".repeat(widths[i] - 1) + (i == 0 ? "-" : ":"))
            .toList());
    StringBuilder text = new StringBuilder();
    for (List<String> line : lines) {
      text.append("| ").append(Strings.padEnd(line.getFirst(), widths[0], ' '));
      for (int i = 1; i < widths.length; i++) {
        text.append(" | ").append(Strings.padStart(line.get(i), widths[i], ' '));
      }
      text.append(" |\n");
    }
    return text.toString();
  }

  /// With three significant digits or so.
  public static String number(double value) {
    return String.format(Locale.ROOT, value < 10 ? "%.2f" : value < 100 ? "%.1f" : "%,.0f", value);
  }
}
