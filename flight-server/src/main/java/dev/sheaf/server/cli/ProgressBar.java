package dev.sheaf.server.cli;

import com.google.common.base.Stopwatch;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;

/// Shows how far a load has got. A terminal's line is redrawn; elsewhere each quarter gets a line.
final class ProgressBar implements AutoCloseable {
  private static final int CELLS = 30;

  private final PrintWriter out;
  private final boolean inPlace = Terminals.isInteractive();
  private final Stopwatch clock = Stopwatch.createStarted();
  private long rows;
  private long shownStep;

  ProgressBar(PrintWriter out) {
    this.out = out;
  }

  /// The bar, its percentage and its rows.
  static String of(long rows, long total) {
    double share = Math.min(1, (double) rows / (double) total);
    int filled = (int) (share * CELLS);
    return String.format(
        Locale.ROOT,
        "[%s%s] %3d%%  %s",
        "#".repeat(filled),
        "-".repeat(CELLS - filled),
        (int) (share * 100),
        Terminals.count(rows, "row"));
  }

  void advance(long moreRows, long total) {
    rows += moreRows;
    long step = rows * (inPlace ? 100 : 4) / total;
    if (step > shownStep) {
      shownStep = step;
      out.printf(inPlace ? "\r%s" : "%s%n", of(rows, total));
    }
  }

  /// The closing line of a load that has committed.
  String summary(long written, TableName table) {
    Duration elapsed = clock.elapsed();
    return String.format(
        Locale.ROOT,
        "Loaded %s into %s in %s (%,.0f rows/s)",
        Terminals.count(written, "row"),
        table,
        Terminals.duration(elapsed),
        1e9 * (double) written / (double) elapsed.toNanos());
  }

  @Override
  public void close() {
    if (inPlace && shownStep > 0) {
      out.println();
    }
  }
}
