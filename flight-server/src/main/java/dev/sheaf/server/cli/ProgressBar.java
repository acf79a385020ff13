package dev.sheaf.server.cli;

import com.google.common.base.Stopwatch;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;

/// Shows how far a load has got. A terminal's line is redrawn; elsewhere each quarter gets a line,
/// but for the last, which has the closing line.
final class ProgressBar implements AutoCloseable {
  private static final int CELLS = 30;
  private static final long MEBIBYTE = 1 << 20;

  private final PrintWriter out;
  private final boolean inPlace = Terminals.isInteractive();
  private final Stopwatch clock = Stopwatch.createStarted();
  private long rows;
  private long shownStep;
  private boolean isDrawn;
  private boolean isClosed;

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
    show(rows + moreRows, total);
  }

  synchronized void show(long done, long total) {
    rows = done;
    long step = (long) ((double) rows * (inPlace ? 100 : 4) / (double) total);
    if (step != shownStep && !isClosed && (inPlace || rows < total)) {
      shownStep = step;
      draw(of(rows, total));
    }
  }

  /// Only a terminal is told of the sending of files.
  ///
  /// @param total 0 if it is not known
  synchronized void showSent(long bytes, long total) {
    if (inPlace && bytes >= MEBIBYTE) {
      draw("Sent " + bytes / MEBIBYTE + (total < bytes ? "" : " of " + total / MEBIBYTE) + " MiB");
    }
  }

  private void draw(String line) {
    isDrawn = true;
    out.printf(inPlace ? "\r%s\033[K" : "%s%n", line);
  }

  /// The closing line of a load or an export that has committed.
  String summary(String verb, long written, String place) {
    Duration elapsed = clock.elapsed();
    return String.format(
        Locale.ROOT,
        "%s %s %s in %s (%,.0f rows/s)",
        verb,
        Terminals.count(written, "row"),
        place,
        Terminals.duration(elapsed),
        1e9 * (double) written / (double) elapsed.toNanos());
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    if (inPlace && isDrawn) {
      out.printf("\r\033[K");
    }
  }
}
